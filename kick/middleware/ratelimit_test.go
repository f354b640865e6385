package middleware_test

import (
	"context"
	"errors"
	"fmt"
	"strconv"
	"testing"
	"testing/synctest"
	"time"

	sdk "github.com/modelcontextprotocol/go-sdk/mcp"

	"github.com/kickgo/kickgo/internal/expect"
	"github.com/kickgo/kickgo/internal/testapp"
	"github.com/kickgo/kickgo/kick"
	"github.com/kickgo/kickgo/kick/auth"
	"github.com/kickgo/kickgo/kick/di"
	"github.com/kickgo/kickgo/kick/kicktest"
	"github.com/kickgo/kickgo/kick/mcp"
	"github.com/kickgo/kickgo/kick/middleware"
	"github.com/kickgo/kickgo/kick/routing"
)

func perMinute(n int) middleware.Rate { return middleware.Rate{Requests: n, Per: time.Minute} }

func TestALimitSaysWhatIsLeftAndWhenToRetry(t *testing.T) {
	t.Parallel()
	synctest.Test(t, func(t *testing.T) {
		app := start(t, middleware.Options{RateLimit: middleware.Limits{PerAddress: perMinute(2)}}, routing.Get("/a", ok),
			routing.Get("/free", ok, middleware.RateLimit.Off()), routing.Get("/own", ok, middleware.RateLimit.Set(middleware.Limits{PerAddress: perMinute(1)})))
		first := app.Do("GET", "/a", nil)
		equal(t, "policy", first.Header.Get("RateLimit-Policy"), `"address";q=2;w=60`)
		equal(t, "state", first.Header.Get("RateLimit"), `"address";r=1;t=60`)
		app.Do("GET", "/missing", nil).Problem(404)
		time.Sleep(20 * time.Second)
		third := app.Do("GET", "/a", nil)
		equal(t, "code", third.Problem(429).Code, "rate_limited")
		equal(t, "wait", third.Header.Get("Retry-After"), "40")
		app.Get[string]("/free")
		app.Get[string]("/own")
		app.Do("GET", "/own", nil).Problem(429)
		time.Sleep(40 * time.Second)
		app.Get[string]("/a")
	})
}

func TestAddressesAreBucketsAndIPv6IsGrouped(t *testing.T) {
	t.Parallel()
	app := start(t, middleware.Options{RateLimit: middleware.Limits{PerAddress: perMinute(1)}}, routing.Get("/a", ok))
	for _, step := range []struct {
		addr   string
		status int
	}{
		{"192.0.2.1:1", 200}, {"192.0.2.2:1", 200}, {"[::ffff:192.0.2.1]:2", 429},
		{"[2001:db8::1]:1", 200}, {"[2001:db8::ffff:2]:1", 429}, {"[2001:db8:0:1::1]:1", 200},
	} {
		equal(t, step.addr, from(app, step.addr, "/a").Code, step.status)
	}
}

func guarded(t *testing.T, limits middleware.Limits) *kicktest.App {
	t.Helper()
	server := mcp.Adapter(mcp.Options{Name: "test", Path: "/mcp", Auth: &mcp.Auth{}})
	fetch := func(path string) func(context.Context, routing.None) (int, error) {
		return func(ctx context.Context, _ routing.None) (int, error) {
			return mcp.FetchJSON[int](ctx, "GET", path, nil)
		}
	}
	one := func(context.Context, routing.None) (int, error) { return 1, nil }
	prompt := func(context.Context, routing.None) ([]mcp.Message, error) {
		return []mcp.Message{{Role: mcp.User, Content: mcp.Text("hi")}}, nil
	}
	if err := errors.Join(
		server.RegisterProvider(mcp.ToolProvider{Name: "p", Tools: []mcp.CustomTool{mcp.NewTool(tool("custom"), fetch("/a")), mcp.NewTool(tool("sneak"), fetch("/strict"))}}),
		server.RegisterResourceProvider(mcp.ResourceProvider{Name: "p", Resources: []mcp.CustomResource{mcp.NewResource(mcp.Resource{URI: "test://r", Name: "r"}, ok)}}),
		server.RegisterPromptProvider(mcp.PromptProvider{Name: "p", Prompts: []mcp.CustomPrompt{mcp.NewPrompt(mcp.Prompt{Name: "hi"}, prompt)}}),
	); err != nil {
		t.Fatal(err)
	}
	all := append(testapp.Modules(routing.Get("/a", one, tool("a")), routing.Get("/strict", one, middleware.RateLimit.Set(middleware.Limits{PerCaller: perMinute(1)}))), kick.Module{
		Providers: []di.Provider{di.Value(auth.Tokens(map[string]auth.Principal{"ada-token": {Subject: "ada"}, "bob-token": {Subject: "bob"}}))},
		Global:    []routing.Option{auth.Guard()},
	})
	return kicktest.New(t, all, server, middleware.Adapter(middleware.Options{RateLimit: limits}))
}

