package kick_test

import (
	"bufio"
	"context"
	"crypto/tls"
	"errors"
	"fmt"
	"io"
	"math"
	"net"
	"net/http"
	"net/http/httptest"
	"slices"
	"strings"
	"sync"
	"testing"
	"time"

	"github.com/labstack/echo/v4"
	"github.com/labstack/echo/v4/middleware"

	"github.com/kickgo/kickgo/internal/expect"
	"github.com/kickgo/kickgo/internal/testapp"
	"github.com/kickgo/kickgo/kick"
	"github.com/kickgo/kickgo/kick/di"
	"github.com/kickgo/kickgo/kick/kicktest"
	"github.com/kickgo/kickgo/kick/routing"
)

// A server is an app that is running on a loopback port.
type server struct {
	*kick.App
	client *http.Client
	stop   func() error // ends Run, and returns its result
}

func run(t *testing.T, config kick.Config, modules []kick.Module, adapters ...kick.Adapter) *server {
	t.Helper()
	config.Addr = "127.0.0.1:0"
	return runAsSet(t, config, modules, adapters...)
}

func runAsSet(t *testing.T, config kick.Config, modules []kick.Module, adapters ...kick.Adapter) *server {
	t.Helper()
	ready, result := make(chan struct{}), make(chan error, 1)
	app, err := config.Bootstrap(modules, append(slices.Clip(adapters), kick.Hooks{AfterStart: func(context.Context, *kick.App) error { close(ready); return nil }})...)
	expect.NoError(t, err)
	ctx, cancel := context.WithCancel(context.Background())
	go func() { result <- app.Run(ctx) }()
	transport := &http.Transport{ForceAttemptHTTP2: true}
	if config.TLS != nil {
		transport.TLSClientConfig = &tls.Config{RootCAs: config.TLS.RootCAs}
	}
	s := &server{app, &http.Client{Transport: transport}, sync.OnceValue(func() error { cancel(); return <-result })}
	select {
	case <-ready:
	case err := <-result:
		t.Fatal(err)
	}
	t.Cleanup(func() { transport.CloseIdleConnections(); _ = s.stop() })
	return s
}

func (s *server) get(path string) string {
	return fetchText(s.client.Do, request(context.Background(), "GET", s.URL()+path, nil))
}

// open returns the lines of a response that has begun.
func (s *server) open(t *testing.T, path string) *bufio.Scanner {
	t.Helper()
	res, err := s.client.Get(s.URL() + path)
	expect.NoError(t, err)
	t.Cleanup(func() { _ = res.Body.Close() })
	return bufio.NewScanner(res.Body)
}

// secure returns settings with httptest's certificate, which is also their one root.
func secure() kick.Config {
	lender := httptest.NewTLSServer(nil)
	defer lender.Close()
	config := quiet()
	config.TLS = &tls.Config{Certificates: lender.TLS.Certificates, RootCAs: lender.Client().Transport.(*http.Transport).TLSClientConfig.RootCAs}
	return config
}

func overBothProtocols(t *testing.T, test func(*testing.T, kick.Config)) {
	for name, config := range map[string]kick.Config{"HTTP1": quiet(), "HTTP2": secure()} {
		t.Run(name, func(t *testing.T) { t.Parallel(); test(t, config) })
	}
}

func TestRunListensWhereHostAndPortSay(t *testing.T) {
	t.Setenv("HOST", "127.0.0.1")
	t.Setenv("PORT", " 0\r\n")
	s := runAsSet(t, quiet(), testapp.Modules(routing.Get("/", says("hello"))))
	expect.Equal(t, strings.HasPrefix(s.URL(), "http://127.0.0.1:"), true)
	expect.Equal(t, s.get("/"), "hello")

	t.Setenv("PORT", "http")
	_, err := quiet().Bootstrap(nil)
	expect.Error(t, err, `PORT is "http", which is not a number`)
	run(t, quiet(), nil) // Addr beats the environment
}

func TestAnAppIsInProductionUnlessKickEnvSaysDevelopment(t *testing.T) {
	for value, want := range map[string]bool{"": false, "staging": false, "development": true} {
		t.Setenv("KICK_ENV", value)
		expect.Equal(t, kicktest.New(t, nil).Development(), want)
	}
}

func TestRunServesHTTP2OverTLS(t *testing.T) {
	t.Parallel()
	s := run(t, secure(), testapp.Modules(routing.Get("/", func(ctx context.Context, _ none) (string, error) {
		return routing.ClientOf(ctx).Scheme + " " + routing.Request(ctx).Proto, nil
	})))
	expect.Equal(t, s.get("/"), "https HTTP/2.0")
}

func TestALoopbackConnectionIsServedWhateverItsHost(t *testing.T) {
	t.Parallel()
	s := run(t, quiet(), testapp.Modules(routing.Get("/", func(ctx context.Context, _ none) (string, error) { return routing.ClientOf(ctx).Hostname(), nil })))
	r := request(t.Context(), "GET", s.URL(), nil)
	r.Host = "App.test:8080"
	expect.Equal(t, fetchText(s.client.Do, r), "app.test")
}

func TestOversizedRequestsGetAnAnswerOverASocket(t *testing.T) {
	t.Parallel()
	s := run(t, quiet(), testapp.Modules(routing.Post("/", says(""))))
	r := request(t.Context(), "POST", s.URL(), strings.NewReader(strings.Repeat("x", 1<<20+1)))
	expect.Equal(t, strings.Contains(fetchText(s.client.Do, r), `"status":413`), true)
	r = request(t.Context(), "POST", s.URL(), nil)
	r.Header.Set("X-Long", strings.Repeat("x", 80<<10))
	expect.Equal(t, strings.Contains(fetchText(s.client.Do, r), `"status":431`), true)
}

