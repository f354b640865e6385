package mcp_test

import (
	"context"
	"errors"
	"log/slog"
	"net/http"
	"strings"
	"sync/atomic"
	"testing"
	"time"

	"github.com/kickgo/kickgo/internal/testapp"
	"github.com/kickgo/kickgo/kick"
	"github.com/kickgo/kickgo/kick/auth"
	"github.com/kickgo/kickgo/kick/di"
	"github.com/kickgo/kickgo/kick/kicktest"
	"github.com/kickgo/kickgo/kick/mcp"
	"github.com/kickgo/kickgo/kick/problem"
	"github.com/kickgo/kickgo/kick/routing"
)

// A sampleApp has a fixed set of tools and resources, for the tests of the gate and the wire.
type sampleApp struct {
	*kicktest.App
	server *mcp.Server
	log    testapp.Log

	started chan struct{} // gets a value when the tool wait begins
	ended   chan error    // and its context's error when it ends
	release chan struct{} // lets it end
	effects atomic.Int64  // runs of the tools that change something
}

// callerSeen is what a route knows of its caller.
type callerSeen struct {
	Subject, Authorization, Host, Origin, Addr string
	GateOrigin                                 string
}

type textBody struct {
	Text string `json:"text"`
}

func describeCaller(ctx context.Context, in struct {
	Authorization string `header:"Authorization"`
},
) (callerSeen, error) {
	client := routing.ClientOf(ctx)
	call, _ := mcp.CallFrom(ctx)
	seen := callerSeen{Authorization: in.Authorization, Host: client.Host, Origin: client.Scheme + "://" + client.Host, Addr: client.Addr.String(), GateOrigin: call.Origin}
	if call.Principal != nil {
		seen.Subject = call.Principal.Subject
	}
	return seen, nil
}

func newSample(options mcp.Options) *sampleApp {
	if options.Name == "" {
		options.Name = "gate"
	}
	return &sampleApp{server: mcp.Adapter(options), started: make(chan struct{}, 64), ended: make(chan error, 64), release: make(chan struct{})}
}

func (a *sampleApp) wait(ctx context.Context, in textBody) (string, error) {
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

func (a *sampleApp) modules(more ...kick.Module) []kick.Module {
	tool := func(name string, scopes ...string) mcp.Tool {
		return mcp.Tool{Name: name, Description: "A tool.", Scopes: scopes}
	}
	routes := table{
		routing.Get("/whoami", describeCaller, tool("whoami")),
		routing.Post("/wait", a.wait, tool("wait")),
		routing.Post("/echo", func(_ context.Context, in textBody) (textBody, error) { a.effects.Add(1); return in, nil }, tool("echo")),
		routing.Post("/pay", func(context.Context, routing.None) (string, error) { a.effects.Add(1); return "paid", nil }, tool("pay", "pay", "write")),
		routing.Post("/regional", func(_ context.Context, in struct {
			Region string `json:"region" mcpheader:"Region"`
		},
		) (string, error) {
			a.effects.Add(1)
			return in.Region, nil
		}, tool("regional")),
		routing.Get("/secret", gives("secret"), tool("secret"), mcp.Resource{URI: "note://secret"}),
		routing.Get("/fail", func(context.Context, routing.None) (string, error) { return "", errors.New("private") }, tool("fail"), mcp.Resource{URI: "note://fail"}),
		routing.Get("/panic", func(context.Context, routing.None) (string, error) { panic("private") }, tool("panic")),
		routing.Get("/report", func(ctx context.Context, _ routing.None) (string, error) {
			mcp.Progress(ctx, 1, 2, "half")
			mcp.Log(ctx, slog.LevelWarn, "nearly")
			return "done", nil
		}, tool("report"), mcp.Resource{URI: "note://report"}),
		routing.Post("/ask", func(ctx context.Context, _ routing.None) (textBody, error) {
			mcp.Progress(ctx, 1, 2, "asking")
			return mcp.Elicit[textBody](ctx, "name", "Your name?")
		}, tool("ask")),
		routing.Get("/readme", gives("read me"), mcp.Resource{URI: "note://readme"}),
		routing.Get("/ledger", gives("ledger"), mcp.Resource{URI: "note://ledger", Scopes: []string{"pay"}}),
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
	return append(more, routes.Module())
}

func (a *sampleApp) boot(t testing.TB, config kick.Config, more ...kick.Module) *sampleApp {
	t.Helper()
	config.Logger = a.log.Logger()
	a.App = kicktest.NewWith(t, config, a.modules(more...), a.server)
	return a
}

func bootSample(t *testing.T, options mcp.Options, more ...kick.Module) *sampleApp {
	t.Helper()
	return newSample(options).boot(t, kick.Config{}, more...)
}

// eachPath runs test on an app with the direct path and on one without, in each era.
func eachPath(t *testing.T, options mcp.Options, test func(*testing.T, *sampleApp, kicktest.Era)) {
	t.Helper()
	for _, path := range []string{"direct", "go-sdk"} {
		t.Run(path, func(t *testing.T) {
			t.Parallel()
			kicktest.EachEra(t, func(t *testing.T, era kicktest.Era) {
				app := newSample(options)
				if path != "direct" {
					mcp.WithoutDirectPath(app.server)
				}
				test(t, app.boot(t, kick.Config{}), era)
			})
		})
	}
}

// verifySample knows ada, who may pay, under two tokens, and bob. A token that is a URL is its
// own audience.
func verifySample(_ context.Context, token string, _ mcp.RequestInfo) (*mcp.Principal, error) {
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

func sampleAuth() *mcp.Auth { return &mcp.Auth{Authenticate: verifySample} }

func guardedBy(verifier auth.Verifier) kick.Module {
	return kick.Module{Name: "auth", Providers: []di.Provider{di.Value(verifier)}, Global: []routing.Option{auth.Guard()}}
}
