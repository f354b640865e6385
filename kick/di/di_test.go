package di_test

import (
	"context"
	"errors"
	"fmt"
	"log/slog"
	"strings"
	"sync"
	"testing"

	"go.uber.org/goleak"

	"github.com/kickgo/kickgo/internal/expect"
	"github.com/kickgo/kickgo/kick"
	"github.com/kickgo/kickgo/kick/di"
	"github.com/kickgo/kickgo/kick/kicktest"
	"github.com/kickgo/kickgo/kick/routing"
)

func TestMain(m *testing.M) { goleak.VerifyTestMain(m) }

type (
	a struct{ _ int }
	b struct{ _ int }
	c struct{ _ int }
	d struct{ _ int }
)

// steps records what happened, in order.
type steps []string

func (s *steps) hook(step string, err error) func(context.Context) error {
	return func(context.Context) error { *s = append(*s, step); return err }
}

func (s *steps) want(t *testing.T, want string) {
	t.Helper()
	if got := strings.Join(*s, ", "); got != want {
		t.Errorf("got %q, want %q", got, want)
	}
}

// service provides a *T that depends on a D, and whose start hook returns failure.
func service[T, D any](s *steps, failure error) di.Provider {
	return di.Provide(func(l *di.Lifecycle, _ D) *T {
		name := strings.TrimPrefix(fmt.Sprintf("%T", *new(T)), "di_test.")
		l.OnStart(s.hook("start "+name, failure))
		l.OnStop(s.hook("stop "+name, nil))
		return new(T)
	})
}

type nothing = *slog.Logger

func module(providers ...di.Provider) []kick.Module { return []kick.Module{{Providers: providers}} }

func TestEveryServiceIsBuiltOnceAtBootAndResolvesFromAnyGoroutine(t *testing.T) {
	t.Parallel()
	var built []*a
	app := kicktest.New(t, []kick.Module{
		{Providers: []di.Provider{di.Provide(func(*a) *b { return nil }), di.Provide(func(*a, *kick.App, ...int) *c { return nil })}},
		{Providers: []di.Provider{di.Provide(func() *a { built = append(built, &a{}); return built[0] })}},
	})
	if len(built) != 1 {
		t.Fatalf("built %d times", len(built))
	}
	var wg sync.WaitGroup
	for range 8 {
		wg.Go(func() {
			if got, err := di.Resolve[*a](app.Container()); got != built[0] {
				t.Errorf("got another instance: %v", err)
			}
			_, err := di.Resolve[*d](app.Container())
			expect.Error(t, err, "no module provides *di_test.d")
		})
	}
	wg.Wait()
}

func TestNamedInstancesAreToldApart(t *testing.T) {
	t.Parallel()
	type deps struct {
		di.In
		Plain   string
		Replica string `name:"replica"`
		Spare   string `name:"spare" optional:"true"`
	}
	app := kicktest.NewWith(t, kick.Config{Overrides: []di.Provider{di.Value("fake").Named("replica")}},
		module(di.Value("main"), di.Value("real").Named("replica"), di.Provide(func(in deps) []string { return []string{in.Plain, in.Replica, in.Spare} })))
	got, _ := di.Resolve[[]string](app.Container())
	named, _ := di.ResolveNamed[string](app.Container(), "replica")
	(*steps)(&got).want(t, "main, fake, ")
	(&steps{named}).want(t, "fake")
}

func TestAMissingProviderComesWithTheLikelyFix(t *testing.T) {
	t.Parallel()
	wantsStore := di.Provide(func(Store) *a { return nil })
	for fix, providers := range map[string][]di.Provider{
		"*di_test.SQLStore implements it: add di.Bind[di_test.Store](di_test.NewSQLStore)": {wantsStore, di.Provide(NewSQLStore), di.Value(&DB{})},
		"NewSQLStore provides di_test.Store: ask for that":                                 {di.Bind[Store](NewSQLStore), di.Value(&DB{}), di.Provide(func(*SQLStore) *a { return nil })},
		"provides *di_test.a: ask for that":                                                {di.Value(&a{}), di.Provide(func(a) *b { return nil })},
		`there is a *di_test.a named "x"`:                                                  {di.Value(&a{}).Named("x"), di.Provide(func(*a) *b { return nil })},
	} {
		_, err := kick.Bootstrap(module(providers...))
		expect.Error(t, err, "1 problem stops", "di_test.go:", fix)
	}
}

func TestAFailedConstructorIsReportedOnceAndItsDependantsAreNotBuilt(t *testing.T) {
	t.Parallel()
	cause := errors.New("no DSN")
	_, err := kick.Bootstrap(module(di.Provide(func(*a) *b { panic("built") }), di.Provide(func() (*a, error) { return nil, cause })))
	if expect.Error(t, err, "1 problem stops"); !errors.Is(err, cause) {
		t.Errorf("the cause is lost: %v", err)
	}
}

