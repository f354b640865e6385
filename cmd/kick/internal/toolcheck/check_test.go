package toolcheck_test

import (
	"fmt"
	"strings"
	"testing"

	"github.com/kickgo/kickgo/cmd/kick/internal/toolcheck"
	"github.com/kickgo/kickgo/internal/inspect"
)

const empty = `{"type":"object","properties":{}}`

func tool(name, description, schema string) inspect.Tool {
	return inspect.Tool{
		Definition: fmt.Appendf(nil, `{"name":%q,"description":%q,"inputSchema":%s}`, name, description, schema),
		Route:      inspect.Route{Method: "POST", Path: "/a", Guarded: true},
	}
}

func taking(argument string) inspect.Tool {
	return tool("a", "A.", `{"type":"object","properties":{"x":{"description":"X",`+argument+`}}}`)
}

func findings(t *testing.T, server inspect.MCP, ignored ...string) string {
	t.Helper()
	report, err := toolcheck.Check(server, ignored)
	if err != nil {
		t.Fatal(err)
	}
	var all []string
	for _, f := range report.Findings {
		all = append(all, fmt.Sprint(f.Level, " ", f.Rule, " ", f.Message))
	}
	return strings.Join(all, "\n")
}

func TestEachFlawGivesOneFinding(t *testing.T) {
	t.Parallel()
	for want, flawed := range map[string]inspect.Tool{
		"fault name model APIs take only":        tool("a.b", "A.", empty),
		"fault name the name has 65":             tool(strings.Repeat("a", 65), "A.", empty),
		"warning name a client that adds":        tool(strings.Repeat("a", 64), "A.", empty),
		"fault name the argument":                tool("a", "A.", `{"type":"object","properties":{"x[]":{"type":"string","description":"X"}}}`),
		"fault description it has no":            tool("a", " ", empty),
		"fault description it has no desc":       tool("a", "POST /a", empty),
		"warning description the description":    tool("a", strings.Repeat("a", 1025), empty),
		"warning description arguments":          tool("a", "A.", `{"type":"object","properties":{"x":{"type":"string"}}}`),
		"fault schema the input schema needs":    tool("a", "A.", `{"type":"string"}`),
		"fault schema the input schema has no":   tool("a", "A.", `{"type":"object"}`),
		"fault schema the input schema has one":  tool("a", "A.", `{"type":"object","properties":{},"oneOf":[{"required":["x"]}]}`),
		"fault schema the output schema":         tool("a", "A.", empty+`,"outputSchema":{"type":"array"}`),
		"fault schema x[] is an array with no":   taking(`"type":"array","items":{"type":"array"}`),
		"fault schema x.y is not a schema":       taking(`"type":"object","properties":{"y":true}`),
		"warning schema x has a list of types":   taking(`"type":["string","null"]`),
		"warning schema x is a $ref":             taking(`"$ref":"#"`),
		"warning schema x has no type":           taking(`"title":"X"`),
		"warning size it takes about 2020 token": taking(`"type":"string","const":"` + strings.Repeat("a", 7993) + `"`),
	} {
		if got := findings(t, inspect.MCP{Name: "s", Tools: []inspect.Tool{flawed}}); !strings.HasPrefix(got, want) || strings.Contains(got, "\n") {
			t.Errorf("got %q, want %q", got, want)
		}
	}
}

func TestOnlyAWriteThatAnyoneMayCallLacksAuth(t *testing.T) {
	t.Parallel()
	guarded := tool("a", "A.", empty)
	open := guarded
	open.Route.Guarded = false
	read, scoped := open, open
	read.ReadOnly, scoped.Scopes = true, []string{"write"}
	only := func(tool inspect.Tool) inspect.MCP { return inspect.MCP{Tools: []inspect.Tool{tool}} }
	if got := findings(t, only(open)); !strings.HasPrefix(got, "fault auth") {
		t.Errorf("got %q", got)
	}
	if got := findings(t, only(guarded)) + findings(t, only(read)) + findings(t, only(scoped)) + findings(t, only(open), "auth") +
		findings(t, inspect.MCP{Auth: true, Tools: []inspect.Tool{open}}); got != "" {
		t.Errorf("got %q", got)
	}
}
