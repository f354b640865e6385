package routing_test

import (
	"context"
	"crypto/hmac"
	"crypto/sha256"
	"encoding/hex"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"log"
	"net/http"
	"net/http/httptest"
	"strings"

	"github.com/labstack/echo/v4"

	"github.com/kickgo/kickgo/internal/testapp"
	"github.com/kickgo/kickgo/kick"
	"github.com/kickgo/kickgo/kick/problem"
	"github.com/kickgo/kickgo/kick/routing"
)

// try sends a request such as "POST /x {}" to an app of one route, and prints the status,
// the named headers and the body of its answer.
func try(route routing.Route, request string, headers ...string) {
	app, err := kick.Config{NoRequestLog: true}.Bootstrap(testapp.Modules(route))
	if err != nil {
		log.Fatal(err)
	}
	parts := append(strings.SplitN(request, " ", 3), "")
	w, r := httptest.NewRecorder(), httptest.NewRequest(parts[0], parts[1], strings.NewReader(parts[2]))
	r.Header.Set("Content-Type", "application/json")
	app.ServeHTTP(w, r)
	line := fmt.Sprint(w.Code)
	for _, name := range headers {
		line += " " + name + ": " + w.Header().Get(name)
	}
	fmt.Println(strings.TrimSpace(line + " " + w.Body.String()))
}

func ExamplePost() {
	type Note struct {
		Book string `path:"book"`
		Text string `json:"text" validate:"required"`
	}
	create := func(ctx context.Context, in Note) ([]string, error) {
		routing.Header(ctx).Set("Location", "/books/"+in.Book+"/notes/1")
		return []string{in.Text}, nil
	}
	route := routing.Post("/books/:book/notes", create, routing.Status(http.StatusCreated))
	try(route, `POST /books/7/notes {"text":"Lovely"}`, "Location")
	// Output: 201 Location: /books/7/notes/1 ["Lovely"]
}

func ExampleRedirect() {
	try(routing.Get("/old", func(context.Context, routing.None) (routing.Redirect, error) {
		return routing.Redirect{URL: "/new"}, nil
	}), "GET /old", "Location")
	// Output: 303 Location: /new
}

func ExampleFile() {
	report := func(context.Context, routing.None) (routing.File, error) {
		return routing.File{Name: "report.csv", ContentType: "text/csv", Content: strings.NewReader("a,b")}, nil
	}
	try(routing.Get("/report", report), "GET /report", "Content-Disposition")
	// Output: 200 Content-Disposition: attachment; filename=report.csv a,b
}

func ExampleStream() {
	count := func(context.Context, routing.None) (routing.Stream, error) {
		return routing.Stream{ContentType: "text/plain", Write: func(ctx context.Context, w io.Writer) error {
			for i := 1; i <= 3 && ctx.Err() == nil; i++ {
				fmt.Fprint(w, i, ";")
			}
			return ctx.Err()
		}}, nil
	}
	try(routing.Get("/count", count), "GET /count")
	// Output: 200 1;2;3;
}

// A webhook's signature covers the bytes that were sent, not the values that they decode to.
func ExampleBody() {
	secret := []byte("shared with the sender")
	signed := func(next echo.HandlerFunc) echo.HandlerFunc {
		return func(c echo.Context) error {
			body, err := routing.Body(c.Request().Context())
			if err != nil {
				return err
			}
			mac := hmac.New(sha256.New, secret)
			mac.Write(body)
			if sent, _ := hex.DecodeString(c.Request().Header.Get("X-Signature")); !hmac.Equal(sent, mac.Sum(nil)) {
				return problem.New(http.StatusUnauthorized, "the signature does not match")
			}
			return next(c)
		}
	}
	try(routing.Post("/hook", gives("thanks"), routing.Use(signed)), "POST /hook {}")
	// Output: 401 {"title":"Unauthorized","status":401,"detail":"the signature does not match"}
}

func ExampleMapError() {
	notFound := routing.MapError(func(err error) *problem.Problem {
		if errors.Is(err, fs.ErrNotExist) {
			return problem.New(http.StatusNotFound, "there is no such thing")
		}
		return nil
	})
	try(routing.Get("/thing", failsWith(fs.ErrNotExist), notFound), "GET /thing")
	// Output: 404 {"title":"Not Found","status":404,"detail":"there is no such thing"}
}

func ExampleHandle() {
	route := routing.Handle(http.MethodGet, "/legacy/:id", func(c echo.Context) error {
		return c.String(http.StatusOK, "item "+c.Param("id"))
	})
	try(route, "GET /legacy/7")
	// Output: 200 item 7
}

type Owner string

func (o Owner) AttachTo(m *routing.Metadata) { m.Add(o) }

func ExampleRoute_Meta() {
	route := routing.Get("/invoices", gives("[]"), Owner("billing"))
	fmt.Println(route.Meta[Owner]())
	// Output: billing true
}

func ExampleFlag() {
	beta, internal := routing.NewFlag("beta"), routing.NewFlag("internal")
	route := routing.Get("/search", gives("[]"), beta)
	fmt.Println(route.Flags(), routing.All(beta, routing.Not(internal)).Match(route))
	// Output: [beta] true
}

func ExampleUsePerRoute() {
	maxAge := routing.NewValueFlag[int]("cache.max-age")
	caching := routing.UsePerRoute(func(r routing.Route) echo.MiddlewareFunc {
		seconds, on := maxAge.Get(r)
		if !on {
			return nil
		}
		value := fmt.Sprintf("max-age=%d", seconds)
		return func(next echo.HandlerFunc) echo.HandlerFunc {
			return func(c echo.Context) error {
				c.Response().Header().Set("Cache-Control", value)
				return next(c)
			}
		}
	})
	try(routing.Get("/logo", gives("K"), caching, maxAge.Set(60)), "GET /logo", "Cache-Control")
	// Output: 200 Cache-Control: max-age=60 K
}