func TestAZeroProviderIsReportedAtTheCallToBootstrap(t *testing.T) {
	t.Parallel()
	_, err := kick.Bootstrap(module(di.Provider{}))
	expect.Error(t, err, "di_test.go:", "a zero di.Provider")
}

func TestAnOverrideDropsWhatOnlyTheReplacedProviderNeeded(t *testing.T) {
	t.Parallel()
	config := kick.Config{Overrides: []di.Provider{di.Value(&a{})}}
	var alone, shared, contributed steps
	chain := func(s *steps) []di.Provider {
		return []di.Provider{service[a, *b](s, nil), service[b, *c](s, nil), service[c, nothing](s, nil)}
	}
	kicktest.NewWith(t, config, module(chain(&alone)...))
	alone.want(t, "")
	kicktest.NewWith(t, config, module(append(chain(&shared), service[d, *c](&shared, nil))...))
	shared.want(t, "start c, start d")

	kicktest.NewWith(t, config, []kick.Module{{Providers: chain(&contributed), Controllers: []kick.Mount{
		kick.Controller("/", newController, routing.Contribute(routing.NewKey[int]("k"), func(context.Context, *c) (int, error) { return 0, nil })),
	}}})
	contributed.want(t, "start c")
}

type controller struct{ text string }

func newController() *controller { return &controller{"built"} }

func (c *controller) Routes() []routing.Route {
	return []routing.Route{routing.Get("/", func(context.Context, routing.None) (string, error) { return c.text, nil })}
}

func TestAnOverrideNeverDropsAController(t *testing.T) {
	t.Parallel()
	app := kicktest.NewWith(t, kick.Config{Overrides: []di.Provider{di.Value(&a{})}}, []kick.Module{{
		Providers:   []di.Provider{di.Provide(func(*controller) *a { return nil })},
		Controllers: []kick.Mount{kick.Controller("/", newController)},
	}})
	(&steps{app.Do("GET", "/api/v1", nil).Body}).want(t, "built")
}

func TestAnOverrideThatReplacesNothingStopsBoot(t *testing.T) {
	t.Parallel()
	_, err := kick.Config{Overrides: []di.Provider{di.Value(FakeStore{})}}.Bootstrap(module(di.Bind[Store](NewSQLStore), di.Value(&DB{})))
	expect.Error(t, err, "the override of di_test.FakeStore replaces nothing", "use di.Value[di_test.Store]")
}

func TestServicesStartInDependencyOrderAndStopInReverse(t *testing.T) {
	t.Parallel()
	var s steps
	app := kicktest.New(t, module(service[c, *b](&s, nil), service[a, nothing](&s, nil), service[b, *a](&s, nil)))
	if err := app.Shutdown(t.Context()); err != nil {
		t.Fatal(err)
	}
	s.want(t, "start a, start b, start c, stop c, stop b, stop a")
}

func TestAFailedStartStopsWhatHadStarted(t *testing.T) {
	t.Parallel()
	var s steps
	_, err := kick.Bootstrap(module(service[a, nothing](&s, nil), service[b, *a](&s, nil), service[c, *b](&s, errors.New("down")), service[d, *c](&s, nil)))
	expect.Error(t, err, "di_test.go:", "*di_test.c did not start: down")
	s.want(t, "start a, start b, start c, stop b, stop a")
}

func TestAServiceThatHalfStartedUndoesThatHalf(t *testing.T) {
	t.Parallel()
	var s steps
	_, err := kick.Bootstrap(module(di.Provide(func(l *di.Lifecycle) *a {
		l.OnStart(s.hook("connect", nil))
		l.OnStop(s.hook("disconnect", nil))
		l.OnStart(s.hook("subscribe", errors.New("refused")))
		l.OnStop(s.hook("unsubscribe", nil))
		return nil
	})))
	expect.Error(t, err, "refused")
	s.want(t, "connect, subscribe, disconnect")
}

func TestNothingStartsOnABootWithAMistake(t *testing.T) {
	t.Parallel()
	var s steps
	_, err := kick.Bootstrap(module(service[a, nothing](&s, nil), service[b, *d](&s, nil)))
	expect.Error(t, err, "no module provides")
	s.want(t, "")
}

func TestHealthChecksRunSideBySideAndNameTheirServices(t *testing.T) {
	t.Parallel()
	meet := make(chan struct{})
	app := kicktest.New(t, module(
		di.Provide(func(l *di.Lifecycle) *a {
			l.OnHealth(func(context.Context) error { <-meet; return errors.New("full") })
			return nil
		}),
		di.Provide(func(l *di.Lifecycle) *b {
			l.OnHealth(func(context.Context) error { close(meet); panic("oops") })
			return nil
		})))
	expect.Error(t, app.Container().Health(t.Context()), "*di_test.a: full", "*di_test.b: panic: oops")
}
