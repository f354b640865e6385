package mcp_test

import (
	"encoding/json"
	"errors"
	"fmt"
	"runtime"
	"strings"
	"testing"

	"github.com/kickgo/kickgo/kick"
	"github.com/kickgo/kickgo/kick/di"
	"github.com/kickgo/kickgo/kick/mcp"
	"github.com/kickgo/kickgo/kick/routing"
)

// toolHere returns the place of its call, as a boot error begins.
func toolHere() string {
	_, _, line, _ := runtime.Caller(1)
	return fmt.Sprintf("tool_boot_test.go:%d: ", line)
}

func toolBootError(t *testing.T, adapter kick.Adapter, modules ...kick.Module) string {
	t.Helper()
	_, err := kick.Config{Prefix: kick.NoPrefix, Version: kick.NoVersion}.Bootstrap(modules, adapter)
	if err == nil {
		t.Fatal("the app booted")
	}
	return err.Error()
}

func TestToolMistakesStopBootAtTheirLine(t *testing.T) {
	t.Parallel()
	type (
		titled struct {
			Title string `json:"title" validate:"required"`
			Note  string `json:"note"`
		}
		twice struct {
			ID    int `path:"id"`
			Other int `json:"id"`
		}
		signed struct {
			Signature string `header:"X-Signature" validate:"required"`
		}
		forged struct {
			Token string `header:"Authorization" tool:"token"`
		}
		withheld struct {
			Owner string `json:"owner" validate:"required" tool:"-"`
		}
		flagged struct {
			Admin bool `json:"admin" tool:"-"`
		}
		mirrored struct {
			Region string `json:"region" mcpheader:"Region"`
		}
		clears struct {
			Clear bool                  `json:"clear"`
			Due   routing.Nullable[int] `json:"due"`
		}
		unnamable struct {
			Name string `json:"名前"`
		}
		misspelt struct {
			Title string `json:"title" validate:"requird"`
		}
		stray struct {
			ID int `path:"id"`
		}
		broken struct {
			Rank int `json:"rank" default:"9" validate:"max=5"`
		}
	)
	ok, mark := toolGives("ok"), toolMark("t")
	output := func(text string) mcp.Tool { return mcp.Tool{OutputSchema: json.RawMessage(text)} }
	for _, c := range []struct {
		route    routing.Route
		at, want string
	}{
		{routing.Get("/", ok, mcp.Tool{Name: "t"}), toolHere(), "GET /: the tool t has no description"},
		{routing.Get("/", ok, toolMark("a b")), toolHere(), `GET /: "a b" cannot name a tool`},
		{routing.Get("/", ok, toolMark(strings.Repeat("a", 129))), toolHere(), `GET /: "aaa`},
		{routing.Get("/", ok, mark, mcp.Tool{Scopes: []string{"a b"}}), toolHere(), `GET /: "a b" is not a scope`},
		{routing.Get("/", ok, mark, mcp.Tool{Examples: []mcp.Example{{Arguments: []byte(`[]`)}}}), toolHere(), "GET /: example 1 needs a JSON object"},
		{routing.Get("/", toolGives(routing.Stream{}), mark), toolHere(), "GET /: cannot be a tool: its stream"},
		{routing.Get("/", toolEcho[signed], mark), toolHere(), "GET /: cannot be a tool: it requires the header X-Signature"},
		{routing.Get("/", toolEcho[forged], mark), toolHere(), "GET /: field Token comes from the caller's Authorization header"},
		{routing.Put("/:id", toolEcho[twice], mark), toolHere(), `PUT /:id: field ID and field Other are both the argument "id"`},
		{routing.Put("/", toolEcho[withheld], mark), toolHere(), "PUT /: field Owner is required"},
		{routing.Put("/", toolEcho[[]flagged], mark), toolHere(), `PUT /: field Admin, inside field body, has the tag tool:"-"`},
		{routing.Put("/", toolEcho[struct{ Place *mirrored }], mark), toolHere(), "PUT /: field Region, inside field Place, has an mcpheader tag"},
		{routing.Put("/", toolEcho[[]mirrored], mark), toolHere(), "PUT /: field Region, inside field body, has an mcpheader tag"},
		{routing.Put("/", toolEcho[clears], mark), toolHere(), "PUT /: field Clear and the list of Nullable fields"},
		{routing.Put("/", toolEcho[unnamable], mark), toolHere(), "PUT /: field Name has no name that models accept"},
		{routing.Put("/", toolEcho[misspelt], mark), toolHere(), `PUT /: field Title has the unknown rule "requird"`},
		{routing.Put("/", toolEcho[stray], mark), toolHere(), `PUT /: field ID takes the path parameter "id"`},
		{routing.Put("/", toolEcho[broken], mark), toolHere(), `PUT /: field Rank has the default "9"`},
		{routing.Put("/", ok, toolWithSchema("t", `{`)), toolHere(), "PUT /: InputSchema is not a JSON Schema"},
		{routing.Put("/", ok, toolWithSchema("t", `{"type":"array"}`)), toolHere(), `PUT /: InputSchema needs "type": "object"`},
		{routing.Put("/", ok, toolWithSchema("t", `{"type":"object","$ref":"#/nowhere"}`)), toolHere(), "PUT /: InputSchema cannot be used"},
		{routing.Put("/", ok, toolWithSchema("t", `{"type":"object","$schema":"urn:other"}`)), toolHere(), "PUT /: InputSchema cannot be used"},
		{routing.Put("/", toolEcho[titled], toolWithSchema("t", `{"type":"object","properties":{"title":{},"noet":{}}}`)), toolHere(), `PUT /: InputSchema names "noet"`},
		{routing.Put("/", toolEcho[titled], toolWithSchema("t", `{"type":"object"}`)), toolHere(), `PUT /: InputSchema lacks "title"`},
		{routing.Put("/", toolEcho[titled], mark, output(`{"type":"array"}`)), toolHere(), `PUT /: OutputSchema needs "type": "object"`},
		{routing.Put("/", ok, mark, output(`{"type":"object"}`)), toolHere(), "PUT /: OutputSchema describes JSON, but the handler returns string"},
	} {
		toolHolds(t, toolBootError(t, mcp.Adapter(mcp.Options{Name: "tools"}), toolRoutes{c.route}.module()), "1 problem stops", c.at+c.want)
	}
}

