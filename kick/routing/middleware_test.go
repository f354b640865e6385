package routing_test

import (
	"context"
	"errors"
	"io"
	"net/http"
	"testing"

	"github.com/labstack/echo/v4"

	"github.com/kickgo/kickgo/internal/expect"
	"github.com/kickgo/kickgo/kick"
	"github.com/kickgo/kickgo/kick/di"
	"github.com/kickgo/kickgo/kick/kicktest"
	"github.com/kickgo/kickgo/kick/routing"
)

func marking(value string) echo.MiddlewareFunc {
	return func(next echo.HandlerFunc) echo.HandlerFunc {
		return func(c echo.Context) error { c.Response().Header().Add("X-Mark", value); return next(c) }
	}
}

func TestGlobalMiddlewareIsMadeOnceAndVariesByFlag(t *testing.T) {
	t.Parallel()
	var tr trace
	flag := routing.NewFlag("marked")
	app := kicktest.New(t, []kick.Module{{
		Providers:   []di.Provider{di.Value("from the container")},
		Controllers: table{routing.Get("/on", gives(""), flag), routing.Get("/off", gives(""))}.AtRoot(),
	}}, kick.Use(kick.AfterGlobal, routing.UseFrom(func(mark string) func(routing.Route) echo.MiddlewareFunc {
		tr.add("made")
		return func(r routing.Route) echo.MiddlewareFunc {
			if tr.add("for " + r.Path()); flag.Match(r) {
				return marking(mark)
			}
			return nil
		}
	})))
	for path, want := range map[string]string{"/on": "from the container", "/off": "", "/miss": ""} {
		expect.Equal(t, app.Do("GET", path, nil).Header.Get("X-Mark"), want)
	}
	expect.Equal(t, tr.take(), "made, for , for /on, for /off")
}

func TestAMiddlewareConstructorThatFailsRunsOnce(t *testing.T) {
	t.Parallel()
	calls := 0
	_, err := kick.Bootstrap([]kick.Module{{Controllers: table{routing.Get("/a", gives("")), routing.Get("/b", gives(""))}.
		AtRoot(routing.UseFrom(func() (echo.MiddlewareFunc, error) { calls++; return nil, io.EOF }))}})
	expect.Equal(t, errors.Is(err, io.EOF), true)
	expect.Equal(t, calls, 1)
}

func TestAHandlerSeesWhatMiddlewareAddsToTheContext(t *testing.T) {
	t.Parallel()
	type key struct{}
	with := func(parent func(echo.Context) context.Context) routing.Option {
		return routing.Use(func(next echo.HandlerFunc) echo.HandlerFunc {
			return func(c echo.Context) error {
				c.SetRequest(c.Request().WithContext(context.WithValue(parent(c), key{}, "added")))
				return next(c)
			}
		})
	}
	read := func(ctx context.Context, _ none) (string, error) { return ctx.Value(key{}).(string), nil }
	app := appWith(t, routing.Get("/derived", read, with(func(c echo.Context) context.Context { return c.Request().Context() })),
		routing.Get("/replaced", read, with(func(echo.Context) context.Context { return context.Background() })))
	expect.Equal(t, app.Do("GET", "/derived", nil).Body, "added")
	app.Do("GET", "/replaced", nil).Problem(http.StatusInternalServerError)
}
