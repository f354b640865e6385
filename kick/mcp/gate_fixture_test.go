package mcp_test

import (
	"context"
	"errors"
	"log/slog"
	"net/http"
	"strings"
	"sync"
	"sync/atomic"
	"testing"
	"time"

	"github.com/kickgo/kickgo/kick"
	"github.com/kickgo/kickgo/kick/auth"
	"github.com/kickgo/kickgo/kick/di"
	"github.com/kickgo/kickgo/kick/kicktest"
	"github.com/kickgo/kickgo/kick/mcp"
	"github.com/kickgo/kickgo/kick/problem"
	"github.com/kickgo/kickgo/kick/routing"
)

// A gateApp is the app that the tests of the gate and the wire call.
type gateApp struct {
	*kicktest.App
	server *mcp.Server
	log    gateLog

	started chan struct{} // gets a value when the tool wait begins
	ended   chan error    // and its context's error when it ends
	release chan struct{} // lets it end
	effects atomic.Int64  // runs of the tools that change something
}

type gateRoutes []routing.Route

func (r gateRoutes) Routes() []routing.Route { return r }

// gateSeen is what a route knows of its caller.
type gateSeen struct {
	Subject, Authorization, Host, Origin, Addr string
	GateOrigin                                 string
}

type gateText struct {
	Text string `json:"text"`
}

func gateWhoami(ctx context.Context, in struct {
	Authorization string `header:"Authorization"`
},
) (gateSeen, error) {
	client := routing.ClientOf(ctx)
	call, _ := mcp.CallFrom(ctx)
	seen := gateSeen{Authorization: in.Authorization, Host: client.Host, Origin: client.Scheme + "://" + client.Host, Addr: client.Addr.String(), GateOrigin: call.Origin}
	if call.Principal != nil {
		seen.Subject = call.Principal.Subject
	}
	return seen, nil
}

func gateNew(options mcp.Options) *gateApp {
	if options.Name == "" {
		options.Name = "gate"
	}
	return &gateApp{server: mcp.Adapter(options), started: make(chan struct{}, 64), ended: make(chan error, 64), release: make(chan struct{})}
}

func (a *gateApp) wait(ctx context.Context, in gateText) (string, error) {
	if in.Text != "" {
		mcp.Progress(ctx, 1, 2, in.Text)
	}
	a.started <- struct{}{}
	select {
	case <-ctx.Done():
	case <-a.release:
	}
	a.ended <- ctx.Err()
	return "released", ctx.Err()
}

func (a *gateApp) modules(more ...kick.Module) []kick.Module {
	tool := func(name string, scopes ...string) mcp.Tool {
		return mcp.Tool{Name: name, Description: "A tool.", Scopes: scopes}
	}
	says := func(text string) func(context.Context, routing.None) (string, error) {
		return func(context.Context, routing.None) (string, error) { return text, nil }
	}
	routes := gateRoutes{
		routing.Get("/whoami", gateWhoami, tool("whoami")),
		routing.Post("/wait", a.wait, tool("wait")),
		routing.Post("/echo", func(_ context.Context, in gateText) (gateText, error) { a.effects.Add(1); return in, nil }, tool("echo")),
		routing.Post("/pay", func(context.Context, routing.None) (string, error) { a.effects.Add(1); return "paid", nil }, tool("pay", "pay", "write")),
		routing.Post("/regional", func(_ context.Context, in struct {
			Region string `json:"region" mcpheader:"Region"`
		},
		) (string, error) {
			a.effects.Add(1)
			return in.Region, nil
		}, tool("regional")),
		routing.Get("/secret", says("secret"), tool("secret"), mcp.Resource{URI: "note://secret"}),
		routing.Get("/fail", func(context.Context, routing.None) (string, error) { return "", errors.New("private") }, tool("fail"), mcp.Resource{URI: "note://fail"}),
		routing.Get("/panic", func(context.Context, routing.None) (string, error) { panic("private") }, tool("panic")),
		routing.Get("/report", func(ctx context.Context, _ routing.None) (string, error) {
			mcp.Progress(ctx, 1, 2, "half")
			mcp.Log(ctx, slog.LevelWarn, "nearly")
			return "done", nil
		}, tool("report"), mcp.Resource{URI: "note://report"}),
		routing.Post("/ask", func(ctx context.Context, _ routing.None) (gateText, error) {
			mcp.Progress(ctx, 1, 2, "asking")
			return mcp.Elicit[gateText](ctx, "name", "Your name?")
		}, tool("ask")),
		routing.Get("/readme", says("read me"), mcp.Resource{URI: "note://readme"}),
		routing.Get("/ledger", says("ledger"), mcp.Resource{URI: "note://ledger", Scopes: []string{"pay"}}),
		routing.Get("/pages/:page", func(_ context.Context, in struct {
			Page string `path:"page"`
		},
		) (string, error) {
			if in.Page == "missing" {
				return "", problem.New(http.StatusNotFound, "no such page")
			}
			return in.Page, nil
		}, mcp.Resource{URI: "page://{page}"}),
	}
	return append(more, kick.Module{Name: "gate", Controllers: []kick.Mount{kick.Controller("/", func() gateRoutes { return routes })}})
}

