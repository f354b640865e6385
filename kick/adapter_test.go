package kick_test

import (
	"context"
	"errors"
	"net/http"
	"testing"

	"github.com/labstack/echo/v4"

	"github.com/kickgo/kickgo/internal/expect"
	"github.com/kickgo/kickgo/internal/testapp"
	"github.com/kickgo/kickgo/kick"
	"github.com/kickgo/kickgo/kick/di"
	"github.com/kickgo/kickgo/kick/kicktest"
	"github.com/kickgo/kickgo/kick/problem"
	"github.com/kickgo/kickgo/kick/routing"
)

func (tr *trace) adapter(name string, after ...string) kick.Hooks {
	return kick.Hooks{
		Name: name, After: after,
		BeforeMount:    func(*kick.Setup) error { tr.add(name + " BeforeMount"); return nil },
		OnRouteMount:   func(*kick.Host, kick.Mounted) error { tr.add(name + " OnRouteMount"); return nil },
		BeforeStart:    func(*kick.Host) error { tr.add(name + " BeforeStart"); return nil },
		AfterStart:     func(context.Context, *kick.App) error { tr.add(name + " AfterStart"); return nil },
		BeforeShutdown: tr.hook(name + " BeforeShutdown"),
		Shutdown:       tr.hook(name + " Shutdown"),
	}
}

type service struct{}

func (tr *trace) service() di.Provider {
	return di.Provide(func(l *di.Lifecycle) *service {
		tr.add("build")
		l.OnStart(tr.hook("start"))
		l.OnStop(tr.hook("stop"))
		return &service{}
	})
}

func TestHooksRunInBootOrderAndStopInReverse(t *testing.T) {
	t.Parallel()
	var tr trace
	modules := testapp.Modules(routing.Get("/", says("")))
	modules[0].Providers = []di.Provider{tr.service()}
	s := run(t, quiet(), modules, tr.adapter("a"), tr.adapter("b"))
	expect.Equal(t, tr.take(), "a BeforeMount, b BeforeMount, build, a OnRouteMount, b OnRouteMount, a BeforeStart, b BeforeStart, start, a AfterStart, b AfterStart")
	expect.NoError(t, s.stop())
	expect.Equal(t, tr.take(), "b BeforeShutdown, a BeforeShutdown, b Shutdown, a Shutdown, stop")
}

func TestAfterMovesAnAdapterAndLeavesTheRestInOrder(t *testing.T) {
	t.Parallel()
	var tr trace
	kicktest.New(t, nil, tr.adapter("a", "c"), tr.adapter("b"), tr.adapter("c"))
	expect.Equal(t, tr.take(), "b BeforeMount, c BeforeMount, a BeforeMount, b BeforeStart, c BeforeStart, a BeforeStart")
}

func TestAFailedBootStopsOnlyTheAdaptersThatStarted(t *testing.T) {
	t.Parallel()
	var tr trace
	broken, cause := tr.adapter("b"), errors.New("no licence")
	broken.BeforeStart = func(*kick.Host) error { return cause }
	_, err := quiet().Bootstrap([]kick.Module{{Providers: []di.Provider{tr.service()}}}, tr.adapter("a"), broken, tr.adapter("c"))
	expect.Error(t, err, "adapter b: no licence")
	expect.Equal(t, errors.Is(err, cause), true)
	expect.Equal(t, tr.take(), "a BeforeMount, b BeforeMount, c BeforeMount, build, a BeforeStart, c BeforeStart, c BeforeShutdown, a BeforeShutdown, c Shutdown, a Shutdown")
}

func TestEveryBeforeStartErrorIsReportedButNoneThatFollowsFromAnother(t *testing.T) {
	t.Parallel()
	failing := func(name string, after ...string) kick.Hooks {
		return kick.Hooks{Name: name, After: after, BeforeStart: func(*kick.Host) error { return errors.New("broken") }}
	}
	_, err := quiet().Bootstrap(nil, failing("a"), failing("b", "a"), failing("c", "b"), failing("d"))
	expect.Error(t, err, "2 problems", "adapter a: broken", "adapter d: broken")
}

func TestWhatAnAdapterChangedIsUndoneOnlyIfBootFails(t *testing.T) {
	t.Parallel()
	var tr trace
	undoing := kick.Hooks{BeforeMount: func(s *kick.Setup) error {
		s.OnFailure(func() { tr.add("first") })
		s.OnFailure(func() { tr.add("second") })
		return nil
	}}
	kicktest.New(t, nil, undoing)
	expect.Equal(t, tr.take(), "")
	for _, broken := range []kick.Hooks{
		{BeforeMount: func(*kick.Setup) error { return errors.ErrUnsupported }},
		{BeforeStart: func(*kick.Host) error { return errors.ErrUnsupported }},
	} {
		_, err := quiet().Bootstrap(nil, undoing, broken)
		expect.Error(t, err, "unsupported")
		expect.Equal(t, tr.take(), "second, first")
	}
}

