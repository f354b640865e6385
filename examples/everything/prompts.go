package main

import (
	"context"
	"fmt"
	"slices"
	"strings"

	"github.com/kickgo/kickgo/kick/mcp"
	"github.com/kickgo/kickgo/kick/routing"
)

var prompts = mcp.PromptProvider{Name: "prompts", Prompts: []mcp.CustomPrompt{
	mcp.NewPrompt(mcp.Prompt{Name: "test_simple_prompt", Description: "One message."}, simplePrompt),
	mcp.NewPrompt(mcp.Prompt{Name: "test_prompt_with_arguments", Description: "Two arguments, with completion.",
		Complete: startingWith("paris", "park", "party", "rome")}, promptWithArguments),
	mcp.NewPrompt(mcp.Prompt{Name: "test_prompt_with_embedded_resource", Description: "A resource in a message."}, promptWithResource),
	mcp.NewPrompt(mcp.Prompt{Name: "test_prompt_with_image", Description: "A picture in a message."}, promptWithImage),
	mcp.NewPrompt(mcp.Prompt{Name: "test_input_required_result_prompt", Description: "A question first."}, promptWithQuestion),
}}

func fromUser(contents ...mcp.Content) []mcp.Message {
	var messages []mcp.Message
	for _, content := range contents {
		messages = append(messages, mcp.Message{Role: mcp.User, Content: content})
	}
	return messages
}

func startingWith(choices ...string) mcp.Completer {
	return func(_ context.Context, typed mcp.Completion) ([]string, error) {
		return slices.DeleteFunc(slices.Clone(choices), func(choice string) bool { return !strings.HasPrefix(choice, typed.Value) }), nil
	}
}

func simplePrompt(context.Context, routing.None) ([]mcp.Message, error) {
	return fromUser(mcp.Text("This is a simple prompt for testing.")), nil
}

type twoArguments struct {
	First  string `json:"arg1" validate:"required" doc:"The first argument"`
	Second string `json:"arg2" validate:"required" doc:"The second argument"`
}

func promptWithArguments(_ context.Context, in twoArguments) ([]mcp.Message, error) {
	return fromUser(mcp.Text(fmt.Sprintf("Prompt with arguments: arg1='%s', arg2='%s'", in.First, in.Second))), nil
}

type resourceArgument struct {
	URI string `json:"resourceUri" validate:"required" doc:"The URI to give the resource"`
}

func promptWithResource(_ context.Context, in resourceArgument) ([]mcp.Message, error) {
	return fromUser(
		mcp.Embed(in.URI, "text/plain", "Embedded resource content for testing."),
		mcp.Text("Please process the embedded resource above."),
	), nil
}

func promptWithImage(context.Context, routing.None) ([]mcp.Message, error) {
	return fromUser(mcp.Image("image/png", pixel), mcp.Text("Please analyze the image above.")), nil
}

type background struct {
	Context string `json:"context" validate:"required"`
}

func promptWithQuestion(ctx context.Context, _ routing.None) ([]mcp.Message, error) {
	answer, err := mcp.Elicit[background](ctx, "user_context", "What context should the prompt use?")
	if err != nil {
		return nil, err
	}
	return fromUser(mcp.Text("Keep this in mind: " + answer.Context)), nil
}
