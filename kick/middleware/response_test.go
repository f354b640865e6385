package middleware_test

import (
	"compress/gzip"
	"context"
	"errors"
	"io"
	"net/http"
	"net/http/httptest"
	"strings"
	"testing"
	"testing/synctest"
	"time"

	"github.com/coder/websocket"
	"github.com/labstack/echo/v4"

	"github.com/kickgo/kickgo/internal/expect"
	"github.com/kickgo/kickgo/internal/testapp"
	"github.com/kickgo/kickgo/kick"
	"github.com/kickgo/kickgo/kick/kicktest"
	"github.com/kickgo/kickgo/kick/middleware"
	"github.com/kickgo/kickgo/kick/problem"
	"github.com/kickgo/kickgo/kick/routing"
)

var long = strings.Repeat("0123456789", 500)

func TestCompressionLeavesSmallAnswersAndRangesAlone(t *testing.T) {
	t.Parallel()
	text := func(context.Context, routing.None) (string, error) { return long, nil }
	plain := start(t, middleware.Options{Compression: &middleware.Compress{}},
		routing.Get("/long", text, tool("long")), routing.Get("/short", ok), routing.Get("/off", text, middleware.Compression.Off()),
		routing.Get("/error", func(context.Context, routing.None) (string, error) { return "", problem.New(409, "%s", long) }),
		routing.Get("/file", func(context.Context, routing.None) (routing.File, error) {
			return routing.File{Content: strings.NewReader(long), ContentType: "text/plain"}, nil
		}))
	app := plain.WithHeader("Accept-Encoding", "gzip")
	for path, status := range map[string]int{"/long": 200, "/error": 409, "/file": 200} {
		res := app.Do("GET", path, nil)
		equal(t, path, res.Status, status)
		equal(t, path, res.Header.Get("Content-Encoding"), "gzip")
		r, err := gzip.NewReader(strings.NewReader(res.Body))
		if err != nil {
			t.Fatal(err)
		}
		data, err := io.ReadAll(r)
		equal(t, "error", err, nil)
		expect.Contains(t, string(data), long)
	}
	equal(t, "short", app.Get[string]("/short"), "ok")
	equal(t, "off", app.Get[string]("/off"), long)
	equal(t, "range", app.WithHeader("Range", "bytes=10-2009").Get[string]("/file"), long[10:2010])
	equal(t, "Vary", plain.Do("GET", "/long", nil).Header.Get("Vary"), "Accept-Encoding")
	kicktest.EachEra(t, func(t *testing.T, era kicktest.Era) {
		equal(t, "tool", plain.In(t).MCP(era).Call[string]("long", nil), long)
	})
}

func TestStreamsAreNeitherHeldBackNorCut(t *testing.T) {
	t.Parallel()
	synctest.Test(t, func(t *testing.T) {
		tick := func(ctx context.Context, w io.Writer) error {
			time.Sleep(time.Hour)
			_, err := io.WriteString(w, "tick")
			return errors.Join(err, ctx.Err())
		}
		app := start(t, middleware.Options{Compression: &middleware.Compress{}, Timeout: time.Second},
			routing.Get("/typed", func(context.Context, routing.None) (routing.Stream, error) { return routing.Stream{Write: tick}, nil }),
			routing.Handle("GET", "/raw", func(c echo.Context) error {
				c.Response().Header().Set("Content-Type", "text/event-stream")
				c.Response().Flush()
				return tick(c.Request().Context(), c.Response())
			}))
		for _, path := range []string{"/typed", "/raw"} {
			began := time.Now()
			res, err := app.WithHeader("Accept-Encoding", "gzip").Client().Get("http://localhost" + path)
			if err != nil {
				t.Fatal(err)
			}
			equal(t, "wait for the headers", time.Since(began), 0)
			data, err := io.ReadAll(res.Body)
			equal(t, "error", errors.Join(err, res.Body.Close()), nil)
			equal(t, path, string(data), "tick")
		}
	})
}

