package kick_test

import (
	"context"
	"errors"
	"fmt"
	"path/filepath"
	"runtime"
	"strings"
	"testing"

	"github.com/labstack/echo/v4"

	"github.com/kickgo/kickgo/internal/expect"
	"github.com/kickgo/kickgo/internal/testapp"
	"github.com/kickgo/kickgo/kick"
	"github.com/kickgo/kickgo/kick/di"
	"github.com/kickgo/kickgo/kick/kicktest"
	"github.com/kickgo/kickgo/kick/routing"
)

// here returns the place of its call, as a boot error gives it.
func here() string {
	_, file, line, _ := runtime.Caller(1)
	return fmt.Sprintf("%s:%d: ", filepath.Base(file), line)
}

func takes[In any](context.Context, In) (none, error) { return none{}, nil }

type (
	absent   struct{}
	chicken  struct{}
	egg      struct{}
	misspelt struct {
		Title string `json:"title" validate:"requird"`
	}
	misplaced struct {
		ID string `path:"id"`
	}
	badDefault struct {
		N int `query:"n" default:"9" validate:"max=5"`
	}
)

func TestEveryMistakeIsReportedAtOnceWithItsLine(t *testing.T) {
	t.Parallel()
	var module kick.Module
	var routes table
	var want [][2]string
	provider := func(p di.Provider, site, text string) {
		module.Providers, want = append(module.Providers, p), append(want, [2]string{site, text})
	}
	route := func(r routing.Route, site, text string) {
		routes, want = append(routes, r), append(want, [2]string{site, text})
	}
	a, b := routing.NewKey[int]("a"), routing.NewKey[int]("b")
	zero := func(context.Context, none) (int, error) { return 0, nil }
	ofA, ofB := routing.Contribute(a, zero), routing.Contribute(b, zero)
	ok := says("")
	module.Providers = []di.Provider{di.Value("first"), di.Provide(func(chicken) egg { return egg{} })}
	want, routes = append(want, [2]string{"", "cycle: kick_test.egg needs kick_test.chicken needs kick_test.egg"}), append(routes, routing.Get("/twice/:a", ok))
	module.Providers = append(module.Providers, di.Provide(func(egg) chicken { return chicken{} }))

	provider(di.Provide(func(absent) int { return 0 }), here(), "needs kick_test.absent, which no module provides")
	provider(di.Value("second"), here(), "provides string, as di.Value already does at bootstrap_test.go:")
	provider(di.Provide(42), here(), "a constructor must be a function")
	provider(di.Provide(func() {}), here(), "a constructor returns T or (T, error)")
	provider(di.Bind[fmt.Stringer](func() absent { return absent{} }), here(), "it lacks the method String")
	provider(di.Provide(func() (bool, error) { return false, errors.New("bad setting") }), here(), "failed: bad setting")
	provider(di.Provide(func() float64 { panic("oops") }), here(), "panicked: oops")
	route(routing.Get("/twice/:b", ok), here(), "duplicate route: GET /api/v1/twice/:a is already declared at bootstrap_test.go:")
	route(routing.Post("/rule", takes[misspelt]), here(), `did you mean "required"?`)
	route(routing.Get("/field", takes[misplaced]), here(), `field ID takes the path parameter "id", which the pattern lacks`)
	route(routing.Get("/default", takes[badDefault]), here(), "field N")
	route(routing.Get("/{id}", ok), here(), `cannot have the segment "{id}"`)
	route(routing.Get("/:id/:id", ok), here(), `the parameter "id" twice`)
	route(routing.Handle("get", "/method", echo.NotFoundHandler), here(), "write it in capitals")
	route(routing.Handle("GET", "/nil", nil), here(), "the handler is nil")
	route(routing.Get("/404", ok, routing.Status(404)), here(), "not one of success")
	route(routing.Get("/204", ok, routing.Status(204)), here(), "204 has no body")
	route(routing.Get("/limit", ok, routing.BodyLimit(-1)), here(), "is negative")
	route(routing.Get("/needs", ok, routing.Needs(a)), here(), "the route needs a, which nothing contributes")
	route(routing.Get("/builtin", ok, routing.Builtin, ofA, routing.Needs(a)), here(), "because of the route's flags")
	route(routing.Get("/unmet", ok, routing.Contribute(a, zero).Needs(b)), here(), "the contributor of a needs b, which nothing contributes")
	route(routing.Get("/cycle", ok, routing.Contribute(a, zero).Needs(b), ofB.Needs(a)), here(), "a needs b needs a")
	route(routing.Get("/late", ok, routing.Contribute(a, zero).Needs(b), ofB.AfterValidation()), here(), "waits until after validation")
	route(routing.Get("/level", ok, ofA, routing.Contribute(a, zero)), here(), "already has a contributor at the same level")
	route(routing.Get("/deps", ok, routing.Contribute(a, func(context.Context, absent) (int, error) { return 0, nil })), here(), "no module provides")
	route(routing.Get("/use", ok, routing.Use(nil)), here(), "a middleware function is nil")
	route(routing.Get("/from", ok, routing.UseFrom(func() int { return 1 })), here(), "which is not middleware")
	route(routing.Get("/panic", ok, routing.Use(func(echo.HandlerFunc) echo.HandlerFunc { panic("no key") })), here(), "panic: no key")
	module.Controllers, want = []kick.Mount{kick.Controller("/", func() *absent { return nil })}, append(want, [2]string{here(), "is not a controller"})
	module.Controllers = append(module.Controllers, kick.Controller("/", func() table { return routes }))

	config := quiet()
	config.TrustedProxies = []string{"gateway"}
	config.Overrides, want = []di.Provider{di.Value(uint(1))}, append(want, [2]string{here(), "the override of uint replaces nothing"})
	adapters := []kick.Adapter{nil, kick.Hooks{Name: "otel"}, kick.Hooks{Name: "x", After: []string{"otle"}}, kick.Hooks{Name: "y", After: []string{"y"}}}
	app, err := config.Bootstrap([]kick.Module{module}, adapters...)
	for _, text := range []string{`TrustedProxies has "gateway"`, "an adapter is nil", `comes after "otle"`, "adapter y waits for a cycle"} {
		want = append(want, [2]string{"bootstrap_test.go:", text})
	}

	expect.Equal(t, app, nil)
	expect.Error(t, err, fmt.Sprintf("kick: %d problems stop start-up", len(want)))
next:
	for _, w := range want {
		for fault := range strings.SplitSeq(err.Error(), "\n\n") {
			if strings.HasPrefix(strings.TrimSpace(fault), w[0]) && strings.Contains(fault, w[1]) {
				continue next
			}
		}
		t.Errorf("no fault is %s…%s", w[0], w[1])
	}
}

