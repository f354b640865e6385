package mcp_test

import (
	"context"
	"encoding/json"
	"fmt"
	"net/http"
	"regexp"
	"strings"
	"testing"

	"github.com/kickgo/kickgo/internal/expect"
	"github.com/kickgo/kickgo/kick"
	"github.com/kickgo/kickgo/kick/auth"
	"github.com/kickgo/kickgo/kick/di"
	"github.com/kickgo/kickgo/kick/kicktest"
	"github.com/kickgo/kickgo/kick/mcp"
	"github.com/kickgo/kickgo/kick/routing"
)

func TestToolExposureFollowsTheOptions(t *testing.T) {
	t.Parallel()
	ok, offered, internal := gives("ok"), routing.NewFlag("offered"), routing.NewFlag("internal")
	type signed struct {
		Signature string `header:"X-Signature" validate:"required"`
	}
	routes := []routing.Route{
		routing.Get("/tasks", ok, routing.Name("list")),
		routing.Post("/tasks", ok, toolNamed("add")),
		routing.Delete("/tasks/:id", ok, routing.Name("drop"), offered),
		routing.Get("/v1/admin", ok, routing.Name("admin")),
		routing.Post("/v1/admin/users/:id", ok, toolNamed("ban"), internal),
		routing.Get("/administer", ok, routing.Name("near")),
		routing.Get("/hidden", ok, offered, mcp.Tool{Hidden: true}),
		routing.Handle(http.MethodGet, "/raw", showRequest),
		routing.Get("/stream", gives(routing.Stream{})),
		routing.Post("/hook", echoInput[signed], routing.Name("hook")),
	}
	for name, c := range map[string]struct {
		options mcp.Options
		want    string
	}{
		"explicit":                    {mcp.Options{}, "add ban"},
		"ExposeWhen":                  {mcp.Options{ExposeWhen: offered}, "add ban drop"},
		"HideWhen beats a mark":       {mcp.Options{HideWhen: internal}, "add"},
		"HideWhen beats ExposeWhen":   {mcp.Options{ExposeWhen: offered, HideWhen: routing.Any(offered, internal)}, "add"},
		"auto":                        {mcp.Options{Mode: mcp.Auto}, "add admin ban drop list near"},
		"auto with the header":        {mcp.Options{Mode: mcp.Auto, ForwardHeaders: []string{"x-signature"}}, "add admin ban drop hook list near"},
		"Include, and marks beat it":  {mcp.Options{Mode: mcp.Auto, Include: []string{"delete"}}, "add ban drop"},
		"Exclude with a star":         {mcp.Options{Mode: mcp.Auto, Exclude: []string{"/admin/*"}}, "add drop list near"},
		"Exclude without one":         {mcp.Options{Mode: mcp.Auto, Exclude: []string{"/admin"}}, "add drop list near"},
		"Exclude without a slash":     {mcp.Options{Mode: mcp.Auto, Exclude: []string{" admin/ "}}, "add drop list near"},
		"a star crosses slashes":      {mcp.Options{Mode: mcp.Auto, Exclude: []string{"/v1/*/:id"}}, "add admin drop list near"},
		"a star within a segment":     {mcp.Options{Mode: mcp.Auto, Exclude: []string{"/admin*"}}, "add drop list"},
		"a tail starts at a slash":    {mcp.Options{Mode: mcp.Auto, Exclude: []string{"/asks", "/tasks/:id"}}, "add admin ban list near"},
		"an empty pattern is nothing": {mcp.Options{Mode: mcp.Auto, Exclude: strings.Split("", ",")}, "add admin ban drop list near"},
	} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			eachEraClient(t, serveTools(t, c.options, routes...).App, func(t *testing.T, client toolClient) {
				client.lists(c.want)
				for _, name := range []string{"add", "admin", "list", "near"} {
					if _, err := client.try(t.Context(), name, ""); (err == nil) != (client.tools[name] != nil) {
						t.Errorf("calling %s: %v", name, err)
					}
				}
			})
		})
	}
}

