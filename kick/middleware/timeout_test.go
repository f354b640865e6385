package middleware_test

import (
	"context"
	"errors"
	"io"
	"net/http"
	"net/http/httptest"
	"strings"
	"testing"
	"testing/synctest"
	"time"

	"github.com/labstack/echo/v4"

	"github.com/kickgo/kickgo/internal/expect"
	"github.com/kickgo/kickgo/internal/testapp"
	"github.com/kickgo/kickgo/kick/kicktest"
	"github.com/kickgo/kickgo/kick/mcp"
	"github.com/kickgo/kickgo/kick/middleware"
	"github.com/kickgo/kickgo/kick/routing"
)

// overSockets runs test against app on HTTP/1.1 and on HTTP/2.
func overSockets(t *testing.T, test func(t *testing.T, serve func(http.Handler) *httptest.Server)) {
	t.Helper()
	for _, protocol := range []string{"HTTP/1.1", "HTTP/2"} {
		t.Run(protocol, func(t *testing.T) {
			t.Parallel()
			test(t, func(app http.Handler) *httptest.Server {
				server := httptest.NewUnstartedServer(app)
				server.EnableHTTP2 = protocol == "HTTP/2"
				server.StartTLS()
				server.Client().Timeout = 30 * time.Second
				t.Cleanup(server.Close)
				return server
			})
		})
	}
}

func post(t *testing.T, server *httptest.Server, path string, body io.Reader) (status int, header http.Header, text string) {
	t.Helper()
	res, err := server.Client().Post(server.URL+path, "application/json", body)
	if err != nil {
		t.Fatal(err)
	}
	data, err := io.ReadAll(res.Body)
	equal(t, "error", errors.Join(err, res.Body.Close()), nil)
	return res.StatusCode, res.Header, string(data)
}

// deafUntil returns a handler that ignores its context.
func deafUntil(release chan struct{}) func(context.Context, routing.None) (string, error) {
	return func(ctx context.Context, _ routing.None) (string, error) {
		for routing.Header(ctx).Set("Secret", "early"); ; routing.Header(ctx).Set("Secret", "late") {
			select {
			case <-release:
				return "late", nil
			case <-time.After(time.Millisecond):
			}
		}
	}
}

func TestAHandlerThatIgnoresItsContextDoesNotDelayThe504(t *testing.T) {
	t.Parallel()
	overSockets(t, func(t *testing.T, serve func(http.Handler) *httptest.Server) {
		release, outcomes := make(chan struct{}), make(chan error, 1)
		server := serve(start(t, middleware.Options{Compression: &middleware.Compress{MinSize: 1}}, routing.Post("/ok", ok),
			routing.Post("/deaf", deafUntil(release), transaction(outcomes), middleware.Timeout.Set(time.Millisecond))))
		status, header, text := post(t, server, "/deaf", strings.NewReader("{}"))
		equal(t, "status", status, 504)
		equal(t, "the handler's header", header.Get("Secret"), "")
		expect.Contains(t, text, `"timeout"`, header.Get("X-Request-Id"), "may have completed")
		_, _, text = post(t, server, "/ok", nil)
		equal(t, "the next request", text, "ok")
		close(release)
		equal(t, "finish is told", errors.Is(<-outcomes, context.DeadlineExceeded), true)
	})
}

func TestADeafHandlerDelaysNeitherFetchNorAToolCallAndIsStillDrained(t *testing.T) {
	t.Parallel()
	kicktest.EachEra(t, func(t *testing.T, era kicktest.Era) {
		release, outcomes, server := make(chan struct{}), make(chan error, 3), mcp.Adapter(mcp.Options{Name: "test"})
		_ = server.RegisterProvider(mcp.ToolProvider{Name: "p", Tools: []mcp.CustomTool{mcp.NewTool(tool("custom"), deafUntil(release), transaction(outcomes))}})
		app := kicktest.New(t, testapp.Modules(routing.Post("/a", deafUntil(release), tool("route"), transaction(outcomes))),
			server, middleware.Adapter(middleware.Options{Timeout: time.Millisecond}))
		app.Do("POST", "/a", nil).Problem(504)
		session := app.MCP(era)
		for _, name := range []string{"route", "custom"} {
			expect.Contains(t, session.Do(name, nil).Text, `"timeout"`, "may have completed")
		}
		equal(t, "close", session.SDK.Close(), nil)
		close(release)
		equal(t, "shutdown", app.Shutdown(t.Context()), nil)
		equal(t, "finished by then", len(outcomes), 3)
		for range len(outcomes) {
			equal(t, "finish is told", errors.Is(<-outcomes, context.DeadlineExceeded), true)
		}
	})
}

