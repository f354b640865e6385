package routing_test

import (
	"bytes"
	"compress/gzip"
	"errors"
	"fmt"
	"io/fs"
	"mime/multipart"
	"net/http"
	"os"
	"testing"

	"github.com/labstack/echo/v4"
	"github.com/labstack/echo/v4/middleware"

	"github.com/kickgo/kickgo/internal/expect"
	"github.com/kickgo/kickgo/kick/routing"
)

func TestARawHandlerHasParametersValuesAndProblems(t *testing.T) {
	t.Parallel()
	app := appWith(t, routing.Handle("GET", "/:id", func(c echo.Context) error {
		if c.Param("id") == "gone" {
			return echo.NewHTTPError(http.StatusGone, "it was removed")
		}
		return c.String(http.StatusOK, c.Param("id")+" "+Tenant.Get(c.Request().Context()))
	}, FindTenant, routing.Use(marking("a"), marking("b"))))
	res := app.WithHost("acme.test").Do("GET", "/a%2Fb", nil)
	expect.Equal(t, fmt.Sprint(res.Body, res.Header["X-Mark"]), "a/b acme[a b]")
	expect.Equal(t, app.WithHost("acme.test").Do("GET", "/gone", nil).Problem(http.StatusGone).Detail, "it was removed")
}

func TestARawHandlerCanReadABodyAgainAfterMiddlewareReplacedIt(t *testing.T) {
	t.Parallel()
	var packed bytes.Buffer
	zip := gzip.NewWriter(&packed)
	fmt.Fprint(zip, "plain")
	expect.Equal(t, zip.Close(), nil)
	app := appWith(t, routing.Handle("POST", "/", func(c echo.Context) error {
		if _, err := routing.Body(c.Request().Context()); err != nil {
			return err
		}
		return c.Stream(http.StatusOK, "text/plain", c.Request().Body)
	}, routing.Use(middleware.Decompress())))
	expect.Equal(t, app.WithHeader("Content-Encoding", "gzip").Do("POST", "/", packed.Bytes()).Body, "plain")
}

func TestAnUploadsTemporaryFileIsRemoved(t *testing.T) {
	t.Parallel()
	var body bytes.Buffer
	form := multipart.NewWriter(&body)
	part, _ := form.CreateFormFile("f", "f.txt")
	fmt.Fprint(part, "more than one byte")
	expect.Equal(t, form.Close(), nil)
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
	expect.Equal(t, res.Status, http.StatusCreated)
	_, err := os.Stat(res.Body)
	expect.Equal(t, errors.Is(err, fs.ErrNotExist), true)
}
