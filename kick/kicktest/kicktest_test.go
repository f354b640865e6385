package kicktest_test

import (
	"context"
	"errors"
	"fmt"
	"net/http"
	"strings"
	"testing"
	"testing/synctest"
	"time"

	"github.com/labstack/echo/v4"
	sdk "github.com/modelcontextprotocol/go-sdk/mcp"

	"github.com/kickgo/kickgo/internal/expect"
	"github.com/kickgo/kickgo/internal/testapp"
	"github.com/kickgo/kickgo/kick"
	"github.com/kickgo/kickgo/kick/kicktest"
	"github.com/kickgo/kickgo/kick/mcp"
	"github.com/kickgo/kickgo/kick/routing"
)

func serve(t testing.TB, r ...routing.Route) *kicktest.App {
	module := testapp.Routes(r).Module()
	return kicktest.NewWith(t, kick.Config{Prefix: kick.NoPrefix, Version: kick.NoVersion}, []kick.Module{module}, mcp.Adapter(mcp.Options{Name: "test"}))
}

func gives[T any](out T) func(context.Context, routing.None) (T, error) {
	return func(context.Context, routing.None) (T, error) { return out, nil }
}

func show(ctx context.Context, _ routing.None) (string, error) {
	r := routing.Request(ctx)
	body, err := routing.Body(ctx)
	return strings.Join(strings.Fields(fmt.Sprintln(r.Method, r.Host, r.Header.Get("Authorization"), r.Header.Get("Content-Type"), string(body))), " "), err
}

func TestCallersSendWhatTheyAreGivenAndStayApart(t *testing.T) {
	t.Parallel()
	app := serve(t, routing.Get("/", show), routing.Post("/", show), routing.Put("/", show), routing.Patch("/", show),
		routing.Delete("/", gives(routing.None{}), routing.Status(http.StatusAccepted)), routing.Get("/moved", gives(routing.Redirect{URL: "/"})))
	ada := app.As("ada").WithHost("a.test")
	expect.Equal(t, ada.Post[string]("/", []int{1}), "POST a.test Bearer ada application/json [1]")
	expect.Equal(t, ada.As("bob").Put[string]("/", `{bad`), "PUT a.test Bearer bob application/json {bad")
	expect.Equal(t, ada.WithHeader("Content-Type", "text/csv").Patch[string]("/", []byte("a,b")), "PATCH a.test Bearer ada text/csv a,b")
	expect.Equal(t, ada.Get[string]("/"), "GET a.test Bearer ada")
	expect.Equal(t, app.Get[string]("/"), "GET localhost")
	expect.Equal(t, app.Do(http.MethodGet, "/moved", nil).Header.Get("Location"), "/")
	app.Delete("/")
}

func TestSessionsSpeakTheirEraAsTheirCaller(t *testing.T) {
	t.Parallel()
	app := serve(t, routing.Get("/", show, mcp.Tool{Name: "show", Description: "Shows."}, mcp.Resource{URI: "test://show", Name: "show"}),
		routing.Get("/blocks", gives([]mcp.Content{mcp.Text("a"), mcp.Image("image/png", []byte{1}), mcp.Text("b")}), mcp.Tool{Name: "blocks", Description: "Blocks."}))
	kicktest.EachEra(t, func(t *testing.T, era kicktest.Era) {
		session := app.In(t).As("ada").WithHost("a.test").MCP(era)
		expect.Equal(t, session.SDK.InitializeResult().ProtocolVersion, string(era))
		expect.Equal(t, session.Call[string]("show", nil), "GET a.test Bearer ada")
		expect.Equal(t, session.Read("test://show"), "GET a.test Bearer ada")
		expect.Equal(t, session.Do("blocks", nil), kicktest.Result{Text: "a\nb"})
	})
}

func TestAnsweringAcceptsDeclinesAndCancels(t *testing.T) {
	t.Parallel()
	type answer struct {
		Name string `json:"name"`
	}
	app := serve(t, routing.Post("/", func(ctx context.Context, _ routing.None) (string, error) {
		got, err := mcp.Elicit[answer](ctx, "who", "Who?")
		if declined := errors.Is(err, mcp.ErrDeclined); declined || errors.Is(err, mcp.ErrCancelled) {
			return fmt.Sprint("declined: ", declined), nil
		}
		return got.Name, err
	}, mcp.Tool{Name: "ask", Description: "Asks."}))
	kicktest.EachEra(t, func(t *testing.T, era kicktest.Era) {
		for want, err := range map[string]error{"Who?": nil, "declined: true": mcp.ErrDeclined, "declined: false": mcp.ErrCancelled} {
			session := app.In(t).MCP(era, kicktest.Answering(func(message string) (any, error) { return answer{message}, err }))
			expect.Equal(t, session.Call[string]("ask", nil), want)
		}
	})
}

