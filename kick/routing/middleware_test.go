package routing_test

import (
	"bytes"
	"compress/gzip"
	"context"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"mime/multipart"
	"net/http"
	"os"
	"testing"

	"github.com/labstack/echo/v4"
	"github.com/labstack/echo/v4/middleware"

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
		Controllers: table{routing.Get("/on", gives(""), flag), routing.Get("/off", gives(""))}.mount(),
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
		equal(t, app.Do("GET", path, nil).Header.Get("X-Mark"), want)
	}
	equal(t, tr.take(), "made, for , for /on, for /off")
}

func TestAMiddlewareConstructorThatFailsRunsOnce(t *testing.T) {
	t.Parallel()
	calls := 0
	_, err := kick.Bootstrap([]kick.Module{{Controllers: table{routing.Get("/a", gives("")), routing.Get("/b", gives(""))}.
		mount(routing.UseFrom(func() (echo.MiddlewareFunc, error) { calls++; return nil, io.EOF }))}})
	equal(t, errors.Is(err, io.EOF), true)
	equal(t, calls, 1)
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
	equal(t, app.Do("GET", "/derived", nil).Body, "added")
	app.Do("GET", "/replaced", nil).Problem(http.StatusInternalServerError)
}

func TestARawHandlerHasParametersValuesAndProblems(t *testing.T) {
	t.Parallel()
	app := appWith(t, routing.Handle("GET", "/:id", func(c echo.Context) error {
		if c.Param("id") == "gone" {
			return echo.NewHTTPError(http.StatusGone, "it was removed")
		}
		return c.String(http.StatusOK, c.Param("id")+" "+Tenant.Get(c.Request().Context()))
	}, FindTenant, routing.Use(marking("a"), marking("b"))))
	res := app.WithHost("acme.test").Do("GET", "/a%2Fb", nil)
	equal(t, fmt.Sprint(res.Body, res.Header["X-Mark"]), "a/b acme[a b]")
	equal(t, app.WithHost("acme.test").Do("GET", "/gone", nil).Problem(http.StatusGone).Detail, "it was removed")
}

func TestARawHandlerCanReadABodyAgainAfterMiddlewareReplacedIt(t *testing.T) {
	t.Parallel()
	var packed bytes.Buffer
	zip := gzip.NewWriter(&packed)
	fmt.Fprint(zip, "plain")
	equal(t, zip.Close(), nil)
	app := appWith(t, routing.Handle("POST", "/", func(c echo.Context) error {
		if _, err := routing.Body(c.Request().Context()); err != nil {
			return err
		}
		return c.Stream(http.StatusOK, "text/plain", c.Request().Body)
	}, routing.Use(middleware.Decompress())))
	equal(t, app.WithHeader("Content-Encoding", "gzip").Do("POST", "/", packed.Bytes()).Body, "plain")
}

func TestAnUploadsTemporaryFileIsRemoved(t *testing.T) {
	t.Parallel()
	var body bytes.Buffer
	form := multipart.NewWriter(&body)
	part, _ := form.CreateFormFile("f", "f.txt")
	fmt.Fprint(part, "more than one byte")
	equal(t, form.Close(), nil)
	app := appWith(t, routing.Handle("POST", "/", func(c echo.Context) error {
		if err := c.Request().ParseMultipartForm(1); err != nil {
			return err
		}
		file, _, err := c.Request().FormFile("f")
		if err != nil {
			return err
		}
		defer file.Close()
		return c.String(http.StatusCreated, file.(*os.File).Name())
	}))
	res := app.WithHeader("Content-Type", form.FormDataContentType()).Do("POST", "/", body.Bytes())
	equal(t, res.Status, http.StatusCreated)
	_, err := os.Stat(res.Body)
	equal(t, errors.Is(err, fs.ErrNotExist), true)
}
