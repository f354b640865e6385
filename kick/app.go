package kick

import (
	"context"
	"log/slog"
	"net"
	"net/http"
	"sync"
	"sync/atomic"

	"github.com/kickgo/kickgo/internal/inject"
	"github.com/kickgo/kickgo/internal/pipeline"
	"github.com/kickgo/kickgo/kick/di"
	"github.com/kickgo/kickgo/kick/routing"
)

// An App is a booted set of modules. It is safe for concurrent use.
type App struct {
	config      Config
	development bool
	container   *inject.Container
	engine      *pipeline.Engine
	adapters    []Hooks
	started     []Hooks // those that must be shut down
	standIn     func(context.Context) error
	delays      atomic.Bool // a load balancer may be sending requests, so DrainDelay applies

	mu       sync.Mutex
	running  bool
	stopping bool
	addr     net.Addr
	drain    func(context.Context) error // ends what Run began

	stopped chan struct{}
	stopErr error
}

// ServeHTTP runs a request through the app.
func (a *App) ServeHTTP(w http.ResponseWriter, r *http.Request) { a.engine.ServeHTTP(w, r) }

// Fetch runs a request through the whole pipeline, with no socket. Bodies stream both ways,
// and closing the response's body cancels the request. Redirects are not followed.
//
// From r's context the request takes cancellation and, if that is another request's
// context, its id and trace headers: no request values, and no credentials. A URL with no
// host stays on that request's host, or else on localhost.
func (a *App) Fetch(r *http.Request) (*http.Response, error) { return a.engine.Fetch(r) }

// Client returns an HTTP client that sends every request to [App.Fetch], whatever its host.
func (a *App) Client() *http.Client { return &http.Client{Transport: transport{a}} }

type transport struct{ app *App }

func (t transport) RoundTrip(r *http.Request) (*http.Response, error) { return t.app.Fetch(r) }

// Container returns the app's services, for di.Resolve.
func (a *App) Container() *di.Container { return (*di.Container)(a.container) }

// Logger returns the app's logger.
func (a *App) Logger() *slog.Logger { return a.config.Logger }

// Development reports whether KICK_ENV was development at boot.
func (a *App) Development() bool { return a.development }

// Routes returns every route, in the order that they were mounted.
func (a *App) Routes() []routing.Route {
	var routes []routing.Route
	for _, r := range a.engine.Routes() {
		routes = append(routes, routing.Route(r.Handle()))
	}
	return routes
}

// Addr returns the address that Run listens on. It is nil before AfterStart, and when an
// adapter stands in for the listener.
func (a *App) Addr() net.Addr {
	a.mu.Lock()
	defer a.mu.Unlock()
	return a.addr
}

// URL returns a URL at which this machine reaches the app, such as http://127.0.0.1:3000.
// It is empty when [App.Addr] is nil.
func (a *App) URL() string {
	addr := a.Addr()
	if addr == nil {
		return ""
	}
	host, port, _ := net.SplitHostPort(addr.String())
	if net.ParseIP(host).IsUnspecified() {
		host = "localhost"
	}
	if a.config.TLS != nil {
		return "https://" + net.JoinHostPort(host, port)
	}
	return "http://" + net.JoinHostPort(host, port)
}

// Stopping reports whether shutdown has begun, even if the app still serves.
func (a *App) Stopping() bool {
	a.mu.Lock()
	defer a.mu.Unlock()
	return a.stopping
}

// Closing returns a channel that is closed when the drain begins. A handler that holds a
// connection open, such as a WebSocket's, should return then.
func (a *App) Closing() <-chan struct{} { return a.engine.Closing().Done() }
