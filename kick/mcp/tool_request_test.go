package mcp_test

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"net/http"
	"net/http/httptest"
	"strings"
	"sync"
	"testing"
	"testing/synctest"
	"time"

	"github.com/labstack/echo/v4"

	"github.com/kickgo/kickgo/internal/expect"
	"github.com/kickgo/kickgo/kick"
	"github.com/kickgo/kickgo/kick/auth"
	"github.com/kickgo/kickgo/kick/kicktest"
	"github.com/kickgo/kickgo/kick/mcp"
	"github.com/kickgo/kickgo/kick/routing"
)

func TestToolCallsCarryOnlyTheForwardedHeaders(t *testing.T) {
	t.Parallel()
	route := routing.Get("/", func(ctx context.Context, _ routing.None) (http.Header, error) {
		return routing.Request(ctx).Header, nil
	}, toolNamed("headers"))
	for want, forward := range map[string][]string{
		`{"Authorization":["a"],"Cookie":["a"],"Traceparent":["a"],"Tracestate":["a"],"X-Request-Id":["a"]}`: nil,
		`{"X-Tenant":["a"]}`: {"x-tenant"},
		`{}`:                 {},
	} {
		t.Run(fmt.Sprint(forward), func(t *testing.T) {
			t.Parallel()
			app := serveTools(t, mcp.Options{ForwardHeaders: forward}, route).App
			for _, name := range []string{"Authorization", "Cookie", "Traceparent", "Tracestate", "X-Request-Id", "X-Tenant", "Accept-Encoding"} {
				app = app.WithHeader(name, "a")
			}
			eachEraClient(t, app, func(_ *testing.T, c toolClient) { c.gives("headers", "", want) })
		})
	}
}

func whereFrom(ctx context.Context, _ routing.None) (string, error) {
	r, client := routing.Request(ctx), routing.ClientOf(ctx)
	return fmt.Sprintf("%s %s %s %t", r.Host, client.Origin(), client.Addr, r.TLS != nil), nil
}

func TestToolCallsHaveTheCallersHostAndAddress(t *testing.T) {
	t.Parallel()
	server := mcp.Adapter(mcp.Options{Name: "tools", TrustProxy: true})
	expect.Must(0, server.RegisterProvider(mcp.ToolProvider{Name: "p", Tools: []mcp.CustomTool{
		mcp.NewTool(toolNamed("fetched"), func(ctx context.Context, _ routing.None) (routing.File, error) {
			res, err := mcp.Fetch(expect.Must(http.NewRequestWithContext(ctx, http.MethodGet, "/api/v1/where", nil))) //nolint:bodyclose // a File closes its content
			if err != nil {
				return routing.File{}, err
			}
			return routing.File{Content: res.Body, ContentType: res.Header.Get("Content-Type")}, nil
		}),
	}}))
	app := kicktest.New(t, []kick.Module{table{routing.Get("/where", whereFrom, toolNamed("where"))}.Module()}, server)
	t.Run("directly", func(t *testing.T) {
		eachEraClient(t, app.WithHost("Acme.test:8080"), func(_ *testing.T, c toolClient) {
			c.gives("where", "", "acme.test:8080 http://acme.test:8080 127.0.0.1 false")
		})
	})
	proxied := app.WithHeader("X-Forwarded-For", "192.0.2.7").WithHeader("X-Forwarded-Host", "b.test").WithHeader("X-Forwarded-Proto", "https")
	eachEraClient(t, proxied, func(t *testing.T, c toolClient) {
		c.gives("where", "", "b.test https://b.test 192.0.2.7 true")
		_, text := c.call("fetched", "")
		expect.Contains(t, text, "b.test https://b.test 192.0.2.7")
	})
}

