package kick_test

import (
	"context"
	"errors"
	"fmt"
	"io"
	"net/http"
	"net/http/httptest"
	"strings"
	"testing"

	"github.com/labstack/echo/v4"

	"github.com/kickgo/kickgo/internal/expect"
	"github.com/kickgo/kickgo/internal/testapp"
	"github.com/kickgo/kickgo/kick"
	"github.com/kickgo/kickgo/kick/kicktest"
	"github.com/kickgo/kickgo/kick/problem"
	"github.com/kickgo/kickgo/kick/routing"
)

func TestARequestKeepsASafeIDAndOtherwiseGetsANewOne(t *testing.T) {
	t.Parallel()
	app := kicktest.New(t, testapp.Modules(routing.Get("/", func(ctx context.Context, _ none) (string, error) { return routing.RequestID(ctx), nil })))
	expect.Equal(t, app.WithHeader("X-Request-Id", "edge-7").Do("GET", "/", nil).Body, "edge-7")
	seen := map[string]bool{}
	for _, given := range []string{"", "a b", "<b>", strings.Repeat("x", 129)} {
		res := app.WithHeader("X-Request-Id", given).Do("GET", "/", nil)
		expect.Equal(t, res.Header.Get("X-Request-Id"), res.Body)
		expect.Equal(t, len(res.Body), 32)
		seen[res.Body] = true
	}
	expect.Equal(t, len(seen), 4)
}

func TestEveryResponseHasSecurityHeaders(t *testing.T) {
	t.Parallel()
	app := kicktest.New(t, testapp.Modules(routing.Get("/", says(""))))
	for url, hsts := range map[string]string{"http://a.test/": "", "http://a.test/miss": "", "https://a.test/": "max-age=31536000"} {
		w := httptest.NewRecorder()
		app.ServeHTTP(w, httptest.NewRequest(http.MethodGet, url, nil))
		h := w.Header()
		expect.Equal(t, h.Get("X-Content-Type-Options")+" "+h.Get("X-Frame-Options")+" "+h.Get("Referrer-Policy"), "nosniff DENY no-referrer")
		expect.Equal(t, h.Get("Strict-Transport-Security"), hsts)
	}
}

func TestTheRequestLogHasALineForEachRequestAndNoCredentials(t *testing.T) {
	t.Parallel()
	var log journal
	app := kicktest.NewWith(t, log.config(), testapp.Modules(routing.Get("/x/:id", says("four"))))
	res := app.As("hunter2").Do("GET", "/x/7?key=hunter2", nil)
	app.Do("GET", "/miss", nil)
	lines := log.lines("msg", "request")
	expect.Equal(t, len(lines), 2)
	l := lines[0]
	expect.Equal(t, fmt.Sprintln(l["method"], l["path"], l["route"], l["status"], l["bytes"], l["addr"]), "GET /x/7 /x/:id 200 4 127.0.0.1\n")
	expect.Equal(t, l["request_id"], any(res.Header.Get("X-Request-Id")))
	expect.Equal(t, lines[1]["status"], any(404.0))
	expect.Equal(t, strings.Contains(fmt.Sprint(lines), "hunter2"), false)
}

func TestAFailureIsLoggedWithItsIDAndNoneOfItsTextIsSent(t *testing.T) {
	t.Parallel()
	for name, fail := range map[string]func() error{
		"error":           func() error { return errors.New("hunter2") },
		"panic":           func() error { panic("hunter2") },
		"panicked 404":    func() error { panic(problem.New(http.StatusNotFound, "hunter2")) },
		"echo 500":        func() error { return echo.NewHTTPError(http.StatusInternalServerError, "hunter2") },
		"cause":           func() error { return &problem.Problem{Status: 500, Cause: errors.New("hunter2")} },
		"other's cancel":  func() error { return fmt.Errorf("hunter2: %w", context.Canceled) },
		"other's timeout": func() error { return fmt.Errorf("hunter2: %w", context.DeadlineExceeded) },
	} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			var log journal
			config := log.config()
			config.NoRequestLog = true
			config.Middleware = []echo.MiddlewareFunc{func(next echo.HandlerFunc) echo.HandlerFunc {
				return func(c echo.Context) error {
					ctx, cancel := context.WithCancel(c.Request().Context())
					defer cancel()
					c.SetRequest(c.Request().WithContext(ctx))
					return next(c)
				}
			}}
			app := kicktest.NewWith(t, config, testapp.Modules(routing.Get("/ok", says("ok")),
				routing.Get("/", func(context.Context, none) (none, error) { return none{}, fail() })))
			res := app.Do("GET", "/", nil)
			id := res.Problem(http.StatusInternalServerError).RequestID
			expect.Equal(t, id, res.Header.Get("X-Request-Id"))
			expect.Equal(t, strings.Contains(res.Body, "hunter2"), false)
			lines := log.lines("request_id", id)
			expect.Equal(t, len(lines), 1)
			expect.Equal(t, strings.Contains(fmt.Sprint(lines), "hunter2"), true)
			expect.Equal(t, app.Do("GET", "/ok", nil).Body, "ok")
		})
	}
}

