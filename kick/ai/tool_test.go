package ai_test

import (
	"log/slog"
	"os/exec"
	"strings"
	"testing"

	"github.com/kickgo/kickgo/internal/expect"
	"github.com/kickgo/kickgo/kick"
	"github.com/kickgo/kickgo/kick/ai"
	"github.com/kickgo/kickgo/kick/ai/aitest"
	"github.com/kickgo/kickgo/kick/kicktest"
	"github.com/kickgo/kickgo/kick/mcp"
	"github.com/kickgo/kickgo/kick/routing"
)

func TestEachMarkExposesARouteOnlyItsOwnWay(t *testing.T) {
	t.Parallel()
	server := mcp.Adapter(mcp.Options{Name: "test"})
	r := newRig(t, ai.Options{}, routes{
		routing.Put("/both/:id", rename, routing.Summary("Rename."), ai.Tool{}, mcp.Tool{}),
		routing.Get("/mcp", never(t), mcp.Tool{Name: "outer", Description: "x"}),
		routing.Get("/ai", ok, tool("inner")),
	}, server)
	fails(t, r.call(t, ai.Run{}, "outer", nil), "unknown_tool")
	expect.DeepEqual(t, r.shown(), "rename inner")
	expect.DeepEqual(t, len(server.Tools()), 2)
	same := server.Tools()[0]
	expect.DeepEqual(t, r.agent.Tools()[0].ToolSpec, ai.ToolSpec{Name: same.Name, Description: same.Description, InputSchema: same.InputSchema})
}

func TestReusedToolsAreNoWiderThanOverMCP(t *testing.T) {
	t.Parallel()
	internal := routing.NewFlag("internal")
	named := func(name string) mcp.Tool { return mcp.Tool{Name: name, Description: "For a test."} }
	ada := newRig(t, ai.Options{ReuseMCP: true}, routes{
		routing.Get("/hidden", never(t), named("hidden"), mcp.Tool{Hidden: true}),
		routing.Get("/flagged", never(t), named("flagged"), internal),
		routing.Get("/excluded", never(t), named("excluded")),
		routing.Get("/withheld", never(t), named("withheld"), ai.Tool{Hidden: true}),
		routing.Get("/panics", never(t), named("panics")),
		routing.Get("/scoped", ok, named("scoped"), mcp.Tool{Scopes: []string{"write"}}, ai.Tool{Description: "Reworded."}),
		routing.Get("/filtered", ok, named("only.ada")),
		routing.Put("/narrow/:id", rename, named("narrow"), mcp.Tool{InputSchema: []byte(`{"type":"object","properties":{"name":{"enum":["tea"]}}}`)}),
	}, mcp.Adapter(mcp.Options{
		Name: "test", Auth: &mcp.Auth{}, Mode: mcp.Auto, Exclude: []string{"/excluded", "/work"}, HideWhen: internal,
		ToolFilter: func(tool mcp.ToolSummary, call mcp.Call) bool {
			if tool.Name == "panics" {
				panic("no")
			}
			return tool.Name != "only.ada" || call.Principal.Subject == "ada"
		},
	}))
	for _, name := range []string{"hidden", "flagged", "excluded", "withheld", "panics"} {
		fails(t, ada.call(t, ai.Run{}, name, nil), "unknown_tool")
	}
	expect.DeepEqual(t, ada.shown(), "scoped only_ada narrow")
	expect.DeepEqual(t, ada.call(t, ai.Run{}, "scoped", nil).Text, "ok")
	expect.DeepEqual(t, ada.call(t, ai.Run{}, "only_ada", nil).Text, "ok")
	fails(t, ada.call(t, ai.Run{}, "narrow", args{"id": 1, "name": "rum"}), "does not fit the schema")

	bob := ada.as("bob")
	fails(t, bob.call(t, ai.Run{}, "scoped", nil), "insufficient_scope", "write")
	fails(t, bob.call(t, ai.Run{Tools: []string{"only_ada"}}, "only_ada", nil), "unknown_tool")
}

func TestAWiderMarkOnlySuppliesDefaults(t *testing.T) {
	t.Parallel()
	model := aitest.Script(aitest.Call("scoped", nil), aitest.Echo)
	agent := ai.AdapterFrom(func() ai.Options { return ai.Options{Provider: model} })
	kicktest.New(t, []kick.Module{
		mount(routes{routing.Get("/a", never(t), ai.Tool{Name: "scoped"}), routing.Get("/b", ok)}, ai.Tool{Description: "Shared.", Scopes: []string{"write"}}),
		mount(routes{routing.Get("/c", ok, tool("hidden"))}, ai.Tool{Hidden: true}),
	}, agent)
	expect.DeepEqual(t, []any{len(agent.Tools()), agent.Tools()[0].Description}, []any{1, "Shared."})
	result, _ := agent.Run(t.Context(), ai.Run{Prompt: "Go."})
	expect.Contains(t, result.Text, "insufficient_scope")
}

func TestMistakesStopBootWithTheirLine(t *testing.T) {
	t.Parallel()
	boot := func(options ai.Options, rs ...routing.Route) string {
		agent := ai.Adapter(options)
		if _, err := agent.Run(t.Context(), ai.Run{Prompt: "Go."}); err == nil {
			t.Error("the agent ran before boot")
		}
		_, err := kick.Config{Logger: slog.New(slog.DiscardHandler)}.Bootstrap([]kick.Module{mount(rs)}, agent)
		if err == nil {
			t.Fatal("it booted")
		}
		return err.Error()
	}
	expect.Contains(t, boot(ai.Options{MaxSteps: -1, ForwardHeaders: []string{"host"}},
		routing.Get("/a", ok, ai.Tool{}), routing.Get("/b", ok, tool("a.b")), routing.Get("/c", ok, tool("twice")), routing.Get("/d", ok, tool("twice")),
		routing.Get("/e", ok, tool("e"), ai.Tool{Scopes: []string{"a b"}}),
	), "tool_test.go:", "Provider is required", "cannot be negative", "ForwardHeaders has Host",
		"has no description", `"a.b" cannot name`, "named twice, from GET /c", `"a b" is not a scope`)
	expect.Contains(t, boot(ai.Options{Provider: aitest.Script(), ReuseMCP: true}, routing.Get("/a", ok, mcp.Tool{Description: "x"})), "add mcp.Adapter")
}

func TestTheAgentLinksNoSDK(t *testing.T) {
	t.Parallel()
	deps, err := exec.CommandContext(t.Context(), "go", "list", "-deps", ".", "./aitest").Output()
	if err != nil {
		t.Fatal(err)
	}
	for _, sdk := range []string{"modelcontextprotocol", "kick/mcp", "openai", "anthropic"} {
		if strings.Contains(string(deps), sdk) {
			t.Errorf("it links %s", sdk)
		}
	}
}
