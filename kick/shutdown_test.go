package kick_test

import (
	"context"
	"errors"
	"io"
	"net"
	"net/http"
	"testing"
	"testing/synctest"
	"time"

	"github.com/labstack/echo/v4"

	"github.com/kickgo/kickgo/internal/expect"
	"github.com/kickgo/kickgo/internal/testapp"
	"github.com/kickgo/kickgo/kick"
	"github.com/kickgo/kickgo/kick/di"
	"github.com/kickgo/kickgo/kick/routing"
)

func TestShutdownLetsARunningRequestFinishBeforeServicesStop(t *testing.T) {
	t.Parallel()
	overBothProtocols(t, func(t *testing.T, config kick.Config) {
		var tr trace
		entered, answer := make(chan struct{}), make(chan string)
		modules := testapp.Modules(routing.Get("/", func(ctx context.Context, _ none) (string, error) {
			close(entered)
			<-closingKey.Get(ctx)
			tr.add("handler")
			return "done", ctx.Err()
		}, closingContributor))
		modules[0].Providers = []di.Provider{tr.service()}
		s := run(t, config, modules)
		go func() { answer <- s.get("/") }()
		<-entered
		expect.NoError(t, s.stop())
		expect.Equal(t, <-answer, "done")
		expect.Equal(t, tr.take(), "build, start, handler, stop")
	})
}

var (
	closingKey         = routing.NewKey[<-chan struct{}]("closing")
	closingContributor = routing.Contribute(closingKey, func(_ context.Context, app *kick.App) (<-chan struct{}, error) { return app.Closing(), nil })
)

func TestADrainRefusesNewRequestsButNotThoseThatARunningOneMakes(t *testing.T) {
	t.Parallel()
	synctest.Test(t, func(t *testing.T) {
		var app *kick.App
		release, answer, stopped := make(chan struct{}), make(chan string), make(chan error, 2)
		app, err := quiet().Bootstrap(testapp.Modules(routing.Get("/inner", says("inner")), routing.Get("/outer", func(ctx context.Context, _ none) (string, error) {
			<-release
			return fetchText(app.Fetch, request(ctx, "GET", "/inner", nil)), nil
		})))
		expect.NoError(t, err)
		go func() { answer <- fetchText(app.Fetch, request(t.Context(), "GET", "/outer", nil)) }()
		synctest.Wait()
		for range 2 {
			go func() { stopped <- app.Shutdown(t.Context()) }()
		}
		synctest.Wait()
		expect.Equal(t, len(stopped), 0)
		res, err := app.Fetch(request(t.Context(), "GET", "/inner", nil))
		expect.NoError(t, errors.Join(err, res.Body.Close()))
		expect.Equal(t, res.StatusCode, http.StatusServiceUnavailable)
		close(release)
		expect.Equal(t, <-answer, "inner")
		expect.NoError(t, errors.Join(<-stopped, <-stopped))
	})
}

func TestShutdownEndsOpenStreamsQuietly(t *testing.T) {
	t.Parallel()
	var log journal
	s := run(t, log.config(), testapp.Modules(
		routing.Get("/typed", streams(func(ctx context.Context, _ io.Writer) error { <-ctx.Done(); return ctx.Err() })),
		routing.Handle("GET", "/raw", func(c echo.Context) error {
			c.Response().Header().Set("Content-Type", "text/event-stream")
			c.Response().Flush()
			<-c.Request().Context().Done()
			return nil
		})))
	s.open(t, "/typed")
	s.open(t, "/raw")
	expect.NoError(t, s.stop())
	expect.Equal(t, len(log.lines("level", "ERROR")), 0)
}

func TestAConnectionWithNoRequestDoesNotHoldUpShutdown(t *testing.T) {
	t.Parallel()
	config := quiet()
	config.Timeouts.Shutdown = 4 * time.Second // net/http alone waits for longer
	s := run(t, config, testapp.Modules(routing.Get("/", says("ok"))))
	conn, err := net.Dial("tcp", s.Addr().String())
	expect.NoError(t, err)
	defer conn.Close()
	expect.Equal(t, s.get("/"), "ok") // connections are accepted in order
	expect.NoError(t, s.stop())
}

