package mcp_test

import (
	"encoding/json"
	"errors"
	"fmt"
	"runtime"
	"strings"
	"testing"

	"github.com/kickgo/kickgo/internal/expect"
	"github.com/kickgo/kickgo/kick"
	"github.com/kickgo/kickgo/kick/di"
	"github.com/kickgo/kickgo/kick/mcp"
	"github.com/kickgo/kickgo/kick/routing"
)

// here returns the place of its call, as a boot error begins.
func here() string {
	_, _, line, _ := runtime.Caller(1)
	return fmt.Sprintf("tool_boot_test.go:%d: ", line)
}

func bootError(t *testing.T, adapter kick.Adapter, modules ...kick.Module) string {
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
	ok, mark := gives("ok"), toolNamed("t")
	output := func(text string) mcp.Tool { return mcp.Tool{OutputSchema: json.RawMessage(text)} }
	for _, c := range []struct {
		route    routing.Route
		at, want string
	}{
		{routing.Get("/", ok, mcp.Tool{Name: "t"}), here(), "GET /: the tool t has no description"},
		{routing.Get("/", ok, toolNamed("a b")), here(), `GET /: "a b" cannot name a tool`},
		{routing.Get("/", ok, toolNamed(strings.Repeat("a", 129))), here(), `GET /: "aaa`},
		{routing.Get("/", ok, mark, mcp.Tool{Scopes: []string{"a b"}}), here(), `GET /: "a b" is not a scope`},
		{routing.Get("/", ok, mark, mcp.Tool{Examples: []mcp.Example{{Arguments: []byte(`[]`)}}}), here(), "GET /: example 1 needs a JSON object"},
		{routing.Get("/", gives(routing.Stream{}), mark), here(), "GET /: cannot be a tool: its stream"},
		{routing.Get("/", echoInput[signed], mark), here(), "GET /: cannot be a tool: it requires the header X-Signature"},
		{routing.Get("/", echoInput[forged], mark), here(), "GET /: field Token comes from the caller's Authorization header"},
		{routing.Put("/:id", echoInput[twice], mark), here(), `PUT /:id: field ID and field Other are both the argument "id"`},
		{routing.Put("/", echoInput[withheld], mark), here(), "PUT /: field Owner is required"},
		{routing.Put("/", echoInput[[]flagged], mark), here(), `PUT /: field Admin, inside field body, has the tag tool:"-"`},
		{routing.Put("/", echoInput[struct{ Place *mirrored }], mark), here(), "PUT /: field Region, inside field Place, has an mcpheader tag"},
		{routing.Put("/", echoInput[[]mirrored], mark), here(), "PUT /: field Region, inside field body, has an mcpheader tag"},
		{routing.Put("/", echoInput[clears], mark), here(), "PUT /: field Clear and the list of Nullable fields"},
		{routing.Put("/", echoInput[unnamable], mark), here(), "PUT /: field Name has no name that models accept"},
		{routing.Put("/", echoInput[misspelt], mark), here(), `PUT /: field Title has the unknown rule "requird"`},
		{routing.Put("/", echoInput[stray], mark), here(), `PUT /: field ID takes the path parameter "id"`},
		{routing.Put("/", echoInput[broken], mark), here(), `PUT /: field Rank has the default "9"`},
		{routing.Put("/", ok, toolWithSchema("t", `{`)), here(), "PUT /: InputSchema is not a JSON Schema"},
		{routing.Put("/", ok, toolWithSchema("t", `{"type":"array"}`)), here(), `PUT /: InputSchema needs "type": "object"`},
		{routing.Put("/", ok, toolWithSchema("t", `{"type":"object","$ref":"#/nowhere"}`)), here(), "PUT /: InputSchema cannot be used"},
		{routing.Put("/", ok, toolWithSchema("t", `{"type":"object","$schema":"urn:other"}`)), here(), "PUT /: InputSchema cannot be used"},
		{routing.Put("/", echoInput[titled], toolWithSchema("t", `{"type":"object","properties":{"title":{},"noet":{}}}`)), here(), `PUT /: InputSchema names "noet"`},
		{routing.Put("/", echoInput[titled], toolWithSchema("t", `{"type":"object"}`)), here(), `PUT /: InputSchema lacks "title"`},
		{routing.Put("/", echoInput[titled], mark, output(`{"type":"array"}`)), here(), `PUT /: OutputSchema needs "type": "object"`},
		{routing.Put("/", ok, mark, output(`{"type":"object"}`)), here(), "PUT /: OutputSchema describes JSON, but the handler returns string"},
	} {
		expect.Contains(t, bootError(t, mcp.Adapter(mcp.Options{Name: "tools"}), table{c.route}.Module()), "1 problem stops", c.at+c.want)
	}
}

func TestToolOptionMistakesStopBoot(t *testing.T) {
	t.Parallel()
	for _, c := range []struct {
		adapter  kick.Adapter
		at, want string
	}{
		{mcp.Adapter(mcp.Options{Name: "n", Include: []string{"GET"}}), here(), "Include and Exclude have no effect"},
		{mcp.Adapter(mcp.Options{Name: "n", Exclude: []string{"/a"}}), here(), "Include and Exclude have no effect"},
		{mcp.Adapter(mcp.Options{Name: "n", Mode: "all"}), here(), `Mode is "all"`},
		{mcp.Adapter(mcp.Options{Name: "n", Mode: mcp.Auto, Include: []string{"GOT"}}), here(), `Include has "GOT"`},
		{mcp.Adapter(mcp.Options{Name: "n", ForwardHeaders: []string{"accept-encoding"}}), here(), "ForwardHeaders has Accept-Encoding"},
		{mcp.Adapter(mcp.Options{Name: "n", ToolTimeout: -1}), here(), "cannot be negative"},
		{mcp.AdapterFrom(func() (mcp.Options, error) { return mcp.Options{}, errors.New("no settings") }), here(), "no settings"},
	} {
		expect.Contains(t, bootError(t, c.adapter, table{}.Module()), "1 problem stops", c.at, c.want)
	}
}

func TestToolMistakesAreReportedWithAllOthers(t *testing.T) {
	t.Parallel()
	type (
		store   struct{}
		service struct{}
	)
	ok, server := gives("ok"), mcp.Adapter(mcp.Options{Name: "tools", Mode: "all"})
	first, firstAt := routing.Get("/a", ok, toolNamed("same")), here()
	second, secondAt := routing.Get("/b", ok, toolNamed("same")), here()
	custom, customAt := mcp.NewTool(mcp.Tool{Name: "custom"}, ok), here()
	expect.Must(0, server.RegisterProvider(mcp.ToolProvider{Name: "extras", Tools: []mcp.CustomTool{custom}}))
	module := table{first, second, routing.Get("/a", ok)}.Module()
	module.Providers = []di.Provider{di.Provide(func(store) service { return service{} })}

	expect.Contains(t, bootError(t, server, module), "5 problems stop", "which no module provides", "duplicate route", `Mode is "all"`,
		secondAt+`duplicate tool: "same" is already declared at `, strings.TrimSuffix(firstAt, ": ")+"\n  give one of them another name",
		customAt+"tool custom: the tool custom has no description")
}
