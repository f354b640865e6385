// Package pipeline compiles each route into one chain at boot, and runs requests through it.
// It is the machinery behind kick and kick/routing.
package pipeline

import (
	"cmp"
	"context"
	"log/slog"
	"net/http"
	"net/netip"
	"net/url"
	"sync"
	"sync/atomic"

	"github.com/labstack/echo/v4"

	"github.com/kickgo/kickgo/internal/boot"
	"github.com/kickgo/kickgo/internal/inject"
	"github.com/kickgo/kickgo/internal/rules"
)

// Config is what an app decides for all its routes.
type Config struct {
	Logger         *slog.Logger
	LogRequests    bool
	TrustedProxies []netip.Prefix
	BodyLimit      int64
	HeaderLimit    int
	Container      *inject.Container
	Subject        func(*Exchange) string // for the log
}

// Shared is what modules and adapters add to all routes.
type Shared struct {
	Rules     *rules.Engine
	Meta      Metadata      // at AppLevel
	Global    []*Middleware // before contributors
	Inner     []*Middleware // after them
	Overrides []*Override
}

// An Engine is one app's routes.
type Engine struct {
	Config
	Shared

	// Observer is set during boot, if at all.
	Observer Observer

	plain  *slog.Logger // Logger, for lines that name their request themselves
	echo   *echo.Echo
	table  table
	miss   atomic.Pointer[Route]
	making sync.Mutex // routes without a path are compiled while the app runs

	middleware map[*Middleware]func() (PerRoute, error)
	overridden map[*Key]bool
	clashes    sync.Map // a name to the two flags that were found to share it

	active  atomic.Int64
	refuse  atomic.Bool
	idle    chan struct{}
	closing context.Context
	close   context.CancelFunc
	alive   context.Context
	cut     context.CancelFunc
}

// New returns an engine that refuses requests until it is opened.
func New(config Config) *Engine {
	e := &Engine{
		Config: config, plain: slog.New(baseOf(config.Logger)), echo: echo.New(), idle: make(chan struct{}, 1),
		middleware: map[*Middleware]func() (PerRoute, error){}, overridden: map[*Key]bool{},
	}
	e.closing, e.close = context.WithCancel(context.Background())
	e.alive, e.cut = context.WithCancel(context.Background())
	e.table = newTable(e.echo.Router())
	e.echo.Logger.SetOutput(slog.NewLogLogger(config.Logger.Handler(), slog.LevelWarn).Writer())
	e.echo.IPExtractor = func(r *http.Request) string { return clientOf(r).Addr.String() }
	e.echo.SchemeExtractor = func(r *http.Request) string { return clientOf(r).Scheme }
	e.echo.HTTPErrorHandler = func(err error, c echo.Context) {
		if x := From(c.Request().Context()); x != nil {
			x.fail(c.Response(), err)
		}
	}
	return e
}

// Open readies e for routes and requests.
func (e *Engine) Open(shared Shared) error {
	e.Shared = shared
	miss := &Route{Engine: e, BodyLimit: e.BodyLimit, Meta: shared.Meta}
	miss.mappers = mappersOf(miss)
	defer e.miss.Store(miss)
	return boot.Try(func() (err error) {
		miss.chain, _, err = e.wrap(miss, e.answerMiss, e.Global)
		return err
	})
}

// Find returns the route that a request would reach, or the one that answers a miss.
func (e *Engine) Find(method string, u *url.URL) *Route {
	c := e.echo.AcquireContext()
	defer e.echo.ReleaseContext(c)
	c.Reset(nil, nil)
	return cmp.Or(e.table.find(c, method, u), e.miss.Load())
}

// Routes returns the mounted routes, in the order that they were mounted.
func (e *Engine) Routes() []*Route { return e.table.routes }
