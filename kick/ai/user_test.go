package ai_test

import (
	"context"
	"fmt"
	"net/http"
	"strings"
	"sync/atomic"
	"testing"
	"time"

	"github.com/kickgo/kickgo/internal/expect"
	"github.com/kickgo/kickgo/kick/ai"
	"github.com/kickgo/kickgo/kick/ai/aitest"
	"github.com/kickgo/kickgo/kick/auth"
	"github.com/kickgo/kickgo/kick/kicktest"
	"github.com/kickgo/kickgo/kick/mcp"
	"github.com/kickgo/kickgo/kick/middleware"
	"github.com/kickgo/kickgo/kick/routing"
)

func TestOneMarkServesHTTPMCPAndTheAgentBehindOneGuard(t *testing.T) {
	t.Parallel()
	kicktest.EachEra(t, func(t *testing.T, era kicktest.Era) {
		var ran atomic.Int32
		save := func(ctx context.Context, in item) (string, error) {
			ran.Add(1)
			return fmt.Sprint(auth.Caller.Get(ctx).Subject, " saved ", in.Name), nil
		}
		ada := newRig(t, ai.Options{ReuseMCP: true}, routes{
			routing.Put("/items/:id", save, auth.Scopes("write"), mcp.Tool{Name: "save", Description: "Save an item."}),
		}, mcp.Adapter(mcp.Options{Name: "test"}))
		body, arguments := args{"name": "tea"}, args{"id": 1, "name": "tea"}

		expect.DeepEqual(t, ada.Do(http.MethodPut, "/items/1", body).Body, "ada saved tea")
		expect.DeepEqual(t, ada.MCP(era).Do("save", arguments).Text, "ada saved tea")
		expect.DeepEqual(t, ada.call(t, ai.Run{}, "save", arguments).Text, "ada saved tea")

		bob := ada.as("bob")
		overHTTP, overMCP, byAgent := bob.Do(http.MethodPut, "/items/1", body), bob.MCP(era).Do("save", arguments), bob.call(t, ai.Run{}, "save", arguments)
		expect.DeepEqual(t, overHTTP.Problem(http.StatusForbidden).Code, "insufficient_scope")
		expect.DeepEqual(t, []any{overMCP.IsError, overMCP.Text}, []any{true, overHTTP.Body})
		expect.DeepEqual(t, []any{byAgent.IsError, byAgent.Text}, []any{true, overHTTP.Body})
		expect.DeepEqual(t, ran.Load(), 3)
	})
}

func TestACallIsMadeAsTheUserWhoIsVerifiedOnce(t *testing.T) {
	t.Parallel()
	var verified atomic.Int32
	verifier := auth.NewVerifier(func(_ context.Context, token string, _ auth.RequestInfo) (*auth.Principal, error) {
		verified.Add(1)
		return &auth.Principal{Subject: token}, nil
	})
	who := func(ctx context.Context, _ routing.None) (string, error) {
		h := routing.Request(ctx).Header
		_, overMCP := mcp.CallFrom(ctx)
		return fmt.Sprintln(auth.Caller.Get(ctx).Subject, routing.ClientOf(ctx), h.Get("Cookie"), h.Get("X-Other"), overMCP), nil
	}
	r := newRigWith(t, verifier, ai.Options{}, routes{routing.Get("/who", who, tool("who"))})
	r = r.with(r.WithHost("acme.example.com").WithHeader("Cookie", "a=1"))
	direct := r.Do(http.MethodGet, "/who", nil).Body
	expect.Contains(t, direct, "ada", "acme.example.com", "a=1")
	expect.DeepEqual(t, r.with(r.WithHeader("X-Other", "x")).call(t, ai.Run{}, "who", nil).Text, direct)
	expect.DeepEqual(t, verified.Load(), 2)
}

func TestOutsideARequestTheAgentIsNobody(t *testing.T) {
	t.Parallel()
	r := newRig(t, ai.Options{}, routes{routing.Get("/closed", never(t), tool("closed")), routing.Get("/open", ok, auth.Public, tool("open"))})
	asNobody := func(ctx context.Context) {
		r.model.Add(aitest.Together(aitest.Call("closed", nil), aitest.Call("open", nil)), aitest.Echo)
		result, _ := r.agent.Run(ctx, ai.Run{Prompt: "Go."})
		expect.Contains(t, result.Text, `"status":401`, "\nok")
	}
	asNobody(t.Context())
	newRig(t, ai.Options{}, nil).inside("/work", asNobody) // another app's user is nobody here
}

