// Package kicktest runs an app inside a test: over HTTP, and through a real MCP client.
// Nothing listens on a port, so tests can run in parallel.
package kicktest

import (
	"context"
	"log/slog"
	"maps"
	"net/http"
	"testing"
	"time"

	"github.com/kickgo/kickgo/kick"
)

// An App is a booted app, and a caller of it. Its helpers end the test on a failure, so
// call them from the test's own goroutine.
type App struct {
	*kick.App
	t      testing.TB
	header http.Header
	host   string
}

// New boots an app that logs to t, and shuts it down when the test ends.
func New(t testing.TB, modules []kick.Module, adapters ...kick.Adapter) *App {
	t.Helper()
	return NewWith(t, kick.Config{}, modules, adapters...)
}

// NewWith is like [New], with settings such as Overrides.
func NewWith(t testing.TB, config kick.Config, modules []kick.Module, adapters ...kick.Adapter) *App {
	t.Helper()
	if config.Logger == nil {
		config.Logger = slog.New(slog.NewTextHandler(t.Output(), nil))
	}
	app, err := config.Bootstrap(modules, adapters...)
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(func() {
		ctx, cancel := context.WithTimeout(context.Background(), 10*time.Second)
		defer cancel()
		if err := app.Shutdown(ctx); err != nil {
			t.Errorf("shutting down: %v", err)
		}
	})
	return &App{App: app, t: t, header: http.Header{}, host: "localhost"}
}

// As returns the same app, called with a bearer token.
func (a *App) As(token string) *App { return a.WithHeader("Authorization", "Bearer "+token) }

// WithHeader returns the same app, called with a header.
func (a *App) WithHeader(name, value string) *App {
	caller := *a
	caller.header = a.header.Clone()
	caller.header.Set(name, value)
	return &caller
}

// WithHost returns the same app, called on another host than localhost.
func (a *App) WithHost(host string) *App {
	caller := *a
	caller.host = host
	return &caller
}

// In returns the same app for use in a subtest, which is then the test that its helpers fail.
func (a *App) In(t testing.TB) *App {
	caller := *a
	caller.t = t
	return &caller
}

// Client returns an HTTP client that calls the app in memory, with this caller's headers.
// It does not follow redirects.
func (a *App) Client() *http.Client {
	return &http.Client{Transport: transport{a}, CheckRedirect: func(*http.Request, []*http.Request) error { return http.ErrUseLastResponse }}
}

type transport struct{ app *App }

func (t transport) RoundTrip(r *http.Request) (*http.Response, error) {
	r = r.Clone(r.Context())
	maps.Copy(r.Header, t.app.header)
	return t.app.Fetch(r)
}
