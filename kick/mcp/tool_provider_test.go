package mcp_test

import (
	"context"
	"encoding/json"
	"fmt"
	"net/http"
	"strings"
	"sync"
	"testing"

	sdk "github.com/modelcontextprotocol/go-sdk/mcp"

	"github.com/kickgo/kickgo/internal/expect"
	"github.com/kickgo/kickgo/kick"
	"github.com/kickgo/kickgo/kick/auth"
	"github.com/kickgo/kickgo/kick/di"
	"github.com/kickgo/kickgo/kick/kicktest"
	"github.com/kickgo/kickgo/kick/mcp"
	"github.com/kickgo/kickgo/kick/problem"
	"github.com/kickgo/kickgo/kick/routing"
)

// providerOf has a tool of each name, which answers with text.
func providerOf(provider, text string, names ...string) mcp.ToolProvider {
	p := mcp.ToolProvider{Name: provider}
	for _, name := range names {
		p.Tools = append(p.Tools, mcp.NewTool(toolNamed(name), gives(text)))
	}
	return p
}

func TestToolProvidersTakeTypesOrRawSchemas(t *testing.T) {
	t.Parallel()
	const schema = `{"properties":{"n":{"minimum":1,"type":"integer"}},"required":["n"],"type":"object"}`
	type sum struct {
		Terms []int `json:"terms" validate:"min=1"`
	}
	app := bootTools(t, mcp.Options{})
	expect.Must(0, app.server.RegisterProvider(mcp.ToolProvider{Name: "p", Tools: []mcp.CustomTool{
		mcp.NewTool(mcp.Tool{Name: "typed", Title: "Typed", Description: "D", Annotations: mcp.Annotations{ReadOnlyHint: new(true)}}, echoInput[sum]),
		mcp.NewTool(toolWithSchema("raw", schema), echoInput[json.RawMessage]),
		mcp.NewTool(toolWithSchema("map", schema), echoInput[map[string]any]),
		mcp.NewTool(toolNamed("open"), echoInput[map[string]any]),
		mcp.NewTool(toolNamed("panic"), func(context.Context, routing.None) (int, error) { panic("secret") }),
		mcp.NewTool(mcp.Tool{Name: "hidden", Hidden: true}, gives(1)),
	}}))
	expect.Equal(t, len(app.server.Tools()), 0)
	app.Do(http.MethodPost, "/mcp/tool/typed", `{"terms":[1]}`).Problem(http.StatusNotFound)
	eachEraClient(t, app.App, func(t *testing.T, c toolClient) {
		c.lists("map open panic raw typed")
		expect.Lacks(t, c.fails("panic", "", `"status":500`), "secret")
		expect.Equal(t, fmt.Sprint(c.tools["typed"].Title, c.tools["typed"].Annotations.ReadOnlyHint, *c.tools["raw"].Annotations.DestructiveHint), "Typedtrue true")
		expect.Equal(t, sortedJSON(c.gives("typed", `{"terms":[1]}`, `{"terms":[1]}`).StructuredContent), `{"terms":[1]}`)
		c.fails("typed", `{"terms":[]}`, `"field":"terms"`)
		for _, name := range []string{"raw", "map"} {
			expect.Equal(t, sortedJSON(c.tools[name].InputSchema), schema)
			c.gives(name, `{"n":"9007199254740993","z":true}`, `{"n":9007199254740993,"z":true}`)
			c.gives(name, `{"n":2.0}`, `{"n":2}`)
			c.fails(name, `{"n":0}`, "minimum")
			c.fails(name, "", "required")
		}
		c.gives("open", `{"a":[1]}`, `{"a":[1]}`)
		c.gives("open", "", `{}`)
	})
}

func TestToolProvidersAreBehindTheAppsGuard(t *testing.T) {
	t.Parallel()
	tenant := routing.NewKey[string]("tenant")
	app := bootTools(t, mcp.Options{}, writersGuard) // the endpoint itself is open
	expect.Must(0, app.server.RegisterProvider(mcp.ToolProvider{
		Name: "guarded", Options: []routing.Option{routing.Contribute(tenant, gives("acme")), mcp.Tool{Description: "Shared."}},
		Tools: []mcp.CustomTool{
			mcp.NewTool(mcp.Tool{Name: "who"}, func(ctx context.Context, _ routing.None) (string, error) {
				call, _ := mcp.CallFrom(ctx)
				return auth.Caller.Get(ctx).Subject + " " + tenant.Get(ctx) + " " + call.Tool + " " + call.Origin, nil
			}),
			mcp.NewTool(mcp.Tool{Name: "pay"}, gives("paid"), auth.Scopes("write")),
		},
	}))
	public := providerOf("public", "ok", "ping")
	public.Options = []routing.Option{auth.Public}
	expect.Must(0, app.server.RegisterProvider(public))
	kicktest.EachEra(t, func(t *testing.T, era kicktest.Era) {
		nobody, bob := connectTools(t, app.App, era), connectTools(t, app.As("bob"), era)
		nobody.fails("who", "", `"status":401`)
		nobody.gives("ping", "", "ok")
		bob.gives("who", "", "bob acme who http://localhost")
		bob.fails("pay", "", `"status":403`)
		connectTools(t, app.As("ada"), era).gives("pay", "", "paid")
		expect.Equal(t, bob.tools["who"].Description, "Shared.")
	})
}

