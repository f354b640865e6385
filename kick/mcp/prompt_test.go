package mcp_test

import (
	"context"
	"fmt"
	"strconv"
	"testing"

	sdk "github.com/modelcontextprotocol/go-sdk/mcp"

	"github.com/kickgo/kickgo/internal/expect"
	"github.com/kickgo/kickgo/kick/kicktest"
	"github.com/kickgo/kickgo/kick/mcp"
	"github.com/kickgo/kickgo/kick/routing"
)

func userSays(text string) []mcp.Message {
	return []mcp.Message{{Role: mcp.User, Content: mcp.Text(text)}}
}

// getPrompt returns the messages of a prompt as JSON, or its refusal.
func getPrompt(t *testing.T, s *kicktest.Session, name string, arguments map[string]string) string {
	got, err := s.SDK.GetPrompt(t.Context(), &sdk.GetPromptParams{Name: name, Arguments: arguments})
	if err != nil {
		return refusalOf(nil, err)
	}
	return jsonOf(got.Messages)
}

func TestPromptArgumentsAreListedConvertedAndChecked(t *testing.T) {
	t.Parallel()
	type review struct {
		Code  string `json:"code" validate:"required" doc:"What to review"`
		Depth int    `json:"depth" default:"2" validate:"max=5"`
	}
	app, server := bootPlain(t, mcp.Options{})
	providePrompts(t, server, mcp.NewPrompt(mcp.Prompt{Name: "review", Title: "Review", Description: "D"},
		func(_ context.Context, in review) ([]mcp.Message, error) { return userSays(fmt.Sprint(in)), nil }))
	kicktest.EachEra(t, func(t *testing.T, era kicktest.Era) {
		s := app.In(t).MCP(era)
		list, _ := s.SDK.ListPrompts(t.Context(), nil)
		expect.Contains(t, jsonOf(list), `{"arguments":[{"name":"code","description":"What to review","required":true},{"name":"depth"}],"description":"D","name":"review","title":"Review"}`)
		expect.Contains(t, getPrompt(t, s, "review", map[string]string{"code": "007", "depth": "4"}), "{007 4}")
		expect.Contains(t, getPrompt(t, s, "review", map[string]string{"code": "x", "depth": ""}), "{x 2}")
		expect.Contains(t, getPrompt(t, s, "review", nil), "-32602", "code")
		expect.Contains(t, getPrompt(t, s, "review", map[string]string{"code": "x", "depth": "9"}), "-32602", "depth")
		expect.Contains(t, getPrompt(t, s, "review", map[string]string{"code": "x", "dept": "1"}), "-32602", `"depth"`)
		expect.Equal(t, getPrompt(t, s, "other", nil), `-32602 unknown prompt "other"`)
	})
}

func TestPromptsAndToolsCarryEachSortOfContent(t *testing.T) {
	t.Parallel()
	blocks := []mcp.Content{
		mcp.Text("hi"), mcp.Image("image/png", []byte{1}), mcp.Audio("audio/wav", []byte{2}),
		mcp.Embed("r://t", "text/plain", "t"), mcp.Embed("r://b", "application/pdf", []byte{3}), mcp.Link(mcp.ResourceEntry{URI: "r://l"}),
	}
	var messages []mcp.Message
	for _, block := range blocks {
		messages = append(messages, mcp.Message{Role: mcp.Assistant, Content: block})
	}
	want := []string{
		`{"type":"text","text":"hi"}`, `{"type":"image","mimeType":"image/png","data":"AQ=="}`, `{"type":"audio","mimeType":"audio/wav","data":"Ag=="}`,
		`{"uri":"r://t","mimeType":"text/plain","text":"t"}`, `{"uri":"r://b","mimeType":"application/pdf","blob":"Aw=="}`, `{"type":"resource_link","uri":"r://l","name":"r://l"}`,
	}
	app, server := bootPlain(t, mcp.Options{}, routing.Get("/all", gives(blocks), mcp.Tool{Name: "all", Description: "D"}))
	providePrompts(t, server, mcp.NewPrompt(mcp.Prompt{Name: "all"}, gives(messages)))
	kicktest.EachEra(t, func(t *testing.T, era kicktest.Era) {
		s := app.In(t).MCP(era)
		expect.Contains(t, getPrompt(t, s, "all", nil), append([]string{`"role":"assistant"`}, want...)...)
		result, _ := s.SDK.CallTool(t.Context(), &sdk.CallToolParams{Name: "all"})
		expect.Contains(t, jsonOf(result), want...)
	})
}

