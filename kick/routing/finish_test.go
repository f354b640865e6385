package routing_test

import (
	"context"
	"errors"
	"io"
	"math"
	"net/http"
	"net/http/httptest"
	"strings"
	"testing"
	"time"

	"github.com/labstack/echo/v4"
	"github.com/labstack/echo/v4/middleware"

	"github.com/kickgo/kickgo/internal/expect"
	"github.com/kickgo/kickgo/kick"
	"github.com/kickgo/kickgo/kick/kicktest"
	"github.com/kickgo/kickgo/kick/problem"
	"github.com/kickgo/kickgo/kick/routing"
)

// finishes returns the contributor of a transaction whose commit returns failure.
func (tr *trace) finishes(name string, failure error) routing.Contributor[string] {
	return routing.Contribute(textKey(), func(context.Context, none) (string, error) { return name, nil }).
		Finish(func(ctx context.Context, name string, outcome error) error {
			if ctx.Err() != nil {
				tr.add("cancelled")
			}
			if outcome != nil {
				tr.add("roll back " + name)
				return outcome
			}
			tr.add("commit " + name)
			return failure
		})
}

// A spy records when a response begins.
type spy struct {
	*httptest.ResponseRecorder
	tr *trace
}

func (s spy) WriteHeader(status int) {
	s.tr.add(http.StatusText(status))
	s.ResponseRecorder.WriteHeader(status)
}

func timeout(limit time.Duration) routing.Option {
	return routing.Use(func(next echo.HandlerFunc) echo.HandlerFunc {
		return func(c echo.Context) error {
			ctx, cancel := context.WithTimeout(c.Request().Context(), limit)
			defer cancel()
			c.SetRequest(c.Request().WithContext(ctx))
			return next(c)
		}
	})
}

func TestValuesFinishInReverseBeforeTheResponseBegins(t *testing.T) {
	t.Parallel()
	var tr trace
	app := appWith(t, routing.Post("/", gives("made"), routing.Status(201), tr.finishes("late", nil).AfterValidation(), tr.finishes("a", nil), tr.finishes("b", nil)))
	app.ServeHTTP(spy{httptest.NewRecorder(), &tr}, httptest.NewRequest(http.MethodPost, "/", nil))
	expect.Equal(t, tr.take(), "commit late, commit b, commit a, Created")
}

func TestAFailedCommitReplacesEverySortOfResponse(t *testing.T) {
	t.Parallel()
	large := strings.Repeat("made", 50_000)
	raw := func(handle echo.HandlerFunc, opts ...routing.Option) routing.Route {
		return routing.Handle("POST", "/", handle, opts...)
	}
	for name, route := range map[string]func() routing.Route{
		"JSON":     func() routing.Route { return routing.Post("/", gives([]string{large}), routing.Status(201)) },
		"none":     func() routing.Route { return routing.Post("/", gives(none{})) },
		"redirect": func() routing.Route { return routing.Post("/", gives(routing.Redirect{URL: "/made"})) },
		"gzip":     func() routing.Route { return routing.Post("/", gives(large), routing.Use(middleware.Gzip())) },
		"file": func() routing.Route {
			return routing.Post("/", gives(routing.File{Name: "made", Content: strings.NewReader(large)}))
		},
		"stream": func() routing.Route {
			return routing.Post("/", gives(routing.Stream{Write: func(context.Context, io.Writer) error { panic("written") }}))
		},
		"raw": func() routing.Route {
			return raw(func(c echo.Context) error { return c.JSON(http.StatusCreated, large) })
		},
		"raw silent": func() routing.Route { return raw(func(echo.Context) error { return nil }) },
		"raw flushed": func() routing.Route {
			return raw(func(c echo.Context) error {
				c.Response().Flush()
				_, _ = io.WriteString(c.Response(), large)
				return nil
			})
		},
	} {
		for _, global := range [][]echo.MiddlewareFunc{{marking("kept")}, {marking("kept"), middleware.Gzip()}} {
			t.Run(name, func(t *testing.T) {
				t.Parallel()
				var tr trace
				login := routing.Contribute(textKey(), func(ctx context.Context, _ none) (string, error) {
					routing.SetCookie(ctx, &http.Cookie{Name: "session", Value: "made", Secure: true, HttpOnly: true, SameSite: http.SameSiteLaxMode})
					return "", nil
				})
				app := kicktest.NewWith(t, kick.Config{Middleware: global}, []kick.Module{{
					Controllers: table{route()}.AtRoot(tr.finishes("a", nil), tr.finishes("b", problem.New(http.StatusConflict, "try again")), login)}})
				res := app.WithHeader("Accept-Encoding", "gzip").Do("POST", "/", nil)
				expect.Equal(t, res.Problem(http.StatusConflict).Detail, "try again")
				expect.Equal(t, tr.take(), "commit b, roll back a")
				for _, header := range []string{"Set-Cookie", "Location", "Content-Disposition", "Content-Encoding"} {
					expect.Equal(t, res.Header.Get(header), "")
				}
				expect.Equal(t, res.Header.Get("X-Mark")+" "+res.Header.Get("X-Content-Type-Options"), "kept nosniff")
			})
		}
	}
}