func TestToolProvidersFetchAsTheirCaller(t *testing.T) {
	t.Parallel()
	type visit struct {
		Path string `json:"path"`
	}
	app := bootTools(t, mcp.Options{Auth: &mcp.Auth{}}, writersGuard, table{
		routing.Post("/who", func(ctx context.Context, in []int) ([]any, error) {
			return []any{auth.Caller.Get(ctx).Subject, routing.ClientOf(ctx).Host, in}, nil
		}),
		routing.Post("/pay", gives(1), auth.Scopes("write")),
		routing.Post("/queue", gives(routing.None{}), routing.Status(http.StatusAccepted)),
		routing.Post("/missing", failsWith(problem.New(http.StatusNotFound, "no task 7"))),
		routing.Post("/moved", gives(routing.Redirect{URL: "/who"})),
	}.Module())
	expect.Must(0, app.server.RegisterProvider(mcp.ToolProvider{Name: "p", Tools: []mcp.CustomTool{
		mcp.NewTool(toolNamed("visit"), func(ctx context.Context, in visit) (json.RawMessage, error) {
			return mcp.FetchJSON[json.RawMessage](ctx, http.MethodPost, in.Path, []int{1})
		}),
	}}))
	_, err := mcp.FetchJSON[int](t.Context(), http.MethodPost, "/pay", nil)
	expect.Contains(t, fmt.Sprint(err), "the context of an MCP call")
	kicktest.EachEra(t, func(t *testing.T, era kicktest.Era) {
		ada, bob := connectTools(t, app.As("ada").WithHost("a.test"), era), connectTools(t, app.As("bob").WithHost("b.test"), era)
		ada.gives("visit", `{"path":"/who"}`, `["ada","a.test",[1]]`)
		bob.gives("visit", `{"path":"http://b.test/who"}`, `["bob","b.test",[1]]`)
		ada.gives("visit", `{"path":"/pay"}`, `1`)
		bob.fails("visit", `{"path":"/pay"}`, `"status":403`)
		bob.gives("visit", `{"path":"/queue"}`, `null`)
		bob.fails("visit", `{"path":"/missing"}`, `"status":404`, "no task 7")
		bob.fails("visit", `{"path":"/moved"}`, `"status":500`)
		bob.fails("visit", `{"path":"http://a.test/who"}`, `"status":500`)
		expect.Contains(t, app.log.String(), "Fetch stays on the caller's host")
	})
}

func TestFetchedNumbersKeepTheirDigits(t *testing.T) {
	t.Parallel()
	const numbers = `{"ids":[9007199254740993,0.1234567890123456789,7]}`
	app := serveTools(t, mcp.Options{},
		routing.Get("/numbers", gives(json.RawMessage(numbers))), routing.Post("/echo", echoInput[json.RawMessage]), routing.Get("/text", gives("7 tasks")),
		routing.Get("/taken", failsWith(mcp.ToolError{Code: "taken", Message: "it is taken", Data: int64(9007199254740993)})))
	provideTools(t, app.server,
		mcp.NewTool(toolNamed("relay"), func(ctx context.Context, _ routing.None) (map[string]any, error) {
			fetched, err := mcp.FetchJSON[any](ctx, http.MethodGet, "/numbers", nil)
			if err != nil {
				return nil, err
			}
			return mcp.FetchJSON[map[string]any](ctx, http.MethodPost, "/echo", fetched)
		}),
		mcp.NewTool(toolNamed("get"), func(ctx context.Context, in struct{ Path string }) (int, error) {
			return mcp.FetchJSON[int](ctx, http.MethodGet, in.Path, nil)
		}))
	eachEraClient(t, app.App, func(_ *testing.T, c toolClient) {
		c.gives("relay", "", numbers)
		c.fails("get", `{"Path":"/taken"}`, "9007199254740993")
		c.fails("get", `{"Path":"/text"}`, `"status":500`)
	})
}