func TestABodyIsLimitedToOneMiBUnlessItsRouteSaysOtherwise(t *testing.T) {
	t.Parallel()
	const mib = 1 << 20
	typed := func(ctx context.Context, _ none) (none, error) { _, err := routing.Body(ctx); return none{}, err }
	raw := func(c echo.Context) error {
		if _, err := io.Copy(io.Discard, c.Request().Body); err != nil {
			return err
		}
		return c.NoContent(http.StatusNoContent)
	}
	app := kicktest.New(t, testapp.Modules(routing.Post("/typed", typed), routing.Handle("POST", "/raw", raw), routing.Post("/big", typed, routing.BodyLimit(2*mib))))
	for path, limit := range map[string]int{"/typed": mib, "/raw": mib, "/big": 2 * mib} {
		for size, want := range map[int]int{limit: 204, limit + 1: 413} {
			for _, declared := range []int{size, -1} {
				w, r := httptest.NewRecorder(), httptest.NewRequest(http.MethodPost, path, strings.NewReader(strings.Repeat("x", size)))
				r.ContentLength = int64(declared)
				if app.ServeHTTP(w, r); w.Code != want {
					t.Errorf("%s with %d bytes, declared as %d: got %d, want %d", path, size, declared, w.Code, want)
				}
			}
		}
	}
	small := kicktest.NewWith(t, kick.Config{BodyLimit: 2}, testapp.Modules(routing.Post("/", typed)))
	small.Do("POST", "/", "abc").Problem(http.StatusRequestEntityTooLarge)
}

func TestForwardedHeadersCountOnlyFromATrustedProxy(t *testing.T) {
	t.Parallel()
	app := kicktest.NewWith(t, kick.Config{TrustedProxies: []string{"10.0.0.0/8", "::1"}}, testapp.Modules(routing.Handle("GET", "/", func(c echo.Context) error {
		client := routing.ClientOf(c.Request().Context())
		expect.Equal(t, c.Scheme()+c.Request().Host+c.RealIP(), client.Scheme+client.Host+client.Addr.String())
		return c.String(http.StatusOK, client.Origin()+" "+client.Addr.String())
	})))
	for _, c := range []struct{ peer, chain, host, want string }{
		{"192.168.0.9:1", "203.0.113.5", "shop.test", "http://inside.test 192.168.0.9"},
		{"10.0.0.1:1", "203.0.113.5", "Shop.Test:443", "https://shop.test 203.0.113.5"},
		{"[::1]:1", "198.51.100.1, 203.0.113.5, 10.0.0.2", "made.up, shop.test", "https://shop.test 203.0.113.5"},
		{"[::ffff:10.0.0.1]:1", "unknown", "a/b", "https://inside.test 10.0.0.1"},
	} {
		w, r := httptest.NewRecorder(), httptest.NewRequest(http.MethodGet, "http://inside.test/", nil)
		r.RemoteAddr, r.Header = c.peer, http.Header{"X-Forwarded-For": {c.chain}, "X-Forwarded-Host": {c.host}, "X-Forwarded-Proto": {"https"}}
		app.ServeHTTP(w, r)
		expect.Equal(t, w.Body.String(), c.want)
	}
}