func TestTheDeadlineCancelsRequestsAndTheyRollBackBeforeServicesStop(t *testing.T) {
	t.Parallel()
	synctest.Test(t, func(t *testing.T) {
		var tr trace
		tx := routing.Contribute(routing.NewKey[int]("tx"), func(context.Context, none) (int, error) { return 0, nil }).
			Finish(func(_ context.Context, _ int, outcome error) error { tr.add(outcome.Error()); return nil })
		modules := testapp.Modules(routing.Get("/", func(ctx context.Context, _ none) (none, error) { <-ctx.Done(); return none{}, nil }, tx))
		modules[0].Providers = []di.Provider{tr.service()}
		app, err := quiet().Bootstrap(modules)
		expect.NoError(t, err)
		go fetchText(app.Fetch, request(t.Context(), "GET", "/", nil))
		synctest.Wait()
		ctx, cancel := context.WithTimeout(t.Context(), time.Minute)
		defer cancel()
		expect.Error(t, app.Shutdown(ctx), "requests were still running")
		expect.Equal(t, tr.take(), "build, start, context canceled, stop")
	})
}

func TestRunCutsARequestAtTheShutdownDeadline(t *testing.T) {
	t.Parallel()
	config := quiet()
	config.Timeouts.Shutdown = 20 * time.Millisecond
	entered, cancelled := make(chan struct{}), make(chan struct{})
	s := run(t, config, testapp.Modules(routing.Post("/", func(ctx context.Context, _ none) (none, error) {
		close(entered)
		<-ctx.Done()
		close(cancelled)
		return none{}, nil
	})))
	conn, err := net.Dial("tcp", s.Addr().String())
	expect.NoError(t, err)
	defer conn.Close()
	// With the body unread, net/http does not watch the connection.
	_, err = io.WriteString(conn, "POST / HTTP/1.1\r\nHost: a\r\nContent-Length: 1\r\n\r\nx")
	expect.NoError(t, err)
	<-entered
	expect.Equal(t, errors.Is(s.stop(), context.DeadlineExceeded), true)
	<-cancelled
}

func TestAHookThatHangsOrPanicsDoesNotKeepTheRestFromStopping(t *testing.T) {
	t.Parallel()
	synctest.Test(t, func(t *testing.T) {
		var tr trace
		app, err := quiet().Bootstrap([]kick.Module{{Providers: []di.Provider{tr.service()}}},
			kick.Hooks{Name: "wild", Shutdown: func(context.Context) error { panic("oops") }},
			kick.Hooks{Name: "stuck", Shutdown: func(context.Context) error { <-t.Context().Done(); return nil }})
		expect.NoError(t, err)
		ctx, cancel := context.WithTimeout(t.Context(), time.Minute)
		defer cancel()
		expect.Error(t, app.Shutdown(ctx), "stopping adapter stuck: context deadline exceeded", "stopping adapter wild: panic: oops")
		expect.Error(t, app.Shutdown(t.Context()), "stuck")
		expect.Equal(t, tr.take(), "build, start, stop")
	})
}

func TestShutdownWaitsForAHandlerThatTookOverItsConnection(t *testing.T) {
	t.Parallel()
	var tr trace
	modules := testapp.Modules(routing.Handle("GET", "/", func(c echo.Context) error {
		conn, _, err := c.Response().Hijack()
		if err != nil {
			return err
		}
		defer conn.Close()
		tr.add("hijacked")
		_, err = io.WriteString(conn, "HTTP/1.1 200 OK\r\nContent-Length: 2\r\n\r\nhi")
		<-closingKey.Get(c.Request().Context())
		tr.add("closed")
		return err
	}, closingContributor.Finish(func(context.Context, <-chan struct{}, error) error { tr.add("finish"); return nil })))
	modules[0].Providers = []di.Provider{tr.service()}
	s := run(t, quiet(), modules)
	expect.Equal(t, s.get("/"), "hi")
	expect.NoError(t, s.stop())
	expect.Equal(t, tr.take(), "build, start, finish, hijacked, closed, stop")
}
