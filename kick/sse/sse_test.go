package sse_test

import (
	"bufio"
	"context"
	"errors"
	"fmt"
	"io"
	"log/slog"
	"math"
	"net/http"
	"strings"
	"sync"
	"testing"
	"testing/synctest"
	"time"

	"github.com/labstack/echo/v4"
	"github.com/labstack/echo/v4/middleware"
	"go.uber.org/goleak"

	"github.com/kickgo/kickgo/internal/expect"
	"github.com/kickgo/kickgo/internal/testapp"
	"github.com/kickgo/kickgo/kick"
	"github.com/kickgo/kickgo/kick/kicktest"
	"github.com/kickgo/kickgo/kick/mcp"
	"github.com/kickgo/kickgo/kick/routing"
	"github.com/kickgo/kickgo/kick/sse"
)

func TestMain(m *testing.M) { goleak.VerifyTestMain(m) }

type (
	text   = sse.Event[string]
	sender = func(text) error
)

func modules(routes ...routing.Route) []kick.Module {
	return []kick.Module{testapp.Routes(routes).Module()}
}

func serving[Out any](out Out, opts ...routing.Option) []kick.Module {
	return modules(routing.Get("/", func(context.Context, routing.None) (Out, error) { return out, nil }, opts...))
}

func running(run func(context.Context, sender) error) []kick.Module {
	return serving(sse.Stream[string]{Run: run})
}

func TestTextCannotPassForAField(t *testing.T) {
	t.Parallel()
	res := kicktest.New(t, running(func(_ context.Context, send sender) error {
		for _, bad := range []text{{ID: "1\ndata: x"}, {ID: "1\x00"}, {Name: "a\rid: 2"}} {
			expect.Equal(t, send(bad) != nil, true)
		}
		return errors.Join(send(text{ID: " é", Name: "a:b", Data: " a\r\n\nid: 9\r:c\n"}), send(text{}))
	})).Do("GET", "/api/v1", nil)
	expect.Equal(t, res.Body, "id:  é\nevent: a:b\ndata:  a\ndata: \ndata: id: 9\ndata: :c\ndata: \n\ndata: \n\n")
	expect.Equal(t, res.Header.Get("Content-Type")+" "+res.Header.Get("Cache-Control"), "text/event-stream no-cache")
}

func TestAnEventThatCannotBeEncodedSendsNothing(t *testing.T) {
	t.Parallel()
	app := kicktest.New(t, serving(&sse.Stream[float64]{Run: func(_ context.Context, send func(sse.Event[float64]) error) error {
		expect.Equal(t, send(sse.Event[float64]{ID: "1", Data: math.NaN()}) != nil, true)
		return send(sse.Event[float64]{Data: 1.5})
	}}))
	expect.Equal(t, app.Get[string]("/api/v1"), "data: 1.5\n\n")
}

func TestAQuietStreamHasAHeartbeat(t *testing.T) {
	t.Parallel()
	for heartbeat, beats := range map[time.Duration]int{0: 2, 6 * time.Second: 6, -1: 0} {
		synctest.Test(t, func(t *testing.T) {
			app := kicktest.New(t, serving(sse.Stream[string]{Heartbeat: heartbeat, Retry: 3 * time.Second, Run: func(context.Context, sender) error {
				time.Sleep(40 * time.Second)
				return nil
			}}))
			expect.Equal(t, app.Get[string]("/api/v1"), "retry: 3000\n\n"+strings.Repeat(":\n\n", beats))
		})
	}
}

func TestEventsFromManyGoroutinesStayWhole(t *testing.T) {
	t.Parallel()
	var late sender
	body := kicktest.New(t, serving(sse.Stream[string]{Heartbeat: time.Microsecond, Run: func(_ context.Context, send sender) error {
		var all sync.WaitGroup
		for range 200 {
			all.Go(func() { expect.Equal(t, send(text{ID: "1", Data: "a\nb"}), nil) })
		}
		all.Wait()
		late = send
		return nil
	}})).Get[string]("/api/v1")
	expect.Equal(t, strings.ReplaceAll(body, ":\n\n", ""), strings.Repeat("id: 1\ndata: a\ndata: b\n\n", 200))
	expect.Equal(t, late(text{}), context.Canceled)
}