func TestToolOptionMistakesStopBoot(t *testing.T) {
	t.Parallel()
	for _, c := range []struct {
		adapter  kick.Adapter
		at, want string
	}{
		{mcp.Adapter(mcp.Options{Name: "n", Include: []string{"GET"}}), toolHere(), "Include and Exclude have no effect"},
		{mcp.Adapter(mcp.Options{Name: "n", Exclude: []string{"/a"}}), toolHere(), "Include and Exclude have no effect"},
		{mcp.Adapter(mcp.Options{Name: "n", Mode: "all"}), toolHere(), `Mode is "all"`},
		{mcp.Adapter(mcp.Options{Name: "n", Mode: mcp.Auto, Include: []string{"GOT"}}), toolHere(), `Include has "GOT"`},
		{mcp.Adapter(mcp.Options{Name: "n", ForwardHeaders: []string{"accept-encoding"}}), toolHere(), "ForwardHeaders has Accept-Encoding"},
		{mcp.Adapter(mcp.Options{Name: "n", ToolTimeout: -1}), toolHere(), "cannot be negative"},
		{mcp.AdapterFrom(func() (mcp.Options, error) { return mcp.Options{}, errors.New("no settings") }), toolHere(), "no settings"},
	} {
		toolHolds(t, toolBootError(t, c.adapter, toolRoutes{}.module()), "1 problem stops", c.at, c.want)
	}
}

func TestToolMistakesAreReportedWithAllOthers(t *testing.T) {
	t.Parallel()
	type (
		store   struct{}
		service struct{}
	)
	ok, server := toolGives("ok"), mcp.Adapter(mcp.Options{Name: "tools", Mode: "all"})
	first, firstAt := routing.Get("/a", ok, toolMark("same")), toolHere()
	second, secondAt := routing.Get("/b", ok, toolMark("same")), toolHere()
	custom, customAt := mcp.NewTool(mcp.Tool{Name: "custom"}, ok), toolHere()
	toolMust(0, server.RegisterProvider(mcp.ToolProvider{Name: "extras", Tools: []mcp.CustomTool{custom}}))
	module := toolRoutes{first, second, routing.Get("/a", ok)}.module()
	module.Providers = []di.Provider{di.Provide(func(store) service { return service{} })}

	toolHolds(t, toolBootError(t, server, module), "5 problems stop", "which no module provides", "duplicate route", `Mode is "all"`,
		secondAt+`duplicate tool: "same" is already declared at `, strings.TrimSuffix(firstAt, ": ")+"\n  give one of them another name",
		customAt+"tool custom: the tool custom has no description")
}
