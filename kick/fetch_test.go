package kick_test

import (
	"bufio"
	"context"
	"errors"
	"fmt"
	"io"
	"net/http"
	"net/http/httptest"
	"strings"
	"testing"

	"github.com/labstack/echo/v4"

	"github.com/kickgo/kickgo/internal/expect"
	"github.com/kickgo/kickgo/internal/testapp"
	"github.com/kickgo/kickgo/kick/kicktest"
	"github.com/kickgo/kickgo/kick/routing"
)

func streams(write func(context.Context, io.Writer) error) func(context.Context, none) (routing.Stream, error) {
	return func(context.Context, none) (routing.Stream, error) { return routing.Stream{Write: write}, nil }
}

func TestFetchStreamsBothWays(t *testing.T) {
	t.Parallel()
	app := kicktest.New(t, testapp.Modules(routing.Post("/", streams(func(ctx context.Context, w io.Writer) error {
		_, err := io.Copy(w, routing.Request(ctx).Body)
		return err
	}))))
	body, send := io.Pipe()
	res, err := app.Fetch(request(t.Context(), "POST", "/", body))
	expect.NoError(t, err)
	defer res.Body.Close()
	replies := bufio.NewScanner(res.Body)
	for _, line := range []string{"one", "two"} {
		fmt.Fprintln(send, line)
		replies.Scan()
		expect.Equal(t, replies.Text(), line)
	}
	expect.NoError(t, send.Close())
	expect.Equal(t, replies.Scan(), false)
	expect.NoError(t, replies.Err())
}

func TestFetchDeliversALargeBodyWhole(t *testing.T) {
	t.Parallel()
	large := strings.Repeat("0123456789", 50_000)
	app := kicktest.New(t, testapp.Modules(routing.Get("/", says(large))))
	expect.Equal(t, app.Do("GET", "/", nil).Body == large, true)
}

func TestCancellingAFetchCancelsItsHandler(t *testing.T) {
	t.Parallel()
	ctx, cancel := context.WithCancel(t.Context())
	defer cancel()
	ended := make(chan error)
	app := kicktest.New(t, testapp.Modules(routing.Get("/", func(ctx context.Context, _ none) (none, error) {
		cancel()
		<-ctx.Done()
		ended <- ctx.Err()
		return none{}, nil
	})))
	expect.Equal(t, fetchText(app.Fetch, request(ctx, "GET", "/", nil)), "context canceled")
	expect.Equal(t, <-ended, context.Canceled)
}

func TestClosingAFetchedBodyFreesTheHandler(t *testing.T) {
	t.Parallel()
	for name, wait := range map[string]func(context.Context, io.Writer) error{
		"waiting": func(ctx context.Context, _ io.Writer) error { <-ctx.Done(); return ctx.Err() },
		"writing": func(_ context.Context, w io.Writer) error { _, err := io.WriteString(w, "unread"); return err },
		"reading": func(ctx context.Context, _ io.Writer) error { _, err := routing.Body(ctx); return err },
	} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			ended := make(chan error)
			app := kicktest.New(t, testapp.Modules(routing.Post("/", streams(func(ctx context.Context, w io.Writer) error { ended <- wait(ctx, w); return nil }))))
			silent, _ := io.Pipe()
			res, err := app.Fetch(request(t.Context(), "POST", "/", silent))
			expect.NoError(t, err)
			expect.NoError(t, res.Body.Close())
			expect.Equal(t, <-ended != nil, true)
		})
	}
}

func TestAResponseThatIsCutShortIsAnErrorToItsReader(t *testing.T) {
	t.Parallel()
	modules := testapp.Modules(
		routing.Get("/error", streams(func(_ context.Context, w io.Writer) error { fmt.Fprint(w, "half"); return errors.New("lost") })),
		routing.Handle("GET", "/panic", func(c echo.Context) error { fmt.Fprint(c.Response(), "half"); c.Response().Flush(); panic("lost") }))
	s := run(t, quiet(), modules)
	for _, path := range []string{"/error", "/panic"} {
		expect.Equal(t, fetchText(s.Fetch, request(t.Context(), "GET", path, nil)), "kick: the response was cut short: unexpected EOF")
		expect.Equal(t, s.get(path), "unexpected EOF")
	}
}

func TestFetchInheritsIDTraceAndClientButNoValuesOrCredentials(t *testing.T) {
	t.Parallel()
	type plainKey struct{}
	user := routing.NewKey[string]("user")
	var app *kicktest.App
	app = kicktest.New(t, testapp.Modules(
		routing.Get("/outer", func(ctx context.Context, _ none) (string, error) {
			ctx = context.WithValue(user.With(ctx, "root"), plainKey{}, 1)
			return fetchText(app.Fetch, request(ctx, "GET", "/inner", nil)), nil
		}, routing.Contribute(user, func(context.Context, none) (string, error) { return "ada", nil })),
		routing.Get("/inner", func(ctx context.Context, _ none) (string, error) {
			_, hasUser := user.Lookup(ctx)
			h, client := routing.Request(ctx).Header, routing.ClientOf(ctx)
			return fmt.Sprintln(routing.RequestID(ctx), client.Origin(), client.Addr, h, hasUser, ctx.Value(plainKey{})), nil
		})))
	w, r := httptest.NewRecorder(), httptest.NewRequest(http.MethodGet, "https://shop.test/outer", nil)
	r.Header = http.Header{"X-Request-Id": {"id-1"}, "Traceparent": {"00-ab"}, "Authorization": {"Bearer x"}, "Cookie": {"a=b"}}
	app.ServeHTTP(w, r)
	expect.Equal(t, w.Body.String(), "id-1 https://shop.test 192.0.2.1 map[Traceparent:[00-ab]] false <nil>\n")
}

func TestClientFollowsRedirectsInMemoryAndFetchDoesNot(t *testing.T) {
	t.Parallel()
	app := kicktest.New(t, testapp.Modules(routing.Get("/new", says("here")),
		routing.Get("/old", func(context.Context, none) (routing.Redirect, error) { return routing.Redirect{URL: "/new"}, nil })))
	expect.Equal(t, fetchText(app.App.Client().Do, request(t.Context(), "GET", "http://any.test/old", nil)), "here")
	expect.Equal(t, app.Do("GET", "/old", nil).Status, http.StatusSeeOther)
}