func TestAStreamThatFailsDoesNotPassForFinished(t *testing.T) {
	t.Parallel()
	for _, run := range []func(context.Context, sender) error{
		func(context.Context, sender) error { return errors.New("the queue is down") },
		func(context.Context, sender) error { panic("oops") },
	} {
		res, err := kicktest.New(t, running(run)).Client().Get("http://localhost/api/v1")
		expect.Equal(t, err, nil)
		_, err = io.ReadAll(res.Body)
		expect.Equal(t, errors.Is(errors.Join(err, res.Body.Close()), io.ErrUnexpectedEOF), true)
	}
	kicktest.New(t, running(nil)).Do("GET", "/api/v1", nil).Problem(http.StatusInternalServerError)
}

func TestHangingUpEndsTheStream(t *testing.T) {
	t.Parallel()
	ended := make(chan error, 1)
	res, err := kicktest.New(t, running(func(ctx context.Context, send sender) error {
		<-ctx.Done()
		ended <- send(text{})
		return nil
	})).Client().Get("http://localhost/api/v1")
	expect.Equal(t, err, nil)
	expect.Equal(t, res.Body.Close(), nil)
	expect.Equal(t, <-ended, context.Canceled)
}

// listen opens the stream over a real connection. Stop shuts the app down, and returns what Run did.
func listen(t *testing.T, modules []kick.Module, global ...echo.MiddlewareFunc) (res *http.Response, stop func() error) {
	t.Helper()
	listening, stopped := make(chan string, 1), make(chan error, 1)
	config := kick.Config{Addr: "127.0.0.1:0", Logger: slog.New(slog.DiscardHandler), Middleware: global}
	app, err := config.Bootstrap(modules, kick.Hooks{AfterStart: func(_ context.Context, app *kick.App) error {
		listening <- "http://" + app.Addr().String() + "/api/v1"
		return nil
	}})
	if err != nil {
		t.Fatal(err)
	}
	ctx, cancel := context.WithCancel(t.Context())
	go func() { stopped <- app.Run(ctx) }()
	if res, err = (&http.Client{Transport: &http.Transport{DisableKeepAlives: true}}).Get(<-listening); err != nil {
		t.Fatal(err)
	}
	return res, func() error { cancel(); return <-stopped }
}

func TestBehindGzipEventsArriveAtOnceAndShutdownEndsThemCleanly(t *testing.T) {
	t.Parallel()
	res, stop := listen(t, running(func(ctx context.Context, send sender) error {
		expect.Equal(t, send(text{Data: "first"}), nil)
		<-ctx.Done()
		return ctx.Err()
	}), middleware.GzipWithConfig(middleware.GzipConfig{MinLength: 1024}))
	defer res.Body.Close()
	body := bufio.NewReader(res.Body)
	line, _ := body.ReadString('\n')
	expect.Equal(t, fmt.Sprint(line, res.Uncompressed), "data: first\ntrue")
	expect.Equal(t, stop(), nil)
	_, err := io.ReadAll(body)
	expect.Equal(t, err, nil)
}

func TestACallerWhoStopsReadingDoesNotHoldUpShutdown(t *testing.T) {
	t.Parallel()
	res, stop := listen(t, running(func(_ context.Context, send sender) error { return send(text{Data: strings.Repeat("x", 16<<20)}) }))
	defer res.Body.Close()
	_, err := res.Body.Read(make([]byte, 1)) // so the write has begun
	expect.Equal(t, err, nil)
	expect.Equal(t, stop(), nil)
}

func TestAStreamIsNotAToolAndItsTypeIsCheckedAtBoot(t *testing.T) {
	t.Parallel()
	_, err := kick.Bootstrap(serving(sse.Stream[int]{}, mcp.Tool{Name: "watch", Description: "Watch."}), mcp.Adapter(mcp.Options{Name: "test"}))
	expect.Equal(t, strings.Contains(fmt.Sprint(err), "cannot be a tool"), true)
	auto := kicktest.New(t, serving(sse.Stream[int]{}), mcp.Adapter(mcp.Options{Name: "test", Mode: mcp.Auto}))
	expect.Equal(t, len(auto.MCP(kicktest.Modern).ToolNames()), 0)
	_, err = kick.Bootstrap(serving(sse.Stream[func()]{}))
	expect.Equal(t, strings.Contains(fmt.Sprint(err), "no JSON form"), true)
}