func TestToolCallsRunTheWholeChainAndKnowTheirCall(t *testing.T) {
	t.Parallel()
	who := func(ctx context.Context, _ routing.None) (string, error) {
		text := routing.Header(ctx).Get("X-Seen") + " " + auth.Caller.Get(ctx).Subject
		if call, ok := mcp.CallFrom(ctx); ok {
			text += fmt.Sprintf(" %s %s %s %s", call.Tool, call.Principal.Subject, call.Resource, call.Headers.Get("X-Mine"))
		}
		return text, nil
	}
	seen := func(next echo.HandlerFunc) echo.HandlerFunc {
		return func(c echo.Context) error {
			c.Response().Header().Set("X-Seen", c.Path())
			return next(c)
		}
	}
	app := kicktest.NewWith(t, kick.Config{Middleware: []echo.MiddlewareFunc{seen}},
		[]kick.Module{writersGuard, table{routing.Get("/who", who, toolNamed("who"))}.Module()},
		mcp.Adapter(mcp.Options{Name: "tools", Auth: &mcp.Auth{}})).As("ada").WithHeader("X-Mine", "m")
	expect.Equal(t, app.WithHeader("Mcp-Name", "who").Get[string]("/api/v1/who"), "/api/v1/who ada")
	eachEraClient(t, app, func(_ *testing.T, c toolClient) {
		c.gives("who", "", "/api/v1/who ada who ada http://localhost/_mcp/messages m")
	})
}

// withTransaction sends the outcome of each request to outcomes.
func withTransaction(outcomes chan<- error) routing.Option {
	return routing.Contribute(routing.NewKey[int]("tx"), gives(1)).Finish(func(_ context.Context, _ int, outcome error) error {
		outcomes <- outcome
		return nil
	})
}

func TestToolTimeoutAnswersOnTimeAndFailsTheRequest(t *testing.T) {
	t.Parallel()
	kicktest.EachEra(t, func(t *testing.T, era kicktest.Era) {
		synctest.Test(t, func(t *testing.T) {
			outcomes, release := make(chan error, 1), make(chan struct{})
			heeds := func(ctx context.Context, _ routing.None) (int, error) {
				<-ctx.Done()
				return 0, ctx.Err()
			}
			app := bootTools(t, namedByPath(mcp.Options{ToolTimeout: time.Minute}), table{
				routing.Get("/quick", gives("ok")), routing.Get("/heeds", heeds),
				routing.Post("/ignores", func(context.Context, routing.None) (int, error) {
					<-release
					return 1, nil
				}),
			}.Module(withTransaction(outcomes)))
			expect.Must(0, app.server.RegisterProvider(mcp.ToolProvider{Name: "p", Tools: []mcp.CustomTool{mcp.NewTool(toolNamed("custom"), heeds)}}))
			c := connectTools(t, app.App, era)

			c.gives("quick", "", "ok")
			expect.Equal(t, <-outcomes, nil)
			expect.Lacks(t, c.fails("heeds", "", `"code":"timeout"`, "1m0s"), "may have completed")
			expect.Equal(t, errors.Is(<-outcomes, context.DeadlineExceeded), true)
			c.fails("custom", "", `"code":"timeout"`)
			c.fails("ignores", "", `"code":"timeout"`, "may have completed")
			close(release)
			expect.Equal(t, errors.Is(<-outcomes, context.DeadlineExceeded), true)
		})
	})
}

func TestToolCancellationReachesTheRoute(t *testing.T) {
	t.Parallel()
	for _, timeout := range []time.Duration{0, time.Hour} {
		t.Run(timeout.String(), func(t *testing.T) {
			t.Parallel()
			kicktest.EachEra(t, func(t *testing.T, era kicktest.Era) {
				ctx, cancel := context.WithCancel(t.Context())
				defer cancel()
				outcomes := make(chan error, 1)
				c := connectTools(t, serveTools(t, namedByPath(mcp.Options{ToolTimeout: timeout}), routing.Get("/ok", gives("ok")),
					routing.Post("/wait", func(ctx context.Context, _ routing.None) (int, error) {
						cancel()
						<-ctx.Done()
						return 1, nil
					}, withTransaction(outcomes))).App, era)
				_, err := c.try(ctx, "wait", "")
				expect.Equal(t, errors.Is(err, context.Canceled), true)
				expect.Equal(t, errors.Is(<-outcomes, context.Canceled), true)
				c.gives("ok", "", "ok")
			})
		})
	}
}