func TestAnUpgradePassesThroughEveryPiece(t *testing.T) {
	t.Parallel()
	app := start(t, middleware.Options{Compression: &middleware.Compress{}, Timeout: time.Minute}, routing.Handle("GET", "/ws", func(c echo.Context) error {
		conn, err := websocket.Accept(c.Response(), c.Request(), nil)
		if err != nil {
			return err
		}
		defer conn.CloseNow() //nolint:errcheck // the client has been answered
		return conn.Write(c.Request().Context(), websocket.MessageText, []byte("hello"))
	}))
	server := httptest.NewServer(app)
	defer server.Close()
	conn, _, err := websocket.Dial(t.Context(), server.URL+"/ws", &websocket.DialOptions{HTTPHeader: http.Header{"Accept-Encoding": {"gzip"}}}) //nolint:bodyclose // Dial closes it
	if err != nil {
		t.Fatal(err)
	}
	defer conn.CloseNow() //nolint:errcheck // it was only read
	_, data, err := conn.Read(t.Context())
	equal(t, "error", err, nil)
	equal(t, "message", string(data), "hello")
}

type statusWriter struct {
	http.ResponseWriter
	seen chan int
}

func (w statusWriter) WriteHeader(status int) {
	w.seen <- status
	w.ResponseWriter.WriteHeader(status)
}

type colourKey struct{}

func TestPlainMiddlewareSeesTheRealAnswer(t *testing.T) {
	t.Parallel()
	for _, global := range []bool{true, false} {
		seen, outcomes, conflict := make(chan int, 1), make(chan error, 1), problem.New(409, "taken")
		watch := middleware.Wrap(func(next http.Handler) http.Handler {
			return http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
				if r.Header.Get("Refuse") != "" {
					http.Error(w, "no", http.StatusTeapot)
					return
				}
				next.ServeHTTP(statusWriter{w, seen}, r.WithContext(context.WithValue(r.Context(), colourKey{}, "blue")))
			})
		})
		all := testapp.Modules(
			routing.Get("/values", func(ctx context.Context, _ routing.None) (string, error) {
				return tx.Get(ctx) + " " + ctx.Value(colourKey{}).(string), nil
			}, routing.Status(201)),
			routing.Get("/error", func(context.Context, routing.None) (string, error) { return "", conflict }),
			routing.Get("/panic", func(context.Context, routing.None) (string, error) { panic("boom") }))
		all[0].Options = []routing.Option{transaction(outcomes)}
		var config kick.Config
		if global {
			config.Middleware = []echo.MiddlewareFunc{watch}
		} else {
			all[0].Options = append(all[0].Options, routing.Use(watch))
		}
		app := kicktest.NewWith(t, config, all)

		equal(t, "values", app.Get[string]("/values"), "tx blue")
		equal(t, "status", <-seen, 201)
		equal(t, "outcome", <-outcomes, nil)
		app.Do("GET", "/error", nil).Problem(409)
		equal(t, "status of an error", <-seen, 409)
		equal(t, "outcome of an error", errors.Is(<-outcomes, conflict), true)
		app.Do("GET", "/panic", nil).Problem(500)
		equal(t, "a panic fails", <-outcomes != nil, true)
		equal(t, "refusal", app.WithHeader("Refuse", "1").Do("GET", "/values", nil).Status, http.StatusTeapot)
		if !global {
			equal(t, "a refusal fails", <-outcomes != nil, true)
		}
	}
}

func TestPlainMiddlewareMayUseAnotherGoroutine(t *testing.T) {
	t.Parallel()
	limit := middleware.Wrap(func(next http.Handler) http.Handler { return http.TimeoutHandler(next, time.Millisecond, "slow") })
	deaf := func(ctx context.Context, _ routing.None) (string, error) { <-ctx.Done(); return "late", nil }
	res := start(t, middleware.Options{}, routing.Get("/a", deaf, routing.Use(limit))).Do("GET", "/a", nil)
	if res.Body != "slow" && res.Body != "late" { // either can win, but never a mixture
		t.Errorf("got %d %q", res.Status, res.Body)
	}
}
