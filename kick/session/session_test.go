package session_test

import (
	"context"
	"errors"
	"net/http"
	"strings"
	"testing"
	"testing/synctest"
	"time"

	"github.com/alexedwards/scs/v2"
	"github.com/alexedwards/scs/v2/memstore"

	"github.com/kickgo/kickgo/kick"
	"github.com/kickgo/kickgo/kick/di"
	"github.com/kickgo/kickgo/kick/kicktest"
	"github.com/kickgo/kickgo/kick/mcp"
	"github.com/kickgo/kickgo/kick/problem"
	"github.com/kickgo/kickgo/kick/routing"
	"github.com/kickgo/kickgo/kick/session"
)

type routes struct{ Account }

func (r routes) Routes() []routing.Route {
	return []routing.Route{
		routing.Post("/login", r.Login, mcp.Tool{Name: "login", Description: "Sign in."}),
		routing.Get("/me", r.Me, mcp.Tool{Name: "me", Description: "Say who."}),
		routing.Post("/fail", func(ctx context.Context, _ routing.None) (string, error) {
			session.Current.Get(ctx).Renew()
			session.Current.Get(ctx).Put("user", "bob")
			return "", problem.New(http.StatusConflict, "no")
		}),
		routing.Post("/logout", func(ctx context.Context, _ routing.None) (routing.None, error) {
			return routing.None{}, session.Current.Get(ctx).Destroy()
		}),
	}
}

func start(t *testing.T, options session.Options) *kicktest.App {
	t.Helper()
	return kicktest.New(t, []kick.Module{{
		Providers:   []di.Provider{di.Value(options), di.Provide(session.New)},
		Global:      []routing.Option{session.Load()},
		Controllers: []kick.Mount{kick.Controller("/", func() routes { return routes{} }).Prefix(kick.NoPrefix).Version(kick.NoVersion)},
	}}, mcp.Adapter(mcp.Options{Name: "test"}))
}

func login(app *kicktest.App) *kicktest.App {
	cookie, _, _ := strings.Cut(app.Do("POST", "/login", nil).Header.Get("Set-Cookie"), ";")
	return app.WithHeader("Cookie", cookie)
}

func is(t *testing.T, app *kicktest.App, want string) {
	t.Helper()
	if got := app.Get[string]("/me"); got != want {
		t.Errorf("the user is %q, want %q", got, want)
	}
}

func TestOnlyASuccessChangesASession(t *testing.T) {
	t.Parallel()
	app := start(t, session.Options{})
	if cookie := app.Do("GET", "/me", nil).Header.Get("Set-Cookie"); cookie != "" {
		t.Errorf("a read began a session: %s", cookie)
	}
	first := login(app)
	first.Do("POST", "/fail", nil).Problem(409)
	is(t, first, "ada")
	second := login(first)
	is(t, first, "") // its token was renewed
	is(t, second, "ada")
	if cookie := second.Do("POST", "/logout", nil).Header.Get("Set-Cookie"); !strings.Contains(cookie, "Max-Age=0") {
		t.Errorf("the cookie stays: %s", cookie)
	}
	is(t, second, "")
}

func TestAnIdleSessionEnds(t *testing.T) {
	t.Parallel()
	synctest.Test(t, func(t *testing.T) {
		ada := login(start(t, session.Options{IdleTimeout: time.Hour}))
		for range 2 {
			time.Sleep(40 * time.Minute)
			is(t, ada, "ada")
		}
		time.Sleep(61 * time.Minute)
		is(t, ada, "")
	})
}

func TestAToolCallReadsASessionButCannotRenewIt(t *testing.T) {
	t.Parallel()
	kicktest.EachEra(t, func(t *testing.T, era kicktest.Era) {
		client := login(start(t, session.Options{})).MCP(era)
		if !client.Do("login", nil).IsError {
			t.Error("the call renewed a token that it could not deliver")
		}
		if got := client.Call[string]("me", nil); got != "ada" {
			t.Errorf("got %q", got)
		}
	})
}

type fullStore struct{ scs.Store }

func (fullStore) Commit(string, []byte, time.Time) error { return errors.New("full") }

func TestASaveThatFailsReplacesTheResponse(t *testing.T) {
	t.Parallel()
	start(t, session.Options{Store: fullStore{memstore.NewWithCleanupInterval(0)}}).Do("POST", "/login", nil).Problem(500)
}

func TestBadOptionsAreRefused(t *testing.T) {
	t.Parallel()
	for _, options := range []session.Options{{Name: "a b"}, {Lifetime: -1}, {Insecure: true, SameSite: http.SameSiteNoneMode}} {
		if _, err := session.New(options); err == nil {
			t.Errorf("%+v was taken", options)
		}
	}
}

type buying struct{ undone *bool }

func (b buying) Routes() []routing.Route {
	transaction := routing.Contribute(routing.NewKey[int]("transaction"), func(context.Context, routing.None) (int, error) { return 0, nil }).
		Finish(func(_ context.Context, _ int, outcome error) error {
			*b.undone = outcome != nil
			return nil
		})
	return []routing.Route{routing.Post("/buy", func(ctx context.Context, _ routing.None) (string, error) {
		session.Current.Get(ctx).Put("bought", true)
		return "bought", nil
	}, transaction, mcp.Tool{Name: "buy", Description: "Buy it."})}
}

func TestAToolCallThatCannotBeginASessionCommitsNothing(t *testing.T) {
	t.Parallel()
	kicktest.EachEra(t, func(t *testing.T, era kicktest.Era) {
		var undone bool
		app := kicktest.New(t, []kick.Module{{
			Providers:   []di.Provider{di.Value(session.Options{}), di.Provide(session.New)},
			Global:      []routing.Option{session.Load()},
			Controllers: []kick.Mount{kick.Controller("/", func() buying { return buying{&undone} })},
		}}, mcp.Adapter(mcp.Options{Name: "test"}))
		if result := app.MCP(era).Do("buy", nil); !result.IsError || !undone {
			t.Errorf("failed: %t, undone: %t", result.IsError, undone)
		}
	})
}
