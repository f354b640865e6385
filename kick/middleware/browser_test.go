package middleware_test

import (
	"context"
	"net/http"
	"strings"
	"testing"
	"time"

	"github.com/kickgo/kickgo/internal/expect"
	"github.com/kickgo/kickgo/internal/testapp"
	"github.com/kickgo/kickgo/kick"
	"github.com/kickgo/kickgo/kick/kicktest"
	"github.com/kickgo/kickgo/kick/middleware"
	"github.com/kickgo/kickgo/kick/routing"
)

const (
	page        = "https://app.example.com"
	allowOrigin = "Access-Control-Allow-Origin"
)

var shared = middleware.Options{CORS: middleware.CORSPolicy{Origins: []string{page, "https://*.tenants.example"}, Credentials: true}}

func preflight(app *kicktest.App, origin, method, path string) *kicktest.Response {
	return app.WithHeader("Origin", origin).WithHeader("Access-Control-Request-Method", method).
		WithHeader("Access-Control-Request-Headers", "authorization").Do("OPTIONS", path, nil)
}

func TestCORSAllowsOnlyTheNamedOrigins(t *testing.T) {
	t.Parallel()
	closed := start(t, middleware.Options{}, routing.Get("/a", ok))
	equal(t, "by default", preflight(closed, page, "GET", "/a").Header.Get(allowOrigin), "")

	app := start(t, shared, routing.Get("/a", ok))
	for origin, allowed := range map[string]bool{
		page: true, "https://a.b.tenants.example": true, "https://tenants.example": false, "https://xtenants.example": false,
		"http://app.example.com": false, "http://app.example.com:443": false, page + ":8443": false, page + ".other.test": false, "null": false,
	} {
		res := app.WithHeader("Origin", origin).Do("GET", "/a", nil)
		equal(t, origin, res.Header.Get(allowOrigin) == origin, allowed)
		equal(t, "Vary", res.Header.Get("Vary"), "Origin")
	}
}

func TestAPreflightIsAnsweredByTheRouteThatItAsksAbout(t *testing.T) {
	t.Parallel()
	app := start(t, shared, routing.Put("/a/:id", func(context.Context, struct {
		ID string `path:"id"`
	}) (string, error) {
		return "", nil
	}), routing.Get("/b", ok, middleware.CORS.Set(middleware.CORSPolicy{Origins: []string{"*"}})), routing.Delete("/b", ok, middleware.CORS.Off()))

	res := preflight(app, page, "PUT", "/a/1")
	equal(t, "status", res.Status, http.StatusNoContent)
	equal(t, "methods", res.Header.Get("Access-Control-Allow-Methods"), "PUT")
	equal(t, "headers", res.Header.Get("Access-Control-Allow-Headers"), "authorization")
	equal(t, "credentials", res.Header.Get("Access-Control-Allow-Credentials"), "true")
	equal(t, "stranger", preflight(app, "https://other.test", "PUT", "/a/1").Problem(403).Code, "origin_not_allowed")
	equal(t, "open route", preflight(app, "https://other.test", "GET", "/b").Header.Get(allowOrigin), "*")
	equal(t, "closed route", preflight(app, page, "DELETE", "/b").Header.Get(allowOrigin), "")

	endpoint := preflight(app, page, "POST", "/mcp")
	equal(t, "the endpoint's own rule", endpoint.Status, http.StatusForbidden)
	equal(t, "the endpoint's origin", endpoint.Header.Get(allowOrigin), "")
}

func TestErrorsCarryCORSHeaders(t *testing.T) {
	t.Parallel()
	app := start(t, shared, routing.Post("/small", ok, routing.BodyLimit(1)),
		routing.Post("/panic", func(context.Context, routing.None) (string, error) { panic("boom") })).WithHeader("Origin", page)
	for path, status := range map[string]int{"/small": 413, "/panic": 500, "/missing": 404} {
		res := app.Do("POST", path, "{}")
		res.Problem(status)
		equal(t, path, res.Header.Get(allowOrigin), page)
		expect.Contains(t, res.Header.Get("Access-Control-Expose-Headers"), "Retry-After")
	}
}

func TestCrossSiteWritesAreRefused(t *testing.T) {
	t.Parallel()
	hook := routing.NewFlag("hook")
	all := testapp.Modules(routing.Post("/a", ok), routing.Get("/a", ok), routing.Post("/hook", ok, hook),
		routing.Post("/open", ok, middleware.CORS.Set(middleware.CORSPolicy{Origins: []string{"*"}})))
	all[0].Global = []routing.Option{middleware.CrossSite.Off().Only(hook)}
	app := kicktest.New(t, all, middleware.Adapter(shared))
	other := app.WithHeader("Sec-Fetch-Site", "cross-site").WithHeader("Origin", "https://other.test")

	equal(t, "code", other.Do("POST", "/a", nil).Problem(403).Code, "cross_site")
	app.WithHeader("Origin", "https://other.test").Do("POST", "/a", nil).Problem(403)
	other.WithHeader("Cookie", "a=b").Do("POST", "/open", nil).Problem(403)
	other.Post[string]("/open", nil)
	other.Post[string]("/hook", nil)
	other.Get[string]("/a")
	other.WithHeader("Origin", page).Post[string]("/a", nil)
	app.Post[string]("/a", nil)
}

func TestOnlyAllowedHostsAreServed(t *testing.T) {
	t.Parallel()
	app := start(t, middleware.Options{Hosts: []string{"API.example.com", "*.tenants.example", "[::1]:8080"}},
		routing.Get("/a", ok, tool("a")), routing.Get("/any", ok, middleware.Hosts.Off()))
	for host, status := range map[string]int{
		"api.example.com:9": 200, "Api.Example.com.": 200, "a.tenants.example": 200, "[::1]:8080": 200,
		"[::1]:9": 403, "tenants.example": 403, "other.test": 403, "localhost": 403,
	} {
		equal(t, host, from(app, "192.0.2.1:1", "http://"+host+"/a").Code, status)
	}
	app.WithHost("other.test").Get[string]("/any")
	app.Get[string]("/a") // in process
	kicktest.EachEra(t, func(t *testing.T, era kicktest.Era) {
		app.In(t).WithHost("api.example.com").MCP(era).Call[string]("a", nil)
		if _, err := app.In(t).WithHost("other.test").Connect(era); err == nil {
			t.Error("the endpoint served another host")
		}
	})
}

func TestMistakesStopBoot(t *testing.T) {
	t.Parallel()
	_, err := kick.Bootstrap(testapp.Modules(routing.Get("/a", ok, middleware.Timeout.Set(5))), middleware.AdapterFrom(func() middleware.Options {
		return middleware.Options{
			Hosts: []string{"https://a.test"}, CORS: middleware.CORSPolicy{Origins: []string{"*", "a.test"}, Credentials: true},
			RateLimit: middleware.Limits{PerCaller: middleware.Rate{Requests: 5}},
		}
	}))
	if err == nil {
		t.Fatal("it booted")
	}
	expect.Contains(t, err.Error(), "5 problems", "browser_test.go:", "is not a host", "is not an origin", "every site", "PerCaller", "the timeout is 5ns")

	_, err = kick.Bootstrap(testapp.Modules(routing.Get("/a", ok, middleware.Timeout.Set(time.Second))))
	if err == nil || !strings.Contains(err.Error(), "middleware.Timeout does nothing without its adapter") {
		t.Errorf("got %v", err)
	}
	if _, err = kick.Bootstrap(nil, middleware.Adapter(shared), middleware.Adapter(shared)); err == nil {
		t.Error("it booted with two adapters")
	}
}
