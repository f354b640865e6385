package main

import (
	"context"
	"net/http"
	"strings"
	"testing"

	sdk "github.com/modelcontextprotocol/go-sdk/mcp"

	"github.com/kickgo/kickgo/kick/kicktest"
)

var willing = kicktest.Answering(func(string) (any, error) {
	return map[string]any{"name": "Ada", "color": "green", "ok": true, "username": "ada", "email": "ada@example.com", "context": "tea"}, nil
})

//nolint:staticcheck // sampling is deprecated, and still in use
func withModel(o *sdk.ClientOptions) {
	o.CreateMessageHandler = func(context.Context, *sdk.CreateMessageRequest) (*sdk.CreateMessageResult, error) {
		return &sdk.CreateMessageResult{Role: "assistant", Model: "fake", Content: &sdk.TextContent{Text: "Paris"}}, nil
	}
}

func TestEveryToolAnswers(t *testing.T) {
	t.Parallel()
	arguments := map[string]any{
		"locate": `{"region":"eu"}`, "json_schema_2020_12_tool": `{"email":"a@b.c"}`,
		"test_elicitation": `{"message":"Who?"}`, "test_sampling": `{"prompt":"Capital?"}`,
	}
	says := map[string]string{
		"locate": "Served in eu.", "test_sampling": "LLM response: Paris", "test_elicitation_sep1034_defaults": "Age:30",
		"test_input_required_result_multi_round": "Ada likes green.", "test_input_required_result_multiple_inputs": "Ada\nLLM response: Paris\nRoots:",
	}
	kicktest.EachEra(t, func(t *testing.T, era kicktest.Era) {
		s := kicktest.New(t, modules, adapters("3000")...).MCP(era, willing, withModel)
		for _, name := range s.ToolNames() {
			s.ToolNames() // the client mirrors arguments only for a list that is still current
			if got := s.Do(name, arguments[name]); got.IsError != (name == "test_error_handling") || !strings.Contains(got.Text, says[name]) {
				t.Errorf("%s: %+v", name, got)
			}
		}
	})
}

func TestEveryResourceAndPromptAnswers(t *testing.T) {
	t.Parallel()
	kicktest.EachEra(t, func(t *testing.T, era kicktest.Era) {
		s := kicktest.New(t, modules, adapters("3000")...).MCP(era, willing)
		resources, err := s.SDK.ListResources(t.Context(), nil)
		if err != nil || len(resources.Resources) != 4 {
			t.Fatalf("%+v, %v", resources, err)
		}
		for _, resource := range resources.Resources {
			if s.Read(resource.URI) == "" {
				t.Errorf("%s is empty", resource.URI)
			}
		}
		prompts, err := s.SDK.ListPrompts(t.Context(), nil)
		if err != nil || len(prompts.Prompts) != 5 {
			t.Fatalf("%+v, %v", prompts, err)
		}
		for _, prompt := range prompts.Prompts {
			params := &sdk.GetPromptParams{Name: prompt.Name, Arguments: map[string]string{}}
			for _, argument := range prompt.Arguments {
				params.Arguments[argument.Name] = "test://value"
			}
			if got, err := s.SDK.GetPrompt(t.Context(), params); err != nil || len(got.Messages) == 0 {
				t.Errorf("%s: %+v, %v", prompt.Name, got, err)
			}
		}
	})
}

func TestOnlyLoopbackNamesAndPagesAreServed(t *testing.T) {
	t.Parallel()
	app := kicktest.New(t, modules, adapters("3000")...)
	app.WithHeader("Origin", "http://localhost:3000").MCP(kicktest.Modern)
	for _, stranger := range []*kicktest.App{app.WithHost("other.test"), app.WithHeader("Origin", "http://other.test")} {
		if got := stranger.Do(http.MethodPost, "/mcp", "{}"); got.Status != http.StatusForbidden {
			t.Errorf("%d %s", got.Status, got.Body)
		}
	}
}
