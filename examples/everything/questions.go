package main

import (
	"context"
	"encoding/json"
	"fmt"

	"github.com/kickgo/kickgo/kick/mcp"
	"github.com/kickgo/kickgo/kick/routing"
)

var questions = mcp.ToolProvider{Name: "questions", Tools: []mcp.CustomTool{
	mcp.NewTool(mcp.Tool{Name: "test_elicitation", Description: "Ask for a name and an address."}, askAccount),
	mcp.NewTool(mcp.Tool{Name: "test_elicitation_sep1034_defaults", Description: "Show a form with defaults."}, askProfile),
	mcp.NewTool(mcp.Tool{Name: "test_elicitation_sep1330_enums", Description: "Show each sort of choice."}, askChoices),
	mcp.NewTool(mcp.Tool{Name: "test_input_required_result_multi_round", Description: "Ask one thing after another."}, askTwice),
	mcp.NewTool(mcp.Tool{Name: "test_input_required_result_request_state", Description: "Ask for confirmation."}, confirm),
	mcp.NewTool(mcp.Tool{Name: "test_input_required_result_tampered_state", Description: "Ask for confirmation; changed state is refused."}, confirm),
	mcp.NewTool(mcp.Tool{Name: "test_streaming_elicitation", Description: "Report progress, then ask for confirmation."}, reportThenConfirm),
}}

type wording struct {
	Message string `json:"message" validate:"required" doc:"What to show the user"`
}

type account struct {
	Username string `json:"username" validate:"required" doc:"Your name here"`
	Email    string `json:"email" validate:"required" doc:"Where to write to you"`
}

func askAccount(ctx context.Context, in wording) (string, error) {
	answer, err := mcp.Elicit[account](ctx, "account", in.Message)
	if err != nil {
		return "", err // also after a decline or a cancel, which become error results
	}
	return fmt.Sprintf("User response: %s <%s>", answer.Username, answer.Email), nil
}

type profile struct {
	Name     string  `json:"name" default:"John Doe"`
	Age      int     `json:"age" default:"30"`
	Score    float64 `json:"score" default:"95.5"`
	Status   string  `json:"status" default:"active" validate:"oneof=active inactive pending"`
	Verified bool    `json:"verified" default:"true"`
}

func askProfile(ctx context.Context, _ routing.None) (string, error) {
	answer, err := mcp.Elicit[profile](ctx, "profile", "Check your profile.")
	if err != nil {
		return "", err
	}
	return fmt.Sprintf("Elicitation completed: %+v", answer), nil
}

// choices is a raw schema, because tags cannot give each choice a title.
var choices = json.RawMessage(`{"type": "object", "properties": {
	"untitledSingle": {"type": "string", "enum": ["option1", "option2", "option3"]},
	"titledSingle": {"type": "string", "oneOf": [{"const": "value1", "title": "One"}, {"const": "value2", "title": "Two"}]},
	"legacyEnum": {"type": "string", "enum": ["opt1", "opt2", "opt3"], "enumNames": ["One", "Two", "Three"]},
	"untitledMulti": {"type": "array", "items": {"type": "string", "enum": ["option1", "option2", "option3"]}},
	"titledMulti": {"type": "array", "items": {"anyOf": [{"const": "value1", "title": "One"}, {"const": "value2", "title": "Two"}]}}
}}`)

func askChoices(ctx context.Context, _ routing.None) (string, error) {
	answer, err := mcp.ElicitSchema(ctx, "choices", "Make your choices.", choices)
	if err != nil {
		return "", err
	}
	return "Elicitation completed: " + string(answer), nil
}

type person struct {
	Name string `json:"name" validate:"required"`
}

type favourite struct {
	Color string `json:"color" validate:"required"`
}

func askTwice(ctx context.Context, _ routing.None) (string, error) {
	who, err := mcp.Elicit[person](ctx, "step1", "Step 1: What is your name?")
	if err != nil {
		return "", err
	}
	likes, err := mcp.Elicit[favourite](ctx, "step2", "Step 2: What is your favorite color?")
	if err != nil {
		return "", err
	}
	return who.Name + " likes " + likes.Color + ".", nil
}

type confirmation struct {
	OK bool `json:"ok" validate:"required"`
}

// confirm gets an answer only with the state that Kick signed when it put the question.
func confirm(ctx context.Context, _ routing.None) (string, error) {
	answer, err := mcp.Elicit[confirmation](ctx, "confirm", "Please confirm")
	if err != nil {
		return "", err
	}
	return fmt.Sprint("state-ok, confirmed: ", answer.OK), nil
}

func reportThenConfirm(ctx context.Context, in routing.None) (string, error) {
	mcp.Progress(ctx, 1, 2, "Waiting for confirmation")
	return confirm(ctx, in)
}