func TestToolOptionsMergeFromFlagsAndWiderLevels(t *testing.T) {
	t.Parallel()
	ok, expose := gives("ok"), routing.NewValueFlag[mcp.Tool]("expose")
	module := table{
		routing.Post("/a", ok, expose.Set(mcp.Tool{Name: "flagged", Title: "Flag", Description: "From the flag."})),
		routing.Post("/b", ok, mcp.Tool{Name: "both", Title: "Mark", Scopes: []string{"mark"}},
			expose.Set(mcp.Tool{Name: "lost", Title: "Flag", Description: "From the flag.", Scopes: []string{"flag"}})),
		routing.Post("/c", ok, routing.Name("inherits")),
		routing.Post("/d", ok, expose.Off()),
		routing.Post("/e", ok, expose.Set(mcp.Tool{Hidden: true})),
	}.Module(mcp.Tool{Title: "Controller", Scopes: []string{"controller"}, Annotations: mcp.Annotations{OpenWorldHint: new(false)}})
	module.Options = []routing.Option{expose.Set(mcp.Tool{Title: "Module", Description: "From the module."})}
	app := bootTools(t, mcp.Options{ExposeWhen: expose}, module)

	expect.Equal(t, strings.Join(app.server.Tools()[1].Scopes, " "), "controller flag mark")
	eachEraClient(t, app.App, func(t *testing.T, c toolClient) {
		c.lists("both flagged inherits")
		for name, want := range map[string]string{"flagged": "Flag From the flag. false", "both": "Mark From the flag. false", "inherits": "Controller From the module. false"} {
			expect.Equal(t, fmt.Sprint(c.tools[name].Title, " ", c.tools[name].Description, " ", *c.tools[name].Annotations.OpenWorldHint), want)
		}
	})
}

type toolShelf struct{}

func (s toolShelf) Routes() []routing.Route {
	return []routing.Route{
		routing.Post("/", s.Create),
		routing.Get("/url", s.URLFor),
		routing.Get("/:id/:part", gives("ok"), routing.Name("")),
		routing.Get("/long/a", s.Create, routing.Name(strings.Repeat("x", 70)+"a")),
		routing.Get("/long/b", s.Create, routing.Name(strings.Repeat("x", 70)+"b")),
	}
}

func (toolShelf) Create(context.Context, routing.None) (string, error) { return "made", nil }
func (toolShelf) URLFor(context.Context, routing.None) (string, error) { return "url", nil }

func TestToolNamesComeFromTheNamingRule(t *testing.T) {
	t.Parallel()
	module := kick.Module{Controllers: []kick.Mount{kick.Controller("/shelf", func() toolShelf { return toolShelf{} })}}
	eachEraClient(t, bootTools(t, mcp.Options{Mode: mcp.Auto}, module).App, func(t *testing.T, c toolClient) {
		names := c.ToolNames()
		expect.Equal(t, len(names), 5)
		expect.Equal(t, strings.Join(names[:3], " "), "get_shelf_id_part toolShelf_create toolShelf_urlFor")
		for _, name := range names {
			expect.Equal(t, regexp.MustCompile(`^[A-Za-z0-9_-]{1,64}$`).MatchString(name), true)
		}
		expect.Equal(t, c.tools["toolShelf_create"].Description, "POST /shelf")
	})
	eachEraClient(t, bootTools(t, mcp.Options{Mode: mcp.Auto, ToolName: mcp.DottedName}, module).App, func(_ *testing.T, c toolClient) {
		c.gives("toolShelf.create", "", "made")
	})
}