type unbuildable struct{}

func (*unbuildable) Routes() []routing.Route {
	return []routing.Route{routing.Post("/", takes[misspelt])}
}

func TestAControllerThatCannotBeBuiltStillHasItsRoutesChecked(t *testing.T) {
	t.Parallel()
	_, err := quiet().Bootstrap([]kick.Module{{Controllers: []kick.Mount{kick.Controller("/", func(absent) *unbuildable { return nil })}}})
	expect.Error(t, err, "2 problems", "no module provides", "requird")
}

func TestAnAdapterReportsAMistakeAtTheRoutesLine(t *testing.T) {
	t.Parallel()
	modules, site := testapp.Modules(routing.Get("/x", says(""))), here()
	_, err := quiet().Bootstrap(modules, kick.Hooks{OnRouteMount: func(_ *kick.Host, m kick.Mounted) error { return m.Routes[0].Errorf("has no summary") }})
	expect.Error(t, err, "1 problem stops", site+"GET /x: has no summary")
}

func TestPrefixAndVersionCanBeChangedOrDropped(t *testing.T) {
	t.Parallel()
	mount := kick.Controller("/x/", func() table { return table{routing.Get("/", says("ok"))} })
	for want, c := range map[string]struct {
		config kick.Config
		mount  kick.Mount
	}{
		"/api/v1/x":  {kick.Config{}, mount},
		"/rest/v3/x": {kick.Config{Prefix: "rest", Version: 3}, mount},
		"/x":         {kick.Config{Prefix: kick.NoPrefix, Version: kick.NoVersion}, mount},
		"/api/x":     {kick.Config{}, mount.Version(kick.NoVersion)},
		"/own/v2/x":  {kick.Config{Prefix: kick.NoPrefix, Version: kick.NoVersion}, mount.Prefix("/own").Version(2)},
	} {
		app := kicktest.NewWith(t, c.config, []kick.Module{{Controllers: []kick.Mount{c.mount}}})
		expect.Equal(t, app.Routes()[0].Path(), want)
		expect.Equal(t, app.Do("GET", want, nil).Body, "ok")
	}
}

func TestOneControllerCanBeMountedAtTwoVersions(t *testing.T) {
	t.Parallel()
	mount := kick.Controller("/x", func() table { return table{routing.Get("/", says("ok"))} })
	app := kicktest.New(t, []kick.Module{{Controllers: []kick.Mount{mount, mount.Version(2)}}})
	expect.Equal(t, app.Do("GET", "/api/v1/x", nil).Body+app.Do("GET", "/api/v2/x", nil).Body, "okok")
}

func TestTwoAppsShareAModuleAndNoState(t *testing.T) {
	t.Parallel()
	key := routing.NewKey[string]("name")
	route := routing.Get("/", func(ctx context.Context, _ none) (string, error) { return key.Get(ctx), nil },
		routing.Contribute(key, func(_ context.Context, name string) (string, error) { return name, nil }))
	modules := testapp.Modules(route)
	modules[0].Providers = []di.Provider{di.Value("one")}
	one, two := kicktest.New(t, modules), kicktest.NewWith(t, kick.Config{Overrides: []di.Provider{di.Value("two")}}, modules)
	expect.Equal(t, one.Do("GET", "/", nil).Body, "one")
	expect.NoError(t, one.Shutdown(t.Context()))
	one.Do("GET", "/", nil).Problem(503)
	expect.Equal(t, two.Do("GET", "/", nil).Body, "two")
}