func TestARunCanCallOnlyItsOwnTools(t *testing.T) {
	t.Parallel()
	r := newRig(t, ai.Options{}, routes{routing.Get("/look", ok, tool("look")), routing.Post("/wipe", never(t), tool("wipe")), routing.Post("/plain", never(t))})
	fails(t, r.call(t, ai.Run{Tools: []string{"look", "look"}}, "wipe", nil), "unknown_tool")
	expect.DeepEqual(t, r.shown(), "look")
	if text := r.call(t, ai.Run{Tools: []string{}}, "wip", nil).Text; strings.Contains(text, "wipe") {
		t.Errorf("%s names a tool that the run lacks", text)
	}
	expect.DeepEqual(t, r.shown(), "")
	_, err := r.run(ai.Run{Tools: []string{"lok"}})
	expect.Contains(t, err.Error(), `did you mean "look"`)
}

func TestRateLimitsCountEachCall(t *testing.T) {
	t.Parallel()
	limits := middleware.Limits{PerCaller: middleware.Rate{Requests: 3, Per: time.Hour}}
	r := newRig(t, ai.Options{MaxParallel: 1}, routes{routing.Get("/look", ok, tool("look"))}, middleware.Adapter(middleware.Options{RateLimit: limits}))
	look := aitest.Call("look", nil)
	result, _ := r.run(ai.Run{}, aitest.Together(look, look, look), aitest.Echo)
	expect.Contains(t, result.Text, "ok\nok\n{", `"status":429`)
	r.Do(http.MethodGet, "/look", nil).Problem(http.StatusTooManyRequests)
	expect.DeepEqual(t, r.as("bob").call(t, ai.Run{}, "look", nil).Text, "ok")
}

func TestARouteThatAsksAQuestionFailsClearly(t *testing.T) {
	t.Parallel()
	careless := func(ctx context.Context, _ routing.None) (string, error) {
		expect.DeepEqual(t, mcp.CapabilitiesOf(ctx), mcp.Capabilities{})
		_, _ = mcp.Elicit[struct {
			Sure bool `json:"sure"`
		}](ctx, "sure", "Sure?")
		return "done", nil
	}
	r := newRig(t, ai.Options{}, routes{routing.Post("/ask", careless, tool("ask"))}, mcp.Adapter(mcp.Options{Name: "test"}))
	result := r.call(t, ai.Run{}, "ask", nil)
	fails(t, result, "input_required", "an agent cannot pass on")
	expect.DeepEqual(t, strings.Contains(result.Text, `"state"`), false)
}

func TestARunInAFetchedRequestIsNotThatOfWhoeverFetchedIt(t *testing.T) {
	t.Parallel()
	r := newRig(t, ai.Options{}, routes{routing.Get("/scoped", never(t), auth.Public, tool("scoped"), ai.Tool{Scopes: []string{"write"}})})
	r.model.Add(aitest.Call("scoped", nil), aitest.Echo)
	r.inside("/work", func(ctx context.Context) {
		r.work <- func(ctx context.Context) {
			result, _ := r.agent.Run(ctx, ai.Run{Prompt: "Go."})
			expect.Contains(t, result.Text, "insufficient_scope")
			expect.Contains(t, fmt.Sprint(r.agent.Forget(ctx, "c")), "only a known user")
		}
		asBob, _ := http.NewRequestWithContext(ctx, http.MethodPost, "/open/work", nil)
		asBob.Header.Set("Authorization", "Bearer bob")
		if res, err := r.Fetch(asBob); err == nil {
			_ = res.Body.Close()
		}
	})
}

func TestReusedToolsKeepTheHeadersThatMCPForwards(t *testing.T) {
	t.Parallel()
	tenant := func(ctx context.Context, _ routing.None) (string, error) {
		return "in " + routing.Request(ctx).Header.Get("X-Tenant"), nil
	}
	for want, own := range map[string][]string{"in acme": nil, "in ": {"Authorization"}} {
		r := newRig(t, ai.Options{ReuseMCP: true, ForwardHeaders: own},
			routes{routing.Get("/own", tenant, tool("own")), routing.Get("/reused", tenant, mcp.Tool{Name: "reused", Description: "For a test."})},
			mcp.Adapter(mcp.Options{Name: "test", ForwardHeaders: []string{"Authorization", "x-tenant"}}))
		r = r.with(r.WithHeader("X-Tenant", "acme"))
		expect.DeepEqual(t, []string{r.call(t, ai.Run{}, "reused", nil).Text, r.call(t, ai.Run{}, "own", nil).Text}, []string{want, want})
	}
}