func TestToolFieldsReachTheClient(t *testing.T) {
	t.Parallel()
	type count struct {
		N int `json:"n"`
	}
	const input = `{"$defs":{"small":{"maximum":9007199254740993}},"additionalProperties":false,"properties":{"n":{"$ref":"#/$defs/small"}},"type":"object","x-mine":[1]}`
	const output = `{"properties":{"n":{"type":"number"}},"required":["n"],"type":"object"}`
	app := serveTools(t, mcp.Options{},
		routing.Post("/full", echoInput[count], mcp.Tool{
			Name: "full.v1", Title: "Full", Description: "Counts.", InputSchema: json.RawMessage(input), OutputSchema: json.RawMessage(output),
			Examples: []mcp.Example{{Description: "one", Arguments: json.RawMessage(`{ "n": 1 }`), Result: json.RawMessage(`{"n": 1}`)}, {Arguments: json.RawMessage(`{}`)}},
		}),
		routing.Post("/bare", echoInput[count], mcp.Tool{Name: "bare", NoOutputSchema: true}, routing.Summary("From the summary.")))
	expect.Equal(t, string(app.server.Tools()[0].InputSchema), input)
	eachEraClient(t, app.App, func(t *testing.T, c toolClient) {
		full := c.tools["full.v1"]
		expect.Equal(t, full.Title, "Full")
		expect.Equal(t, full.Description, "Counts.\n\nExample (one): {\"n\":1}\nResult: {\"n\":1}\n\nExample: {}")
		expect.Contains(t, sortedJSON(full.InputSchema), `"$ref":"#/$defs/small"`, `"x-mine":[1]`)
		expect.Equal(t, sortedJSON(full.OutputSchema), output)
		c.gives("full.v1", `{"n":2}`, `{"n":2}`)
		expect.Equal(t, c.tools["bare"].Description, "From the summary.")
		expect.Equal(t, c.tools["bare"].OutputSchema, nil)
		c.gives("bare", `{"n":2}`, `{"n":2}`)
	})
	eachEraClient(t, serveTools(t, mcp.Options{NoOutputSchemas: true}, routing.Post("/", echoInput[count], toolNamed("bare"))).App, func(t *testing.T, c toolClient) {
		expect.Equal(t, c.tools["bare"].OutputSchema, nil)
	})
}

func TestToolAnnotationsFollowTheMethod(t *testing.T) {
	t.Parallel()
	ok := gives("ok")
	app := serveTools(t, mcp.Options{Mode: mcp.Auto},
		routing.Get("/", ok, toolNamed("get")), routing.Post("/", ok, toolNamed("post")), routing.Put("/", ok, toolNamed("put")),
		routing.Patch("/", ok, toolNamed("patch")), routing.Delete("/", ok, toolNamed("delete")),
		routing.Post("/search", ok, toolNamed("search"), mcp.Tool{Annotations: mcp.Annotations{ReadOnlyHint: new(true)}}),
		routing.Put("/tame", ok, toolNamed("tame"), mcp.Tool{Annotations: mcp.Annotations{DestructiveHint: new(false), IdempotentHint: new(false)}}))
	eachEraClient(t, app.App, func(t *testing.T, c toolClient) {
		for name, want := range map[string][3]bool{ // read-only, destructive, idempotent
			"get": {true, false, true}, "post": {false, true, false}, "put": {false, true, true}, "patch": {false, true, false},
			"delete": {false, true, true}, "search": {true, false, true}, "tame": {false, false, false},
		} {
			if a := c.tools[name].Annotations; [3]bool{a.ReadOnlyHint, *a.DestructiveHint, a.IdempotentHint} != want || a.OpenWorldHint != nil {
				t.Errorf("%s: %s", name, sortedJSON(a))
			}
		}
	})
}

func TestToolScopesHoldOnlyThroughMCP(t *testing.T) {
	t.Parallel()
	app := bootTools(t, mcp.Options{Auth: &mcp.Auth{}}, writersGuard,
		table{routing.Post("/pay", gives("paid"), toolNamed("pay"))}.Module(mcp.Tool{Scopes: []string{"write"}}))
	expect.Equal(t, app.As("bob").Post[string]("/pay", nil), "paid")
	kicktest.EachEra(t, func(t *testing.T, era kicktest.Era) {
		connectTools(t, app.As("ada"), era).gives("pay", "", "paid")
		bob := connectTools(t, app.As("bob"), era)
		bob.lists("pay")
		_, err := bob.try(t.Context(), "pay", "")
		expect.Contains(t, fmt.Sprint(err), "insufficient_scope")
	})
}

func TestToolsCanBeLookedUpFromTheirRoutes(t *testing.T) {
	t.Parallel()
	var mounted []routing.Route
	watcher := kick.Hooks{OnRouteMount: func(_ *kick.Host, m kick.Mounted) error {
		mounted = append(mounted, m.Routes...)
		return nil
	}}
	ok := gives("ok")
	app := kicktest.New(t, []kick.Module{writersGuard, table{
		routing.Put("/a/:id", ok, toolNamed("a"), auth.Scopes("write")),
		routing.Get("/b", ok),
		routing.Get("/c", ok, mcp.Tool{Hidden: true}),
	}.Module(mcp.Tool{Title: "Shared"})}, watcher, mcp.Adapter(mcp.Options{Name: "tools"}))
	server := expect.Must(di.Resolve[*mcp.Server](app.Container()))

	for i, want := range []string{"Shared true true", "Shared false false", "Shared true false"} {
		options, marked := mcp.ToolOf(mounted[i])
		expect.Equal(t, fmt.Sprintf("%s %t %t", options.Title, marked, server.IsTool(mounted[i])), want)
	}
	tools := server.Tools()
	expect.Equal(t, len(tools), 1)
	expect.Equal(t, fmt.Sprintf("%s %s %s", tools[0].Name, tools[0].Route, tools[0].Scopes), "a PUT /api/v1/a/:id [write]")
}

