package middleware_test

import (
	"context"
	"net/http"
	"net/http/httptest"
	"testing"

	"github.com/kickgo/kickgo/internal/testapp"
	"github.com/kickgo/kickgo/kick/kicktest"
	"github.com/kickgo/kickgo/kick/mcp"
	"github.com/kickgo/kickgo/kick/middleware"
	"github.com/kickgo/kickgo/kick/routing"
)

func start(t *testing.T, options middleware.Options, all ...routing.Route) *kicktest.App {
	t.Helper()
	return kicktest.New(t, testapp.Modules(all...), mcp.Adapter(mcp.Options{Name: "test", Path: "/mcp"}), middleware.Adapter(options))
}

func ok(context.Context, routing.None) (string, error) { return "ok", nil }

func tool(name string) mcp.Tool { return mcp.Tool{Name: name, Description: "A tool."} }

func equal[T comparable](t *testing.T, what string, got, want T) {
	t.Helper()
	if got != want {
		t.Errorf("%s: got %v, want %v", what, got, want)
	}
}

// from sends a GET as if it came from addr.
func from(app http.Handler, addr, url string) *httptest.ResponseRecorder {
	w, r := httptest.NewRecorder(), httptest.NewRequest(http.MethodGet, url, nil)
	r.RemoteAddr = addr
	app.ServeHTTP(w, r)
	return w
}

var tx = routing.NewKey[string]("tx")

// transaction sends the outcome of each request to outcomes.
func transaction(outcomes chan error) routing.Option {
	return routing.Contribute(tx, func(context.Context, routing.None) (string, error) { return "tx", nil }).
		Finish(func(_ context.Context, _ string, outcome error) error {
			outcomes <- outcome
			return nil
		})
}