func TestTheChainRunsInOrder(t *testing.T) {
	t.Parallel()
	var tr trace
	contributor := func(name string) routing.Contributor[int] {
		return routing.Contribute(routing.NewKey[int](name), func(context.Context, none) (int, error) { tr.add(name); return 0, nil })
	}
	use := func(step string) *routing.Middleware { return routing.Use(tr.middleware(step)) }
	route := routing.Get("/", func(context.Context, none) (none, error) { tr.add("handler"); return none{}, nil },
		contributor("late").AfterValidation(), use("route"),
		contributor("early").Finish(func(context.Context, int, error) error { tr.add("finish"); return nil }))
	app := kicktest.NewWith(t, kick.Config{Middleware: []echo.MiddlewareFunc{tr.middleware("config")}}, []kick.Module{{
		Controllers: []kick.Mount{kick.Controller("/x", func() table { return table{route} }, use("controller"))},
		Options:     []routing.Option{use("module")},
		Global:      []routing.Option{use("app")},
	}}, kick.Use(kick.AfterContributors, use("inner")), kick.Use(kick.AfterGlobal, use("after")), kick.Use(kick.BeforeGlobal, use("before")))

	expect.Equal(t, app.Do("GET", "/api/v1/x", nil).Status, http.StatusNoContent)
	expect.Equal(t, tr.take(), "before, config, after, early, inner, app, module, controller, route, late, handler, finish")
	app.Do("GET", "/nowhere", nil).Problem(http.StatusNotFound)
	expect.Equal(t, tr.take(), "before, config, after")
	app.Do("PUT", "/api/v1/x", nil).Problem(http.StatusMethodNotAllowed)
	expect.Equal(t, tr.take(), "before, config, after")
}

func TestAnAdaptersOwnRoutesCanStayOutOfTheAppsChain(t *testing.T) {
	t.Parallel()
	var tr trace
	app := kicktest.NewWith(t, kick.Config{Middleware: []echo.MiddlewareFunc{tr.middleware("global")}}, nil, kick.Hooks{
		BeforeMount: func(s *kick.Setup) error {
			s.Global(routing.Contribute(routing.NewKey[int]("k"), func(context.Context, none) (int, error) { tr.add("contributor"); return 0, nil }))
			return nil
		},
		BeforeStart: func(h *kick.Host) error {
			_, err := h.Mount(routing.Get("/plain", says("")), routing.Get("/builtin", says(""), routing.Builtin),
				routing.Get("/bare", says(""), routing.Builtin, routing.SkipMiddleware))
			return err
		},
	})
	for path, want := range map[string]string{"/plain": "global, contributor", "/builtin": "global", "/bare": ""} {
		expect.Equal(t, app.Do("GET", path, nil).Status, http.StatusOK)
		expect.Equal(t, tr.take(), want)
	}
}

func TestOnRouteMountGetsTheControllerItsPathAndItsRoutes(t *testing.T) {
	t.Parallel()
	var got kick.Mounted
	kicktest.New(t, []kick.Module{{Name: "shop", Controllers: []kick.Mount{
		kick.Controller("/orders", func() table { return table{routing.Get("/:id", says(""))} }),
	}}}, kick.Hooks{OnRouteMount: func(_ *kick.Host, m kick.Mounted) error { got = m; return nil }})
	expect.Equal(t, got.Module+" "+got.Path+" "+got.Routes[0].String(), "shop /api/v1/orders GET /api/v1/orders/:id")
	expect.Equal(t, len(got.Controller.(table)), 1)
}

func TestAHookCanResolveAndFetchButNotMountOnceBooted(t *testing.T) {
	t.Parallel()
	var host *kick.Host
	kicktest.New(t, testapp.Modules(routing.Get("/ping", says("pong"))), kick.Hooks{
		BeforeMount: func(s *kick.Setup) error { s.Provide(di.Value(7)); return nil },
		BeforeStart: func(h *kick.Host) error {
			host = h
			expect.Equal(t, fetchText(h.Fetch, request(t.Context(), "GET", "/ping", nil)), "pong")
			n, err := di.Resolve[int](h.Container())
			expect.Equal(t, n, 7)
			return err
		},
	})
	_, err := host.Mount(routing.Get("/late", says("")))
	expect.Error(t, err, "finished booting")
	expect.Error(t, host.ServeWith(func(context.Context) error { return nil }), "finished booting")
}

func TestAFaultyRouteNeverRunsEvenIfItsErrorIsIgnored(t *testing.T) {
	t.Parallel()
	app := kicktest.New(t, nil, kick.Hooks{BeforeStart: func(h *kick.Host) error {
		_, err := h.Mount(routing.Get("/secret", says("secret"), routing.UseFrom(func(*service) echo.MiddlewareFunc { return nil })))
		expect.Error(t, err, "no module provides")
		return nil
	}})
	app.Do("GET", "/secret", nil).Problem(http.StatusInternalServerError)
}

func TestAppWideErrorMappingCoversAMiss(t *testing.T) {
	t.Parallel()
	ban := func(echo.HandlerFunc) echo.HandlerFunc {
		return func(echo.Context) error { return errors.New("banned") }
	}
	app := kicktest.NewWith(t, kick.Config{Middleware: []echo.MiddlewareFunc{ban}}, []kick.Module{{Global: []routing.Option{
		routing.MapError(func(error) *problem.Problem { return problem.New(http.StatusForbidden, "go away") }),
	}}})
	app.Do("GET", "/nowhere", nil).Problem(http.StatusForbidden)
}
