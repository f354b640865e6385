package routing_test

import (
	"context"
	"errors"
	"fmt"
	"io"
	"net/http"
	"strings"
	"testing"
	"testing/iotest"
	"time"

	"github.com/labstack/echo/v4"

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
		equal(t, summary(appWith(t, route).Do("GET", "/", nil)), want)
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
	equal(t, summary(res), "202|text/html|q")
	equal(t, len(res.Header["Set-Cookie"]), 2)
}

func TestOutsideARequestTheAccessorsAreHarmless(t *testing.T) {
	t.Parallel()
	ctx := t.Context()
	routing.SetStatus(ctx, 201)
	routing.Header(ctx).Set("A", "b")
	_, err := routing.Body(ctx)
	equal(t, err != nil && routing.Request(ctx) == nil && routing.RequestID(ctx)+routing.RouteOf(ctx).Path()+routing.ClientOf(ctx).Host == "", true)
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
		equal(t, res.Header.Get("Etag")+res.Header.Get("Location")+res.Header.Get("Content-Encoding")+res.Header.Get("Retry-After"), "3")
		equal(t, res.Header.Get("Cache-Control"), want)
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
	}.mount()}})
	for _, status := range []int{404, 410, 409, 500} {
		app.Do("GET", fmt.Sprint("/", status), nil).Problem(status)
	}
}

type closeCounter struct {
	io.ReadSeeker
	closed *int
}

func (c closeCounter) Close() error { *c.closed++; return nil }

func TestAFileServesRangesAndConditionsAndIsClosed(t *testing.T) {
	t.Parallel()
	closed := 0
	app := appWith(t, routing.Get("/", func(context.Context, none) (routing.File, error) {
		return routing.File{Name: `..\up/a b.png`, ModTime: time.Unix(1e9, 0), Content: closeCounter{strings.NewReader("0123456789"), &closed}}, nil
	}))
	whole := app.Do("GET", "/", nil)
	equal(t, whole.Header.Get("Content-Disposition"), `attachment; filename="a b.png"`)
	equal(t, summary(app.Do("HEAD", "/", nil)), "200|image/png|")
	equal(t, summary(app.WithHeader("Range", "bytes=2-4").Do("GET", "/", nil)), "206|image/png|234")
	equal(t, summary(app.WithHeader("If-Modified-Since", whole.Header.Get("Last-Modified")).Do("GET", "/", nil)), "304||")
	beyond := app.WithHeader("Range", "bytes=50-").Do("GET", "/", nil)
	beyond.Problem(http.StatusRequestedRangeNotSatisfiable)
	equal(t, beyond.Header.Get("Content-Range"), "bytes */10")
	equal(t, closed, 5)
}

func TestAFileThatCannotBeReadNeverPassesForWhole(t *testing.T) {
	t.Parallel()
	failing := iotest.ErrReader(errors.New("bad disk"))
	app := appWith(t, routing.Get("/empty", gives(routing.File{})), routing.Get("/first", gives(routing.File{Content: failing})),
		routing.Get("/later", gives(routing.File{Content: io.MultiReader(strings.NewReader("half"), failing)})),
		routing.Get("/seeker", gives(routing.File{Content: struct {
			io.Reader
			io.Seeker
		}{failing, strings.NewReader("whole")}})))
	app.Do("GET", "/empty", nil).Problem(http.StatusInternalServerError)
	app.Do("GET", "/first", nil).Problem(http.StatusInternalServerError)
	for _, path := range []string{"/later", "/seeker"} {
		res, err := app.Client().Get("http://localhost" + path)
		if err == nil {
			err = res.Body.Close()
		}
		equal(t, errors.Is(err, io.ErrUnexpectedEOF), true)
	}
}

func TestHeadDoesNotStartAStream(t *testing.T) {
	t.Parallel()
	app := appWith(t, routing.Get("/", gives(routing.Stream{ContentType: "text/csv", Write: func(context.Context, io.Writer) error { panic("started") }})))
	equal(t, summary(app.Do("HEAD", "/", nil)), "200|text/csv|")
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
	equal(t, app.Do("POST", "/", sent).Body, "paid")
	equal(t, tr.take(), sent+", "+sent)
}
