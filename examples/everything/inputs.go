package main

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"

	"github.com/kickgo/kickgo/kick/mcp"
	"github.com/kickgo/kickgo/kick/routing"
)

// inputs uses the level below mcp.Elicit, where requests and responses are the protocol's own JSON.
var inputs = mcp.ToolProvider{Name: "inputs", Tools: []mcp.CustomTool{
	mcp.NewTool(mcp.Tool{Name: "test_sampling", Description: "Put a prompt to the client's model."}, relayPrompt),
	mcp.NewTool(mcp.Tool{Name: "test_input_required_result_sampling", Description: "Ask the client's model for a capital."}, askCapital),
	mcp.NewTool(mcp.Tool{Name: "test_missing_capability", Description: "Fail unless the client offers its model."}, askCapital),
	mcp.NewTool(mcp.Tool{Name: "test_input_required_result_list_roots", Description: "List the client's roots."}, listRoots),
	mcp.NewTool(mcp.Tool{Name: "test_input_required_result_elicitation", Description: "Greet the user, who may send a name unasked."}, greet),
	mcp.NewTool(mcp.Tool{Name: "test_input_required_result_multiple_inputs", Description: "Ask for three things in one round."}, askAll),
	mcp.NewTool(mcp.Tool{Name: "test_input_required_result_capabilities", Description: "Ask only what the client can answer."}, askWhoCan),
}}

func sample(ctx context.Context, key, prompt string) (string, error) {
	params, err := json.Marshal(map[string]any{"messages": fromUser(mcp.Text(prompt)), "maxTokens": 100})
	if err != nil {
		return "", err
	}
	response, err := mcp.RequestInput(ctx, key, mcp.MethodSample, params)
	if err != nil {
		return "", err
	}
	var reply struct{ Content struct{ Text string } }
	if json.Unmarshal(response, &reply) != nil {
		return "", mcp.ToolError{Code: "bad_reply", Message: "the model's reply is not one block of text"}
	}
	return "LLM response: " + reply.Content.Text, nil
}

type modelPrompt struct {
	Prompt string `json:"prompt" validate:"required" doc:"What to send the model"`
}

func relayPrompt(ctx context.Context, in modelPrompt) (string, error) {
	return sample(ctx, "reply", in.Prompt)
}

func askCapital(ctx context.Context, _ routing.None) (string, error) {
	return sample(ctx, "capital_question", "What is the capital of France?")
}

func listRoots(ctx context.Context, _ routing.None) (string, error) {
	roots, err := mcp.RequestInput(ctx, "client_roots", mcp.MethodRoots, nil)
	return "Roots: " + string(roots), err
}

// greet takes a name that came without state, which is safe only because it confirms nothing.
func greet(ctx context.Context, _ routing.None) (string, error) {
	var sent struct {
		Action  string
		Content person
	}
	if json.Unmarshal(mcp.UnverifiedResponse(ctx, "user_name"), &sent) == nil && sent.Action == "accept" && sent.Content.Name != "" {
		return "Hello, " + sent.Content.Name + "!", nil
	}
	who, err := mcp.Elicit[person](ctx, "user_name", "What is your name?")
	return "Hello, " + who.Name + "!", err
}

// askAll makes every request before it returns an error, so they go out together.
func askAll(ctx context.Context, in routing.None) (string, error) {
	who, noName := mcp.Elicit[person](ctx, "user_name", "What is your name?")
	greeting, noGreeting := sample(ctx, "greeting", "Generate a greeting")
	roots, noRoots := listRoots(ctx, in)
	return fmt.Sprintf("%s\n%s\n%s", who.Name, greeting, roots), errors.Join(noName, noGreeting, noRoots)
}

func askWhoCan(ctx context.Context, in routing.None) (string, error) {
	switch can := mcp.CapabilitiesOf(ctx); {
	case can.Elicitation:
		return greet(ctx, in)
	case can.Sampling:
		return sample(ctx, "greeting", "Generate a greeting")
	}
	return "Hello, whoever you are!", nil
}