func TestAFailedRequestRollsBack(t *testing.T) {
	t.Parallel()
	waits := func(ctx context.Context, _ none) (none, error) { <-ctx.Done(); return none{}, nil }
	for name, c := range map[string]struct {
		route  routing.Route
		status int
	}{
		"error":       {routing.Get("/", failsWith(errors.New("lost"))), 500},
		"problem":     {routing.Get("/", failsWith(problem.New(404, "no"))), 404},
		"panic":       {routing.Get("/", func(context.Context, none) (none, error) { panic("oops") }), 500},
		"raw 4xx":     {routing.Handle("GET", "/", func(c echo.Context) error { return c.NoContent(400) }), 400},
		"set 4xx":     {routing.Get("/", func(ctx context.Context, _ none) (int, error) { routing.SetStatus(ctx, 409); return 0, nil }), 409},
		"unencodable": {routing.Get("/", gives(math.NaN())), 500},
		"timeout":     {routing.Get("/", waits, timeout(time.Millisecond)), 504},
		"contributor": {routing.Get("/", gives(""), routing.Contribute(textKey(), func(context.Context, none) (string, error) { return "", io.EOF })), 500},
		"finish":      {routing.Get("/", gives(""), routing.Contribute(textKey(), gives("")).Finish(func(context.Context, string, error) error { panic("oops") })), 500},
	} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			var tr trace
			app := kicktest.New(t, []kick.Module{{Controllers: table{c.route}.AtRoot(tr.finishes("tx", nil))}})
			expect.Equal(t, app.Do("GET", "/", nil).Status, c.status)
			expect.Equal(t, tr.take(), "roll back tx")
		})
	}
}

func TestACallerWhoHangsUpRollsBackUnderALiveContext(t *testing.T) {
	t.Parallel()
	var tr trace
	ctx, hangUp := context.WithCancel(t.Context())
	defer hangUp()
	app := appWith(t, routing.Post("/", func(context.Context, none) (string, error) { hangUp(); return "made", nil }, tr.finishes("tx", nil)))
	w := httptest.NewRecorder()
	app.ServeHTTP(w, httptest.NewRequestWithContext(ctx, http.MethodPost, "/", nil))
	expect.Equal(t, w.Code, 499)
	expect.Equal(t, tr.take(), "roll back tx")
}

func TestMiddlewareThatReleasesItsOwnContextDoesNotCauseARollBack(t *testing.T) {
	t.Parallel()
	var tr trace
	// Gzip holds the status back until the timeout inside it has been released.
	app := appWith(t, routing.Delete("/", gives(none{}), tr.finishes("tx", nil), routing.Use(middleware.Gzip()), timeout(time.Hour)))
	expect.Equal(t, app.WithHeader("Accept-Encoding", "gzip").Do("DELETE", "/", nil).Status, http.StatusNoContent)
	expect.Equal(t, tr.take(), "commit tx")
}

func TestNoValueIsOpenedOnceItCouldNotBeFinished(t *testing.T) {
	t.Parallel()
	var tr trace
	eager := routing.Use(func(next echo.HandlerFunc) echo.HandlerFunc {
		return func(c echo.Context) error { c.Response().WriteHeader(http.StatusAccepted); return next(c) }
	})
	late := tr.contributes(textKey(), "opened").AfterValidation().Finish(func(context.Context, string, error) error { return nil })
	appWith(t, routing.Post("/", gives(""), eager, late)).Do("POST", "/", nil)
	expect.Equal(t, tr.take(), "")
}