func (a *gateApp) boot(t testing.TB, config kick.Config, more ...kick.Module) *gateApp {
	t.Helper()
	config.Logger = slog.New(slog.NewTextHandler(&a.log, nil))
	a.App = kicktest.NewWith(t, config, a.modules(more...), a.server)
	return a
}

func gateBoot(t *testing.T, options mcp.Options, more ...kick.Module) *gateApp {
	t.Helper()
	return gateNew(options).boot(t, kick.Config{}, more...)
}

// gateEachPath runs test on an app with the direct path and on one without, in each era.
func gateEachPath(t *testing.T, options mcp.Options, test func(*testing.T, *gateApp, kicktest.Era)) {
	t.Helper()
	for _, path := range []string{"direct", "go-sdk"} {
		t.Run(path, func(t *testing.T) {
			t.Parallel()
			kicktest.EachEra(t, func(t *testing.T, era kicktest.Era) {
				app := gateNew(options)
				if path != "direct" {
					mcp.WithoutDirectPath(app.server)
				}
				test(t, app.boot(t, kick.Config{}), era)
			})
		})
	}
}

// gateVerify knows ada, who may pay, under two tokens, and bob. A token that is a URL is its
// own audience.
func gateVerify(_ context.Context, token string, _ mcp.RequestInfo) (*mcp.Principal, error) {
	switch {
	case token == "ada" || token == "ada-renewed":
		return &mcp.Principal{Subject: "ada", Scopes: []string{"pay", "write"}}, nil
	case token == "bob":
		return &mcp.Principal{Subject: "bob", Scopes: []string{"write"}}, nil
	case token == "brief":
		return &mcp.Principal{Subject: "ada", Expires: time.Now().Add(time.Minute)}, nil
	case token == "expired":
		return &mcp.Principal{Subject: "ada", Expires: time.Now().Add(-time.Minute)}, nil
	case token == "error":
		return nil, errors.New("the directory is down")
	case token == "panic":
		panic("the directory is down")
	case strings.Contains(token, "://"):
		return &mcp.Principal{Subject: "ada", Audience: []string{"https://other.test", token}}, nil
	}
	return nil, nil
}

func gateAuth() *mcp.Auth { return &mcp.Auth{Authenticate: gateVerify} }

func gateGuard(verifier auth.Verifier) kick.Module {
	return kick.Module{Name: "auth", Providers: []di.Provider{di.Value(verifier)}, Global: []routing.Option{auth.Guard()}}
}

type gateLog struct {
	mu   sync.Mutex
	text strings.Builder
}

func (l *gateLog) Write(p []byte) (int, error) {
	l.mu.Lock()
	defer l.mu.Unlock()
	return l.text.Write(p)
}

func (l *gateLog) String() string {
	l.mu.Lock()
	defer l.mu.Unlock()
	return l.text.String()
}

// take returns what has been logged since it was last called.
func (l *gateLog) take() string {
	l.mu.Lock()
	defer l.mu.Unlock()
	defer l.text.Reset()
	return l.text.String()
}

func gateEqual[T comparable](t *testing.T, got, want T) {
	t.Helper()
	if got != want {
		t.Errorf("got %+v, want %+v", got, want)
	}
}

func gateHas(t *testing.T, text string, parts ...string) {
	t.Helper()
	for _, part := range parts {
		if !strings.Contains(text, part) {
			t.Errorf("want %q in: %s", part, text)
		}
	}
}

func gateMust(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}