func TestASessionMissesNoChangeThatFollowsItsSubscription(t *testing.T) {
	t.Parallel()
	kicktest.EachEra(t, func(t *testing.T, era kicktest.Era) {
		synctest.Test(t, func(t *testing.T) {
			slow := func(next echo.HandlerFunc) echo.HandlerFunc {
				return func(c echo.Context) error {
					time.Sleep(time.Second)
					return next(c)
				}
			}
			server, heard := mcp.Adapter(mcp.Options{Name: "test"}), make(chan string, 10)
			hears := func(want string) {
				if synctest.Sleep(time.Minute); len(heard) != 1 {
					t.Fatalf("want one notice of %s, got %d", want, len(heard))
				}
				expect.Equal(t, <-heard, want)
			}
			app := kicktest.NewWith(t, kick.Config{Middleware: []echo.MiddlewareFunc{slow}},
				testapp.Modules(routing.Get("/", gives("text"), mcp.Resource{URI: "test://page"})), server)
			session := app.MCP(era, func(o *sdk.ClientOptions) {
				o.PromptListChangedHandler = func(context.Context, *sdk.PromptListChangedRequest) { heard <- "prompts" }
				o.ResourceUpdatedHandler = func(_ context.Context, r *sdk.ResourceUpdatedNotificationRequest) { heard <- r.Params.URI }
			})
			expect.NoError(t, server.RegisterPromptProvider(mcp.PromptProvider{Name: "new"}))
			hears("prompts")
			for range 2 {
				session.Subscribe("test://page")
				session.Subscribe("test://page")
				server.ResourceUpdatedOn("", "test://page")
				hears("test://page")
				expect.NoError(t, session.SDK.Unsubscribe(t.Context(), &sdk.UnsubscribeParams{URI: "test://page"}))
			}
			synctest.Sleep(time.Minute) // for the requests that are still in slow
		})
	})
}

func TestHelpersEndTheTestAndSayWhy(t *testing.T) {
	t.Parallel()
	app := kicktest.New(t, []kick.Module{Tasks}, mcp.Adapter(mcp.Options{Name: "test", Auth: &mcp.Auth{}}))
	ada := app.As("ada-token")
	for want, test := range map[string]func(testing.TB){
		"stops start-up":               func(t testing.TB) { kicktest.New(t, nil, mcp.Adapter(mcp.Options{})) },
		"has no mcp adapter":           func(t testing.TB) { kicktest.New(t, nil).MCP(kicktest.Modern) },
		"GET /api/v1/tasks: 401":       func(t testing.TB) { app.In(t).Get[Store]("/api/v1/tasks") },
		"DELETE /api/v1/tasks: 405":    func(t testing.TB) { ada.In(t).Delete("/api/v1/tasks") },
		`decoding ["Real"]`:            func(t testing.TB) { ada.In(t).Get[int]("/api/v1/tasks") },
		"want a 404 problem, got 401":  func(t testing.TB) { app.In(t).Do("GET", "/api/v1/tasks", nil).Problem(404) },
		"Unauthorized":                 func(t testing.TB) { app.In(t).MCP(kicktest.Legacy) },
		"asked for protocol 2020-01-0": func(t testing.TB) { ada.In(t).MCP("2020-01-01") },
		"unknown tool":                 func(t testing.TB) { ada.In(t).MCP(kicktest.Modern).Do("other", nil) },
		"create_task failed":           func(t testing.TB) { ada.In(t).MCP(kicktest.Legacy).Call[Task]("create_task", nil) },
		"reading test://none":          func(t testing.TB) { ada.In(t).MCP(kicktest.Modern).Read("test://none") },
		"did not acknowledge":          func(t testing.TB) { ada.In(t).MCP(kicktest.Modern).Subscribe("test://none") },
		"resource not found":           func(t testing.TB) { ada.In(t).MCP(kicktest.Legacy).Subscribe("test://none") },
	} {
		if got := run(func(t testing.TB) { test(t); t.Errorf("went on") }); !strings.Contains(got, want) || strings.Contains(got, "went on") {
			t.Errorf("want a failure with %q, got %q", want, got)
		}
	}
}

func TestTheAppIsShutDownWithItsTest(t *testing.T) {
	t.Parallel()
	stuck := kick.Hooks{Shutdown: func(context.Context) error { return errors.New("stuck") }}
	if got := run(func(t testing.TB) { kicktest.New(t, nil, stuck) }); !strings.Contains(got, "stuck") {
		t.Errorf("the test's failure was %q", got)
	}
}