func TestAFaultyPromptFailsThatRequestAlone(t *testing.T) {
	t.Parallel()
	app, server := bootPlain(t, mcp.Options{})
	providePrompts(t, server,
		mcp.NewPrompt(mcp.Prompt{Name: "panics"}, func(context.Context, routing.None) ([]mcp.Message, error) { panic("private text") }),
		mcp.NewPrompt(mcp.Prompt{Name: "no-role"}, gives([]mcp.Message{{Content: mcp.Text("hi")}})),
		mcp.NewPrompt(mcp.Prompt{Name: "no-content"}, gives([]mcp.Message{{Role: mcp.User}})),
		mcp.NewPrompt(mcp.Prompt{Name: "empty"}, gives[[]mcp.Message](nil)))
	misnamed := mcp.NewPrompt(mcp.Prompt{Name: "two words"}, gives(userSays("hi")))
	expect.Contains(t, fmt.Sprint(server.RegisterPromptProvider(mcp.PromptProvider{Name: "test", Prompts: []mcp.CustomPrompt{misnamed}})), "two words", "prompt_test.go:")
	kicktest.EachEra(t, func(t *testing.T, era kicktest.Era) {
		s := app.In(t).MCP(era)
		for _, name := range []string{"panics", "no-role", "no-content"} {
			expect.Equal(t, getPrompt(t, s, name, nil), "-32603 500 Internal Server Error")
		}
		expect.Equal(t, getPrompt(t, s, "empty", nil), "[]")
	})
}

func completionsOf(t *testing.T, s *kicktest.Session, prompt, typed string) string {
	got, err := s.SDK.Complete(t.Context(), &sdk.CompleteParams{
		Ref:      &sdk.CompleteReference{Type: "ref/prompt", Name: prompt},
		Argument: sdk.CompleteParamsArgument{Name: "id", Value: typed}, Context: &sdk.CompleteContext{Arguments: map[string]string{"other": "x"}},
	})
	if err != nil {
		return refusalOf(nil, err)
	}
	return jsonOf(got.Completion)
}

func TestCompletionSendsTheFirstHundred(t *testing.T) {
	t.Parallel()
	app, server := bootPlain(t, mcp.Options{})
	providePrompts(t, server, mcp.NewPrompt(mcp.Prompt{Name: "plain"}, gives(userSays("hi"))),
		mcp.NewPrompt(mcp.Prompt{Name: "p", Complete: func(_ context.Context, typed mcp.Completion) (values []string, _ error) {
			if typed.Value == "panic" {
				panic("private text")
			} else if typed.Value != "" {
				return []string{fmt.Sprint(typed)}, nil
			}
			for i := range 150 {
				values = append(values, strconv.Itoa(i))
			}
			return values, nil
		}}, gives(userSays("hi"))))
	kicktest.EachEra(t, func(t *testing.T, era kicktest.Era) {
		s := app.In(t).MCP(era)
		expect.Equal(t, completionsOf(t, s, "p", "panic"), "-32603 500 Internal Server Error")
		expect.Equal(t, completionsOf(t, s, "p", "a"), `{"total":1,"values":["{id a map[other:x]}"]}`)
		expect.Contains(t, completionsOf(t, s, "p", ""), `"hasMore":true,"total":150`, `"99"]`)
		expect.Equal(t, completionsOf(t, s, "plain", "a"), `{"values":[]}`)
	})
}

func TestPromptsAndTheirCompletersObeyScopesAndTheFilter(t *testing.T) {
	t.Parallel()
	app, server := bootPlain(t, mcp.Options{Auth: &mcp.Auth{}, PromptFilter: func(p mcp.PromptSummary, call mcp.Call) bool {
		return p.Name != "hidden" || p.Provider == "test" && call.Principal.Subject == "ada"
	}})
	suggest := func(context.Context, mcp.Completion) ([]string, error) { return []string{"value"}, nil }
	providePrompts(t, server,
		mcp.NewPrompt(mcp.Prompt{Name: "hidden", Scopes: []string{"read"}, Complete: suggest}, gives(userSays("value"))),
		mcp.NewPrompt(mcp.Prompt{Name: "scoped", Scopes: []string{"read"}, Complete: suggest}, gives(userSays("value"))))
	kicktest.EachEra(t, func(t *testing.T, era kicktest.Era) {
		ada, bob := app.In(t).As("ada").MCP(era), app.In(t).As("bob").MCP(era)
		list, _ := bob.SDK.ListPrompts(t.Context(), nil)
		expect.Contains(t, jsonOf(list), "scoped")
		expect.Lacks(t, jsonOf(list), "hidden")
		for name, refusal := range map[string]string{"hidden": `-32602 unknown prompt "hidden"`, "scoped": "insufficient_scope"} {
			expect.Contains(t, getPrompt(t, ada, name, nil), "value")
			expect.Contains(t, completionsOf(t, ada, name, ""), "value")
			expect.Contains(t, getPrompt(t, bob, name, nil), refusal)
			expect.Contains(t, completionsOf(t, bob, name, ""), refusal)
		}
	})
}
