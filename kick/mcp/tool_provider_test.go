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

	"github.com/kickgo/kickgo/kick"
	"github.com/kickgo/kickgo/kick/auth"
	"github.com/kickgo/kickgo/kick/di"
	"github.com/kickgo/kickgo/kick/kicktest"
	"github.com/kickgo/kickgo/kick/mcp"
	"github.com/kickgo/kickgo/kick/problem"
	"github.com/kickgo/kickgo/kick/routing"
)

// toolProvider has a tool of each name, which answers with text.
func toolProvider(provider, text string, names ...string) mcp.ToolProvider {
	p := mcp.ToolProvider{Name: provider}
	for _, name := range names {
		p.Tools = append(p.Tools, mcp.NewTool(toolMark(name), toolGives(text)))
	}
	return p
}

func TestToolProvidersTakeTypesOrRawSchemas(t *testing.T) {
	t.Parallel()
	const schema = `{"properties":{"n":{"minimum":1,"type":"integer"}},"required":["n"],"type":"object"}`
	type sum struct {
		Terms []int `json:"terms" validate:"min=1"`
	}
	app := toolBoot(t, mcp.Options{})
	toolMust(0, app.server.RegisterProvider(mcp.ToolProvider{Name: "p", Tools: []mcp.CustomTool{
		mcp.NewTool(mcp.Tool{Name: "typed", Title: "Typed", Description: "D", Annotations: mcp.Annotations{ReadOnlyHint: new(true)}}, toolEcho[sum]),
		mcp.NewTool(toolWithSchema("raw", schema), toolEcho[json.RawMessage]),
		mcp.NewTool(toolWithSchema("map", schema), toolEcho[map[string]any]),
		mcp.NewTool(toolMark("open"), toolEcho[map[string]any]),
		mcp.NewTool(toolMark("panic"), func(context.Context, routing.None) (int, error) { panic("secret") }),
		mcp.NewTool(mcp.Tool{Name: "hidden", Hidden: true}, toolGives(1)),
	}}))
	toolEqual(t, len(app.server.Tools()), 0)
	app.Do(http.MethodPost, "/mcp/tool/typed", `{"terms":[1]}`).Problem(http.StatusNotFound)
	toolEras(t, app.App, func(t *testing.T, c toolClient) {
		c.lists("map open panic raw typed")
		toolLacks(t, c.fails("panic", "", `"status":500`), "secret")
		toolEqual(t, fmt.Sprint(c.tools["typed"].Title, c.tools["typed"].Annotations.ReadOnlyHint, *c.tools["raw"].Annotations.DestructiveHint), "Typedtrue true")
		toolEqual(t, toolJSON(c.gives("typed", `{"terms":[1]}`, `{"terms":[1]}`).StructuredContent), `{"terms":[1]}`)
		c.fails("typed", `{"terms":[]}`, `"field":"terms"`)
		for _, name := range []string{"raw", "map"} {
			toolEqual(t, toolJSON(c.tools[name].InputSchema), schema)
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
	app := toolBoot(t, mcp.Options{}, toolGuard) // the endpoint itself is open
	toolMust(0, app.server.RegisterProvider(mcp.ToolProvider{
		Name: "guarded", Options: []routing.Option{routing.Contribute(tenant, toolGives("acme")), mcp.Tool{Description: "Shared."}},
		Tools: []mcp.CustomTool{
			mcp.NewTool(mcp.Tool{Name: "who"}, func(ctx context.Context, _ routing.None) (string, error) {
				call, _ := mcp.CallFrom(ctx)
				return auth.Caller.Get(ctx).Subject + " " + tenant.Get(ctx) + " " + call.Tool + " " + call.Origin, nil
			}),
			mcp.NewTool(mcp.Tool{Name: "pay"}, toolGives("paid"), auth.Scopes("write")),
		},
	}))
	public := toolProvider("public", "ok", "ping")
	public.Options = []routing.Option{auth.Public}
	toolMust(0, app.server.RegisterProvider(public))
	kicktest.EachEra(t, func(t *testing.T, era kicktest.Era) {
		nobody, bob := toolConnect(t, app.App, era), toolConnect(t, app.As("bob"), era)
		nobody.fails("who", "", `"status":401`)
		nobody.gives("ping", "", "ok")
		bob.gives("who", "", "bob acme who http://localhost")
		bob.fails("pay", "", `"status":403`)
		toolConnect(t, app.As("ada"), era).gives("pay", "", "paid")
		toolEqual(t, bob.tools["who"].Description, "Shared.")
	})
}

func TestToolProvidersFetchAsTheirCaller(t *testing.T) {
	t.Parallel()
	type visit struct {
		Path string `json:"path"`
	}
	app := toolBoot(t, mcp.Options{Auth: &mcp.Auth{}}, toolGuard, toolRoutes{
		routing.Post("/who", func(ctx context.Context, in []int) ([]any, error) {
			return []any{auth.Caller.Get(ctx).Subject, routing.ClientOf(ctx).Host, in}, nil
		}),
		routing.Post("/pay", toolGives(1), auth.Scopes("write")),
		routing.Post("/queue", toolGives(routing.None{}), routing.Status(http.StatusAccepted)),
		routing.Post("/missing", toolFails(problem.New(http.StatusNotFound, "no task 7"))),
		routing.Post("/moved", toolGives(routing.Redirect{URL: "/who"})),
	}.module())
	toolMust(0, app.server.RegisterProvider(mcp.ToolProvider{Name: "p", Tools: []mcp.CustomTool{
		mcp.NewTool(toolMark("visit"), func(ctx context.Context, in visit) (json.RawMessage, error) {
			return mcp.FetchJSON[json.RawMessage](ctx, http.MethodPost, in.Path, []int{1})
		}),
	}}))
	_, err := mcp.FetchJSON[int](t.Context(), http.MethodPost, "/pay", nil)
	toolHolds(t, fmt.Sprint(err), "the context of an MCP call")
	kicktest.EachEra(t, func(t *testing.T, era kicktest.Era) {
		ada, bob := toolConnect(t, app.As("ada").WithHost("a.test"), era), toolConnect(t, app.As("bob").WithHost("b.test"), era)
		ada.gives("visit", `{"path":"/who"}`, `["ada","a.test",[1]]`)
		bob.gives("visit", `{"path":"http://b.test/who"}`, `["bob","b.test",[1]]`)
		ada.gives("visit", `{"path":"/pay"}`, `1`)
		bob.fails("visit", `{"path":"/pay"}`, `"status":403`)
		bob.gives("visit", `{"path":"/queue"}`, `null`)
		bob.fails("visit", `{"path":"/missing"}`, `"status":404`, "no task 7")
		bob.fails("visit", `{"path":"/moved"}`, `"status":500`)
		bob.fails("visit", `{"path":"http://a.test/who"}`, `"status":500`)
		toolHolds(t, app.log.String(), "Fetch stays on the caller's host")
	})
}

func TestFetchedNumbersKeepTheirDigits(t *testing.T) {
	t.Parallel()
	const numbers = `{"ids":[9007199254740993,0.1234567890123456789,7]}`
	app := toolServe(t, mcp.Options{},
		routing.Get("/numbers", toolGives(json.RawMessage(numbers))), routing.Post("/echo", toolEcho[json.RawMessage]), routing.Get("/text", toolGives("7 tasks")),
		routing.Get("/taken", toolFails(mcp.ToolError{Code: "taken", Message: "it is taken", Data: int64(9007199254740993)})))
	askProvide(t, app.server,
		mcp.NewTool(toolMark("relay"), func(ctx context.Context, _ routing.None) (map[string]any, error) {
			fetched, err := mcp.FetchJSON[any](ctx, http.MethodGet, "/numbers", nil)
			if err != nil {
				return nil, err
			}
			return mcp.FetchJSON[map[string]any](ctx, http.MethodPost, "/echo", fetched)
		}),
		mcp.NewTool(toolMark("get"), func(ctx context.Context, in struct{ Path string }) (int, error) {
			return mcp.FetchJSON[int](ctx, http.MethodGet, in.Path, nil)
		}))
	toolEras(t, app.App, func(_ *testing.T, c toolClient) {
		c.gives("relay", "", numbers)
		c.fails("get", `{"Path":"/taken"}`, "9007199254740993")
		c.fails("get", `{"Path":"/text"}`, `"status":500`)
	})
}

func TestToolProvidersChangeWhileACallRuns(t *testing.T) {
	t.Parallel()
	kicktest.EachEra(t, func(t *testing.T, era kicktest.Era) {
		app, changed := toolBoot(t, mcp.Options{}), make(chan struct{}, 10)
		c := toolClient{t: t, Session: app.MCP(era, func(o *sdk.ClientOptions) {
			o.ToolListChangedHandler = func(context.Context, *sdk.ToolListChangedRequest) { changed <- struct{}{} }
		})}
		began, release := make(chan struct{}), make(chan struct{})
		toolMust(0, app.server.RegisterProvider(mcp.ToolProvider{Name: "p", Tools: []mcp.CustomTool{
			mcp.NewTool(toolMark("slow"), func(context.Context, routing.None) (string, error) {
				close(began)
				<-release
				return "old", nil
			}),
			mcp.NewTool(toolMark("gone"), toolGives("old")),
		}}))
		<-changed
		c.lists("gone slow")
		var running sync.WaitGroup
		running.Go(func() { c.gives("slow", "", "old") })
		<-began

		toolMust(0, app.server.RegisterProvider(toolProvider("p", "new", "slow", "added")))
		<-changed
		c.lists("added slow")
		c.gives("slow", "", "new")

		toolEqual(t, app.server.UnregisterProvider("p"), true)
		<-changed
		c.lists("")
		_, err := c.try(t.Context(), "slow", "")
		toolHolds(t, fmt.Sprint(err), "unknown tool")
		toolEqual(t, app.server.UnregisterProvider("p"), false)
		close(release)
		running.Wait()
	})
}

func TestToolProvidersAreReplacedAtOneStroke(t *testing.T) {
	t.Parallel()
	kicktest.EachEra(t, func(t *testing.T, era kicktest.Era) {
		app := toolBoot(t, mcp.Options{})
		versions := []mcp.ToolProvider{toolProvider("p", "ok", "a1", "a2", "stays"), toolProvider("p", "ok", "b1", "b2", "stays")}
		toolMust(0, app.server.RegisterProvider(versions[0]))
		c, turn := toolConnect(t, app.App, era), make(chan int)
		var replacing sync.WaitGroup
		replacing.Go(func() {
			for i := range turn {
				for j := range 5 {
					toolMust(0, app.server.RegisterProvider(versions[(i+j)%2]))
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
	app := toolServe(t, mcp.Options{}, routing.Get("/", toolGives("ok"), toolMark("routed")))
	toolMust(0, app.server.RegisterProvider(toolProvider("p", "old", "mine")))
	toolMust(0, app.server.RegisterProvider(toolProvider("q", "ok", "theirs")))
	for want, p := range map[string]mcp.ToolProvider{
		`duplicate tool: "routed"`:  toolProvider("p", "new", "mine", "routed"),
		`duplicate tool: "theirs"`:  toolProvider("p", "new", "mine", "theirs"),
		`duplicate tool: "mine"`:    toolProvider("p", "new", "mine", "mine"),
		`"" cannot name a tool`:     toolProvider("p", "new", "mine", ""),
		"provider needs a Name":     toolProvider("", "new", "other"),
		"not made by its New":       {Name: "p", Tools: []mcp.CustomTool{{}}},
		"field ID has a path tag":   {Name: "p", Tools: []mcp.CustomTool{mcp.NewTool(toolMark("mine"), toolEcho[pathed])}},
		"tool mine: the handler is": {Name: "p", Tools: []mcp.CustomTool{mcp.NewTool[int, int](toolMark("mine"), nil)}},
	} {
		toolHolds(t, fmt.Sprint(app.server.RegisterProvider(p)), "tool_provider_test.go:", want)
	}
	toolEras(t, app.App, func(_ *testing.T, c toolClient) {
		c.lists("mine routed theirs")
		c.gives("mine", "", "old")
	})
}

func TestToolProvidersCanChangeDuringBoot(t *testing.T) {
	t.Parallel()
	type service struct{}
	module := toolRoutes{routing.Get("/", toolGives("ok"))}.module()
	module.Providers = []di.Provider{di.Provide(func(server *mcp.Server) (service, error) {
		for _, name := range []string{"kept", "replaced", "dropped", "regretted"} {
			toolMust(0, server.RegisterProvider(toolProvider(name, "old", name)))
		}
		toolEqual(t, server.UnregisterProvider("regretted"), true)
		return service{}, nil
	})}
	server := mcp.Adapter(mcp.Options{Name: "tools"})
	before := kick.Hooks{BeforeStart: func(*kick.Host) error {
		toolEqual(t, server.UnregisterProvider("dropped"), true)
		return server.RegisterProvider(toolProvider("replaced", "new", "replaced"))
	}}
	toolEras(t, kicktest.New(t, []kick.Module{module}, before, server), func(_ *testing.T, c toolClient) {
		c.lists("kept replaced")
		c.gives("replaced", "", "new")
	})
}