func TestToolProvidersChangeWhileACallRuns(t *testing.T) {
	t.Parallel()
	kicktest.EachEra(t, func(t *testing.T, era kicktest.Era) {
		app, changed := bootTools(t, mcp.Options{}), make(chan struct{}, 10)
		c := toolClient{t: t, Session: app.MCP(era, func(o *sdk.ClientOptions) {
			o.ToolListChangedHandler = func(context.Context, *sdk.ToolListChangedRequest) { changed <- struct{}{} }
		})}
		began, release := make(chan struct{}), make(chan struct{})
		expect.Must(0, app.server.RegisterProvider(mcp.ToolProvider{Name: "p", Tools: []mcp.CustomTool{
			mcp.NewTool(toolNamed("slow"), func(context.Context, routing.None) (string, error) {
				close(began)
				<-release
				return "old", nil
			}),
			mcp.NewTool(toolNamed("gone"), gives("old")),
		}}))
		<-changed
		c.lists("gone slow")
		var running sync.WaitGroup
		running.Go(func() { c.gives("slow", "", "old") })
		<-began

		expect.Must(0, app.server.RegisterProvider(providerOf("p", "new", "slow", "added")))
		<-changed
		c.lists("added slow")
		c.gives("slow", "", "new")

		expect.Equal(t, app.server.UnregisterProvider("p"), true)
		<-changed
		c.lists("")
		_, err := c.try(t.Context(), "slow", "")
		expect.Contains(t, fmt.Sprint(err), "unknown tool")
		expect.Equal(t, app.server.UnregisterProvider("p"), false)
		close(release)
		running.Wait()
	})
}

func TestToolProvidersAreReplacedAtOneStroke(t *testing.T) {
	t.Parallel()
	kicktest.EachEra(t, func(t *testing.T, era kicktest.Era) {
		app := bootTools(t, mcp.Options{})
		versions := []mcp.ToolProvider{providerOf("p", "ok", "a1", "a2", "stays"), providerOf("p", "ok", "b1", "b2", "stays")}
		expect.Must(0, app.server.RegisterProvider(versions[0]))
		c, turn := connectTools(t, app.App, era), make(chan int)
		var replacing sync.WaitGroup
		replacing.Go(func() {
			for i := range turn {
				for j := range 5 {
					expect.Must(0, app.server.RegisterProvider(versions[(i+j)%2]))
				}
			}
		})
		for i := range 50 {
			turn <- i
			if names := strings.Join(c.ToolNames(), " "); names != "a1 a2 stays" && names != "b1 b2 stays" {
				t.Errorf("listed %q", names)
			}
			c.gives("stays", "", "ok")
		}
		close(turn)
		replacing.Wait()
	})
}

func TestToolProvidersWithMistakesChangeNothing(t *testing.T) {
	t.Parallel()
	type pathed struct {
		ID int `path:"id"`
	}
	app := serveTools(t, mcp.Options{}, routing.Get("/", gives("ok"), toolNamed("routed")))
	expect.Must(0, app.server.RegisterProvider(providerOf("p", "old", "mine")))
	expect.Must(0, app.server.RegisterProvider(providerOf("q", "ok", "theirs")))
	for want, p := range map[string]mcp.ToolProvider{
		`duplicate tool: "routed"`:  providerOf("p", "new", "mine", "routed"),
		`duplicate tool: "theirs"`:  providerOf("p", "new", "mine", "theirs"),
		`duplicate tool: "mine"`:    providerOf("p", "new", "mine", "mine"),
		`"" cannot name a tool`:     providerOf("p", "new", "mine", ""),
		"provider needs a Name":     providerOf("", "new", "other"),
		"not made by its New":       {Name: "p", Tools: []mcp.CustomTool{{}}},
		"field ID has a path tag":   {Name: "p", Tools: []mcp.CustomTool{mcp.NewTool(toolNamed("mine"), echoInput[pathed])}},
		"tool mine: the handler is": {Name: "p", Tools: []mcp.CustomTool{mcp.NewTool[int, int](toolNamed("mine"), nil)}},
	} {
		expect.Contains(t, fmt.Sprint(app.server.RegisterProvider(p)), "tool_provider_test.go:", want)
	}
	eachEraClient(t, app.App, func(_ *testing.T, c toolClient) {
		c.lists("mine routed theirs")
		c.gives("mine", "", "old")
	})
}

func TestToolProvidersCanChangeDuringBoot(t *testing.T) {
	t.Parallel()
	type service struct{}
	module := table{routing.Get("/", gives("ok"))}.Module()
	module.Providers = []di.Provider{di.Provide(func(server *mcp.Server) (service, error) {
		for _, name := range []string{"kept", "replaced", "dropped", "regretted"} {
			expect.Must(0, server.RegisterProvider(providerOf(name, "old", name)))
		}
		expect.Equal(t, server.UnregisterProvider("regretted"), true)
		return service{}, nil
	})}
	server := mcp.Adapter(mcp.Options{Name: "tools"})
	before := kick.Hooks{BeforeStart: func(*kick.Host) error {
		expect.Equal(t, server.UnregisterProvider("dropped"), true)
		return server.RegisterProvider(providerOf("replaced", "new", "replaced"))
	}}
	eachEraClient(t, kicktest.New(t, []kick.Module{module}, before, server), func(_ *testing.T, c toolClient) {
		c.lists("kept replaced")
		c.gives("replaced", "", "new")
	})
}