func TestToolMessagesCanBeAsPeopleTypeThem(t *testing.T) {
	t.Parallel()
	app := bootTools(t, mcp.Options{Stateless: true, Auth: &mcp.Auth{}}, writersGuard, table{routing.Post("/", echoInput[searchInput], toolNamed("search"))}.Module())
	const message = `{"jsonrpc":"2.0","id":1,"method":"tools/call","params":{"name":"search","arguments":{"limit":5,"code":"a"}}}`
	post := func(contentType, authorization, body string) string {
		w, r := httptest.NewRecorder(), httptest.NewRequestWithContext(t.Context(), http.MethodPost, app.server.Path(), strings.NewReader(body))
		r.Header = http.Header{"Content-Type": {contentType}, "Authorization": {authorization}, "Accept": {"application/json, text/event-stream"}}
		app.ServeHTTP(w, r)
		return w.Body.String()
	}
	const want = `"structuredContent":{"limit":5,"code":"a","open":true}`
	expect.Contains(t, post("application/json", "Bearer ada", message), want)
	expect.Contains(t, post("Application/JSON; charset=UTF-8", "bearer ada", message), want)
	expect.Contains(t, post("application/json", "Bearer ada", "\xef\xbb\xbf"+strings.ReplaceAll(message, ",", ",\r\n")+"\r\n"), want)
	expect.Contains(t, post("application/x-www-form-urlencoded", "Bearer ada", message), "Content-Type", "application/json")
}

// A keptBytes keeps the bytes that it is given, as the rules of encoding/json forbid.
type keptBytes struct{ data []byte }

func (k *keptBytes) UnmarshalJSON(data []byte) error {
	k.data = data
	return nil
}

type hoard struct {
	Path   string          `path:"path"`
	Query  string          `query:"query"`
	Header string          `header:"X-Key" tool:"header"`
	Text   string          `json:"text"`
	Kept   keptBytes       `json:"kept"`
	Raw    json.RawMessage `json:"raw"`
	Any    any             `json:"any"`
	Stall  bool            `json:"stall"`
}

func TestToolInputOutlivesItsRequest(t *testing.T) {
	t.Parallel()
	kicktest.EachEra(t, func(t *testing.T, era kicktest.Era) {
		synctest.Test(t, func(t *testing.T) {
			const calls, arguments = 40, `{"path":"#","query":"#","header":"#","text":"#","kept":"#","raw":"#","any":["#"],"stall":%t}`
			var readers sync.WaitGroup
			late := make(chan struct{})
			handler := func(ctx context.Context, in hoard) (string, error) {
				word, body := strings.Clone(in.Text), expect.Must(routing.Body(ctx))
				readers.Go(func() {
					<-late
					call, _ := mcp.CallFrom(ctx)
					mcp.Progress(ctx, 1, 1, "late")
					got := fmt.Sprintf("%s %s %s %s %s %s %s %s %s %s", in.Path, in.Query, in.Header, in.Text, in.Kept.data, in.Raw, in.Any,
						routing.Request(ctx).URL, call.Tool, body[:strings.LastIndexByte(string(body), ',')])
					expect.Equal(t, got, strings.ReplaceAll(`# # # # "#" "#" [#] /#?query=# hoard {"text":"#","kept":"#","raw":"#","any":["#"]`, "#", word))
				})
				if in.Stall {
					<-late
					routing.Header(ctx).Set("X-Late", word)
				}
				return word, nil
			}
			c := connectTools(t, serveTools(t, mcp.Options{ToolTimeout: time.Second}, routing.Post("/:path", handler, toolNamed("hoard"))).App, era)
			for i := range 2 * calls {
				if i == calls { // from here on, the late answers are written among those of live calls
					close(late)
				}
				word, stall := fmt.Sprintf("w%03d", i), i < calls && i%2 == 0
				if sent := fmt.Sprintf(strings.ReplaceAll(arguments, "#", word), stall); stall {
					c.fails("hoard", sent, `"code":"timeout"`)
				} else {
					c.gives("hoard", sent, word)
				}
			}
			readers.Wait()
		})
	})
}