func TestATimeoutCutsTheReadingOfABodyShort(t *testing.T) {
	t.Parallel()
	overSockets(t, func(t *testing.T, serve func(http.Handler) *httptest.Server) {
		read := make(chan error, 1)
		server := serve(start(t, middleware.Options{Timeout: 10 * time.Millisecond}, routing.Post("/ok", ok, middleware.Timeout.Off()),
			routing.Post("/typed", func(context.Context, struct {
				Name string `json:"name"`
			}) (string, error) {
				return "ok", nil
			}),
			routing.Handle("POST", "/raw", func(c echo.Context) error {
				_, err := io.ReadAll(c.Request().Body)
				read <- err
				return err
			})))
		for _, path := range []string{"/typed", "/raw"} {
			stalled, sender := io.Pipe()
			status, _, text := post(t, server, path, struct {
				io.Reader
				io.Closer
			}{io.MultiReader(strings.NewReader("{"), stalled), stalled})
			if path == "/raw" && <-read == nil || status != http.StatusGatewayTimeout && status != http.StatusRequestTimeout {
				t.Errorf("%s: %d %s", path, status, text)
			}
			equal(t, "close", sender.Close(), nil)
			_, _, text = post(t, server, "/ok", nil)
			equal(t, "the next request", text, "ok")
		}
	})
}

// The deadline that cuts a body short also ends the context of its HTTP/1.1 connection.
func TestTheRequestAfterA504HasALiveContext(t *testing.T) {
	t.Parallel()
	overSockets(t, func(t *testing.T, serve func(http.Handler) *httptest.Server) {
		release := make(chan struct{})
		defer close(release)
		server := serve(start(t, middleware.Options{},
			routing.Post("/live", func(ctx context.Context, _ routing.None) (string, error) { return "live", ctx.Err() }),
			routing.Handle("POST", "/deaf", func(c echo.Context) error {
				_, err := io.ReadAll(c.Request().Body)
				<-release
				return err
			}, middleware.Timeout.Set(20*time.Millisecond))))
		status, _, _ := post(t, server, "/deaf", strings.NewReader("{}"))
		equal(t, "status", status, 504)
		_, _, text := post(t, server, "/live", nil)
		equal(t, "the next request", text, "live")
	})
}

func TestATimedRouteKeepsItsHeadersAndTrailers(t *testing.T) {
	t.Parallel()
	overSockets(t, func(t *testing.T, serve func(http.Handler) *httptest.Server) {
		server := serve(start(t, middleware.Options{Timeout: time.Hour},
			routing.Handle("POST", "/silent", func(c echo.Context) error {
				c.Response().Header().Set("Mark", "set")
				return http.NewResponseController(c.Response()).SetWriteDeadline(time.Time{})
			}),
			routing.Handle("GET", "/trailer", func(c echo.Context) error {
				c.Response().Header().Set("Trailer", "Sum")
				defer c.Response().Header().Set("Sum", "7")
				return c.String(http.StatusOK, "body")
			})))
		status, header, _ := post(t, server, "/silent", nil)
		equal(t, "status", status, 200)
		equal(t, "header", header.Get("Mark"), "set")
		res, err := server.Client().Get(server.URL + "/trailer")
		if err != nil {
			t.Fatal(err)
		}
		_, err = io.ReadAll(res.Body)
		equal(t, "error", errors.Join(err, res.Body.Close()), nil)
		equal(t, "trailer", res.Trailer.Get("Sum"), "7")
	})
}

