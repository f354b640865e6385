package routing_test

import (
	"context"
	"errors"
	"fmt"
	"io"
	"net/http"
	"strings"
	"testing"

	"github.com/labstack/echo/v4"

	"github.com/kickgo/kickgo/internal/expect"
	"github.com/kickgo/kickgo/kick"
	"github.com/kickgo/kickgo/kick/kicktest"
	"github.com/kickgo/kickgo/kick/problem"
	"github.com/kickgo/kickgo/kick/routing"
)

func summary(res *kicktest.Response) string {
	return fmt.Sprintf("%d|%s|%s", res.Status, res.Header.Get("Content-Type"), res.Body)
}

func TestAnOutputsTypeDecidesHowItIsSent(t *testing.T) {
	t.Parallel()
	hello := func(_ context.Context, w io.Writer) error { _, err := io.WriteString(w, "hello"); return err }
	for want, route := range map[string]routing.Route{
		`200|application/json|{"a":"<b>"}`:    routing.Get("/", gives(map[string]string{"a": "<b>"})),
		`201|application/json|[]`:             routing.Get("/", gives([]int(nil)), routing.Status(201)),
		`204||`:                               routing.Get("/", gives(none{})),
		`202||`:                               routing.Get("/", gives(none{}), routing.Status(202)),
		`200|text/plain; charset=utf-8|hello`: routing.Get("/", gives("hello")),
		`200|application/octet-stream|hello`:  routing.Get("/", gives([]byte("hello"))),
		`303||`:                               routing.Get("/", gives(routing.Redirect{URL: "/x"})),
		`308||`:                               routing.Get("/", gives(&routing.Redirect{URL: "/x"}), routing.Status(308)),
		`200|text/csv|hello`:                  routing.Get("/", gives(routing.Stream{ContentType: "text/csv", Write: hello})),
		`201|image/png|hello`:                 routing.Get("/", gives(routing.File{Name: "a.png", Content: strings.NewReader("hello")}), routing.Status(201)),
		`200|application/octet-stream|`:       routing.Get("/", gives(&routing.File{Content: io.MultiReader()})),
	} {
		expect.Equal(t, summary(appWith(t, route).Do("GET", "/", nil)), want)
	}
}

func TestAHandlerSetsStatusHeadersAndCookies(t *testing.T) {
	t.Parallel()
	res := appWith(t, routing.Get("/", func(ctx context.Context, _ none) (string, error) {
		routing.SetStatus(ctx, http.StatusAccepted)
		routing.Header(ctx).Set("Content-Type", "text/html")
		for _, name := range []string{"a", "b"} {
			routing.SetCookie(ctx, &http.Cookie{Name: name, Value: "1", Secure: true, HttpOnly: true, SameSite: http.SameSiteLaxMode})
		}
		return routing.Request(ctx).URL.RawQuery, nil
	}, routing.Status(201))).Do("GET", "/?q", nil)
	expect.Equal(t, summary(res), "202|text/html|q")
	expect.Equal(t, len(res.Header["Set-Cookie"]), 2)
}

func TestOutsideARequestTheAccessorsAreHarmless(t *testing.T) {
	t.Parallel()
	ctx := t.Context()
	routing.SetStatus(ctx, 201)
	routing.Header(ctx).Set("A", "b")
	_, err := routing.Body(ctx)
	expect.Equal(t, err != nil && routing.Request(ctx) == nil && routing.RequestID(ctx)+routing.RouteOf(ctx).Path()+routing.ClientOf(ctx).Host == "", true)
}

func TestAnErrorDropsTheHeadersThatDescribedTheAnswer(t *testing.T) {
	t.Parallel()
	for cache, want := range map[string]string{"max-age=60": "", "no-store": "no-store"} {
		res := appWith(t, routing.Get("/", func(ctx context.Context, _ none) (none, error) {
			for _, name := range []string{"Cache-Control", "Etag", "Location", "Content-Encoding", "Content-Type"} {
				routing.Header(ctx).Set(name, cache)
			}
			return none{}, &problem.Problem{Status: http.StatusTooManyRequests, Header: http.Header{"retry-after": {"3"}}}
		})).Do("GET", "/", nil)
		res.Problem(http.StatusTooManyRequests)
		expect.Equal(t, res.Header.Get("Etag")+res.Header.Get("Location")+res.Header.Get("Content-Encoding")+res.Header.Get("Retry-After"), "3")
		expect.Equal(t, res.Header.Get("Cache-Control"), want)
	}
}

func TestErrorsAreMappedNarrowestFirst(t *testing.T) {
	t.Parallel()
	maps := func(target error, status int) routing.Option {
		return routing.MapError(func(err error) *problem.Problem {
			if errors.Is(err, target) {
				return problem.New(status, "mapped")
			}
			return nil
		})
	}
	app := kicktest.New(t, []kick.Module{{Global: []routing.Option{maps(io.EOF, 404)}, Controllers: table{
		routing.Get("/404", failsWith(fmt.Errorf("reading: %w", io.EOF)), maps(io.ErrClosedPipe, 400)),
		routing.Get("/410", failsWith(io.EOF), maps(io.EOF, 410)),
		routing.Get("/409", failsWith(fmt.Errorf("saving: %w", &problem.Problem{Status: 409, Cause: io.EOF}))),
		routing.Get("/500", failsWith(io.EOF), routing.MapError(func(error) *problem.Problem { panic("oops") })),
	}.AtRoot()}})
	for _, status := range []int{404, 410, 409, 500} {
		app.Do("GET", fmt.Sprint("/", status), nil).Problem(status)
	}
}

func TestHeadDoesNotStartAStream(t *testing.T) {
	t.Parallel()
	app := appWith(t, routing.Get("/", gives(routing.Stream{ContentType: "text/csv", Write: func(context.Context, io.Writer) error { panic("started") }})))
	expect.Equal(t, summary(app.Do("HEAD", "/", nil)), "200|text/csv|")
}

func TestAGuardAndTheHandlerBothGetTheBodysExactBytes(t *testing.T) {
	t.Parallel()
	type event struct {
		Kind string `json:"kind"`
	}
	const sent = "\ufeff{ \"kind\" :\r\n\"p\\u0061id\" }\n"
	var tr trace
	see := func(ctx context.Context) error {
		body, err := routing.Body(ctx)
		tr.add(string(body))
		return err
	}
	app := appWith(t, routing.Post("/", func(ctx context.Context, e event) (string, error) { return e.Kind, see(ctx) },
		routing.Use(func(next echo.HandlerFunc) echo.HandlerFunc {
			return func(c echo.Context) error { return errors.Join(see(c.Request().Context()), next(c)) }
		})))
	expect.Equal(t, app.Do("POST", "/", sent).Body, "paid")
	expect.Equal(t, tr.take(), sent+", "+sent)
}