func TestToolOptionsCanComeFromTheContainer(t *testing.T) {
	t.Parallel()
	type settings struct{ mode mcp.Mode }
	module := table{routing.Get("/", gives("ok"), routing.Name("look"))}.Module()
	module.Providers = []di.Provider{di.Value(settings{mcp.Auto})}
	app := kicktest.New(t, []kick.Module{module}, mcp.AdapterFrom(func(s settings) (mcp.Options, error) {
		return mcp.Options{Name: "tools", Path: "/elsewhere", Mode: s.mode}, nil
	}))
	eachEraClient(t, app, func(_ *testing.T, c toolClient) { c.gives("look", "", "ok") })
}

func TestToolFilterMakesAToolNotExist(t *testing.T) {
	t.Parallel()
	ok := gives("ok")
	app := bootTools(t, mcp.Options{Auth: &mcp.Auth{}, ToolFilter: func(tool mcp.ToolSummary, call mcp.Call) bool {
		if tool.Name == "crash" {
			panic("the filter's secret")
		}
		return *tool.Annotations.ReadOnlyHint || call.Principal.Subject == "ada" && call.Host == "a.test"
	}}, writersGuard, table{
		routing.Get("/", ok, toolNamed("read")), routing.Get("/crash", ok, toolNamed("crash")),
		routing.Post("/", ok, toolNamed("purge"), auth.Scopes("write")),
	}.Module())
	kicktest.EachEra(t, func(t *testing.T, era kicktest.Era) {
		ada, bob := connectTools(t, app.As("ada").WithHost("a.test"), era), connectTools(t, app.As("bob").WithHost("a.test"), era)
		ada.lists("purge read")
		ada.gives("purge", "", "ok")
		connectTools(t, app.As("ada").WithHost("b.test"), era).lists("read")
		bob.lists("read")
		_, missing := bob.try(t.Context(), "never", `{"bad":1}`)
		expect.Contains(t, fmt.Sprint(missing), `unknown tool "never"`)
		for _, name := range []string{"purge", "crash"} { // neither its scopes nor its arguments give it away
			_, err := bob.try(t.Context(), name, `{"bad":1}`)
			expect.Equal(t, strings.ReplaceAll(fmt.Sprint(err), name, "never"), fmt.Sprint(missing))
		}
		bob.gives("read", "", "ok")
		expect.Contains(t, app.log.String(), "the filter's secret")
	})
}

func TestToolFilterIsToldWhatEachToolIs(t *testing.T) {
	t.Parallel()
	beta := routing.NewFlag("beta")
	app := serveTools(t, mcp.Options{ToolFilter: func(tool mcp.ToolSummary, call mcp.Call) bool {
		return call.Headers.Get("X-Want") == fmt.Sprintf("%s,%s,%s,%s,%t", tool.Kind, tool.Provider, tool.Description, tool.Scopes, beta.Match(tool.Route))
	}}, routing.Get("/", gives("ok"), mcp.Tool{Name: "routed", Description: "R", Scopes: []string{"read"}}))
	expect.Must(0, app.server.RegisterProvider(mcp.ToolProvider{Name: "extras", Options: []routing.Option{beta},
		Tools: []mcp.CustomTool{mcp.NewTool(mcp.Tool{Name: "custom", Description: "C"}, gives("ok"))}}))
	kicktest.EachEra(t, func(t *testing.T, era kicktest.Era) {
		connectTools(t, app.WithHeader("X-Want", "route,,R,[read],false"), era).lists("routed")
		connectTools(t, app.WithHeader("X-Want", "custom,extras,C,[],true"), era).lists("custom")
	})
}