func TestAResponseThatReplacesAnotherKeepsTheRateHeaders(t *testing.T) {
	t.Parallel()
	synctest.Test(t, func(t *testing.T) {
		release := make(chan struct{})
		defer close(release)
		failedCommit := routing.Contribute(tx, func(context.Context, routing.None) (string, error) { return "", nil }).
			Finish(func(context.Context, string, error) error { return errors.New("no commit") })
		app := start(t, middleware.Options{Timeout: time.Second, RateLimit: middleware.Limits{PerAddress: perMinute(9), PerCaller: perMinute(9)}},
			routing.Post("/waits", waits), routing.Post("/deaf", deafUntil(release)), routing.Post("/commit", ok, failedCommit))
		for path, status := range map[string]int{"/waits": 504, "/deaf": 504, "/commit": 500} {
			res := app.Do("POST", path, nil)
			res.Problem(status)
			equal(t, path, strings.Join(res.Header.Values("RateLimit-Policy"), ", "), `"address";q=9;w=60, "caller";q=9;w=60`)
			equal(t, path, len(res.Header.Values("RateLimit")), 2)
		}
	})
}

func waits(ctx context.Context, _ routing.None) (string, error) {
	child, cancel := context.WithCancel(ctx)
	defer cancel()
	<-child.Done()
	return "", child.Err()
}

func TestATimeoutIsAProblemAndFinishIsTold(t *testing.T) {
	t.Parallel()
	synctest.Test(t, func(t *testing.T) {
		outcomes := make(chan error, 1)
		deaf := func(ctx context.Context, _ routing.None) (string, error) {
			routing.SetCookie(ctx, &http.Cookie{Name: "a", Value: "b", Secure: true, HttpOnly: true, SameSite: http.SameSiteLaxMode})
			time.Sleep(time.Minute)
			return "late", nil
		}
		slowCommit := routing.Contribute(tx, func(context.Context, routing.None) (string, error) { return "", nil }).
			Finish(func(context.Context, string, error) error { time.Sleep(time.Minute); return nil })
		app := start(t, middleware.Options{Timeout: time.Second},
			routing.Post("/waits", waits, transaction(outcomes)), routing.Post("/deaf", deaf, transaction(outcomes)), routing.Post("/bare", deaf),
			routing.Post("/longer", deaf, middleware.Timeout.Set(time.Hour)), routing.Post("/commit", ok, slowCommit))
		for _, path := range []string{"/waits", "/deaf", "/bare"} {
			res := app.Do("POST", path, nil)
			equal(t, path, res.Problem(504).Code, "timeout")
			equal(t, "cookie", res.Header.Get("Set-Cookie"), "")
			if path != "/bare" {
				equal(t, "finish is told", errors.Is(<-outcomes, context.DeadlineExceeded), true)
			}
		}
		app.Post[string]("/longer", nil)
		app.Post[string]("/commit", nil)
	})
}

func TestATimeoutCoversToolCalls(t *testing.T) {
	t.Parallel()
	kicktest.EachEra(t, func(t *testing.T, era kicktest.Era) {
		outcomes, server := make(chan error, 1), mcp.Adapter(mcp.Options{Name: "test"})
		_ = server.RegisterProvider(mcp.ToolProvider{Name: "p", Tools: []mcp.CustomTool{mcp.NewTool(tool("custom"), waits, transaction(outcomes))}})
		session := kicktest.New(t, testapp.Modules(routing.Post("/a", waits, tool("route"), transaction(outcomes))),
			server, middleware.Adapter(middleware.Options{Timeout: time.Millisecond})).MCP(era)
		for _, name := range []string{"route", "custom"} {
			expect.Contains(t, session.Do(name, nil).Text, `"timeout"`, "may have completed")
			equal(t, "finish is told", errors.Is(<-outcomes, context.DeadlineExceeded), true)
		}
	})
}