func TestATakenPortEndsRunAndStopsServices(t *testing.T) {
	t.Parallel()
	var tr trace
	config := quiet()
	config.Addr = run(t, quiet(), nil).Addr().String()
	app, err := config.Bootstrap([]kick.Module{{Providers: []di.Provider{tr.service()}}})
	expect.NoError(t, err)
	expect.Error(t, app.Run(t.Context()), config.Addr, "set PORT to another")
	expect.Equal(t, tr.take(), "build, start, stop")
	expect.Error(t, app.Run(t.Context()), "already been run")
}

func TestAnErrorFromAfterStartShutsTheAppDown(t *testing.T) {
	t.Parallel()
	var tr trace
	config := quiet()
	config.Addr = "127.0.0.1:0"
	app, err := config.Bootstrap(nil, kick.Hooks{Name: "registry", Shutdown: tr.hook("shutdown"),
		AfterStart: func(context.Context, *kick.App) error { return errors.New("refused") }})
	expect.NoError(t, err)
	expect.Error(t, app.Run(t.Context()), "adapter registry: refused")
	expect.Equal(t, tr.take(), "shutdown")
}

func TestAnAdapterCanStandInForTheListener(t *testing.T) {
	t.Parallel()
	standIn := func(serve func(context.Context) error) kick.Hooks {
		return kick.Hooks{BeforeStart: func(h *kick.Host) error { return h.ServeWith(serve) }}
	}
	app := kicktest.New(t, nil, standIn(func(context.Context) error { return io.EOF }))
	expect.Equal(t, errors.Is(app.Run(t.Context()), io.EOF), true)
	expect.Equal(t, app.Addr(), nil)
	<-app.Closing()

	waits := standIn(func(ctx context.Context) error { <-ctx.Done(); return ctx.Err() })
	app = kicktest.New(t, nil, waits, kick.Hooks{AfterStart: func(ctx context.Context, app *kick.App) error { return app.Shutdown(ctx) }})
	expect.NoError(t, app.Run(t.Context()))

	_, err := quiet().Bootstrap(nil, waits, waits)
	expect.Error(t, err, "already stands in")
}

func TestEventsPassThroughGzipAtOnce(t *testing.T) {
	t.Parallel()
	config := quiet()
	config.Middleware = []echo.MiddlewareFunc{middleware.Gzip()}
	events := make(chan string)
	s := run(t, config, testapp.Modules(routing.Get("/", streams(func(ctx context.Context, w io.Writer) error {
		for {
			select {
			case event := <-events:
				fmt.Fprintln(w, event)
			case <-ctx.Done():
				return nil
			}
		}
	}))))
	lines := s.open(t, "/")
	for _, event := range []string{"one", "two"} {
		events <- event
		lines.Scan()
		expect.Equal(t, lines.Text(), event)
	}
	expect.NoError(t, s.stop())
	expect.Equal(t, lines.Scan(), false)
	expect.NoError(t, lines.Err())
}

func TestWorkThatOutlastsTheTimeoutsStillAnswers(t *testing.T) {
	t.Parallel()
	overBothProtocols(t, func(t *testing.T, config kick.Config) {
		const limit = 400 * time.Millisecond
		config.Timeouts = kick.Timeouts{Read: limit, Write: limit, ReadHeader: time.Minute}
		s := run(t, config, testapp.Modules(routing.Get("/", func(context.Context, none) (routing.Stream, error) {
			time.Sleep(2 * limit)
			return routing.Stream{Write: func(ctx context.Context, w io.Writer) error {
				fmt.Fprint(w, "slow ")
				time.Sleep(2 * limit)
				fmt.Fprint(w, "answer")
				return ctx.Err()
			}}, nil
		})))
		expect.Equal(t, s.get("/"), "slow answer")
	})
}

func TestTheLongestWriteTimeoutDoesNotWrapRound(t *testing.T) {
	t.Parallel()
	config := quiet()
	config.Timeouts.Write = math.MaxInt64
	s := run(t, config, testapp.Modules(routing.Get("/", streams(func(_ context.Context, w io.Writer) error {
		_, err := io.WriteString(w, "answer")
		return err
	}))))
	expect.Equal(t, s.get("/"), "answer")
}

func TestAReaderThatStallsIsDropped(t *testing.T) {
	t.Parallel()
	overBothProtocols(t, func(t *testing.T, config kick.Config) {
		config.Timeouts.Write = 400 * time.Millisecond
		dropped := make(chan struct{})
		s := run(t, config, testapp.Modules(routing.Get("/", streams(func(_ context.Context, w io.Writer) (err error) {
			defer close(dropped)
			for chunk := make([]byte, 1<<20); err == nil; {
				_, err = w.Write(chunk)
			}
			return err
		}))))
		s.open(t, "/")
		<-dropped
	})
}

func TestAClientThatNeverFinishesItsRequestIsDropped(t *testing.T) {
	t.Parallel()
	config := quiet()
	config.Timeouts.ReadHeader = 20 * time.Millisecond
	conn, err := net.Dial("tcp", run(t, config, nil).Addr().String())
	expect.NoError(t, err)
	defer conn.Close()
	fmt.Fprint(conn, "GET / HTTP/1.1\r\n")
	_, _ = io.Copy(io.Discard, conn) // returns only when the server hangs up
}