func TestEverySortOfCallIsCountedOnce(t *testing.T) {
	t.Parallel()
	kicktest.EachEra(t, func(t *testing.T, era kicktest.Era) {
		for _, limits := range []middleware.Limits{{PerAddress: perMinute(5)}, {PerCaller: perMinute(5)}} {
			app := guarded(t, limits)
			ada, hi := app.As("ada-token").MCP(era), &sdk.GetPromptParams{Name: "hi"}
			ada.ToolNames()
			equal(t, "a route", ada.Do("a", nil).IsError, false)
			equal(t, "a custom tool that fetches", ada.Do("custom", nil).IsError, false)
			ada.Read("test://r")
			if _, err := ada.SDK.GetPrompt(t.Context(), hi); err != nil {
				t.Fatal(err)
			}
			app.As("ada-token").Get[int]("/a")

			expect.Contains(t, ada.Do("a", nil).Text, "rate_limited", "try again in")
			expect.Contains(t, ada.Do("custom", nil).Text, "rate_limited")
			if _, err := ada.SDK.GetPrompt(t.Context(), hi); err == nil {
				t.Error("the prompt was not limited")
			}
			equal(t, "another caller is limited", app.As("bob-token").MCP(era).Do("a", nil).IsError, limits.PerAddress.Requests > 0)
		}
	})
}

func TestFetchDoesNotEscapeARoutesOwnLimit(t *testing.T) {
	t.Parallel()
	ada := guarded(t, middleware.Limits{PerCaller: perMinute(100)}).As("ada-token").MCP(kicktest.Modern)
	equal(t, "first", ada.Do("sneak", nil).IsError, false)
	expect.Contains(t, ada.Do("sneak", nil).Text, "rate_limited")
}

func TestWrongCredentialsAreLimitedByAddress(t *testing.T) {
	t.Parallel()
	app := guarded(t, middleware.Limits{PerAddress: perMinute(2)}).As("wrong")
	for _, status := range []int{401, 401, 429} {
		equal(t, "route", app.Do("GET", "/a", nil).Status, status)
		equal(t, "endpoint", app.Do("POST", "/mcp", "{}").Status, status)
	}
}

func TestTheMemoryStoreForgetsTheKeyThatWasUsedLongestAgo(t *testing.T) {
	t.Parallel()
	store := middleware.MemoryStore(3)
	add := func(key string) int {
		count, _, _ := store.Add(t.Context(), key, time.Hour)
		return count
	}
	for i := range 100 {
		add("busy")
		add(strconv.Itoa(i))
	}
	equal(t, "busy", add("busy"), 101)
	equal(t, "recent", add("98"), 2)
	equal(t, "old", add("97"), 1)
}

type brokenStore struct{}

func (brokenStore) Add(context.Context, string, time.Duration) (int, time.Duration, error) {
	return 0, 0, errors.New("down")
}

func TestAStoreThatFailsRefusesTheRequest(t *testing.T) {
	t.Parallel()
	start(t, middleware.Options{Store: brokenStore{}, RateLimit: middleware.Limits{PerCaller: perMinute(1)}}, routing.Get("/a", ok)).Do("GET", "/a", nil).Problem(503)
}

func TestWrongCredentialsStayLimitedWhileTheStoreFails(t *testing.T) {
	t.Parallel()
	verifier := auth.Tokens(map[string]auth.Principal{"ada-token": {Subject: "ada"}})
	app := kicktest.New(t, testapp.Modules(routing.Get("/a", ok, tool("a"))), mcp.Adapter(mcp.Options{Name: "test", Path: "/mcp", Auth: &mcp.Auth{Verifier: verifier}}),
		middleware.Adapter(middleware.Options{Store: brokenStore{}, RateLimit: middleware.Limits{PerAddress: perMinute(2)}}))
	expect.Contains(t, app.As("ada-token").MCP(kicktest.Modern).Do("a", nil).Text, "rate_limit_unavailable")
	for _, status := range []int{401, 401, 429} {
		equal(t, "status", app.As("wrong").Do("POST", "/mcp", "{}").Status, status)
	}
}

func TestListsAndSearchesHaveCountsOfTheirOwn(t *testing.T) {
	t.Parallel()
	kicktest.EachEra(t, func(t *testing.T, era kicktest.Era) {
		for _, limits := range []middleware.Limits{{PerAddress: perMinute(3)}, {PerCaller: perMinute(3)}} {
			verifier := auth.Tokens(map[string]auth.Principal{"ada-token": {Subject: "ada"}, "bob-token": {Subject: "bob"}})
			app := kicktest.New(t, testapp.Modules(routing.Get("/a", ok, tool("a"))), middleware.Adapter(middleware.Options{RateLimit: limits}),
				mcp.Adapter(mcp.Options{Name: "test", Auth: &mcp.Auth{Verifier: verifier}, Search: mcp.NewSearch()}))
			ada, query := app.As("ada-token").MCP(era), map[string]any{"query": "tool"}
			ada.ToolNames()
			equal(t, "a search", ada.Do("search_tools", query).IsError, false)
			for range 3 {
				equal(t, "a call", ada.Do("call_read_tool", map[string]any{"name": "a"}).IsError, false)
			}
			equal(t, "a description", ada.Do("describe_tool", map[string]any{"name": "a"}).IsError, false)

			expect.Contains(t, ada.Do("search_tools", query).Text, "rate_limited", "try again in")
			_, err := ada.SDK.ListPrompts(t.Context(), nil)
			expect.Contains(t, fmt.Sprint(err), "try again in")
			equal(t, "another caller is limited", app.As("bob-token").MCP(era).Do("search_tools", query).IsError, limits.PerAddress.Requests > 0)
		}
	})
}
