package session_test

import (
	"context"
	"testing"
	"time"

	"github.com/alexedwards/scs/v2"
	"github.com/alexedwards/scs/v2/memstore"

	"github.com/kickgo/kickgo/kick"
	"github.com/kickgo/kickgo/kick/di"
	"github.com/kickgo/kickgo/kick/kicktest"
	"github.com/kickgo/kickgo/kick/routing"
	"github.com/kickgo/kickgo/kick/session"
)

// overlapping has a route that is under way for as long as during runs.
type overlapping struct {
	routes
	during *func(*session.Session)
}

func (o overlapping) Routes() []routing.Route {
	return append(o.routes.Routes(),
		routing.Post("/slow", func(ctx context.Context, _ routing.None) (string, error) {
			(*o.during)(session.Current.Get(ctx))
			return "done", nil
		}),
		routing.Post("/rename", func(ctx context.Context, _ routing.None) (routing.None, error) {
			session.Current.Get(ctx).Put("user", "eve")
			return routing.None{}, nil
		}))
}

func startOverlapping(t *testing.T, idle time.Duration, during *func(*session.Session)) *kicktest.App {
	t.Helper()
	return kicktest.New(t, []kick.Module{{
		Providers: []di.Provider{di.Value(session.Options{IdleTimeout: idle}), di.Provide(session.New)},
		Global:    []routing.Option{session.Load()},
		Controllers: []kick.Mount{
			kick.Controller("/", func() overlapping { return overlapping{during: during} }).Prefix(kick.NoPrefix).Version(kick.NoVersion),
		},
	}})
}

func TestARequestUnderWayDoesNotUndoAnother(t *testing.T) {
	t.Parallel()
	for name, c := range map[string]struct {
		idle        time.Duration
		writes      bool
		other, want string
	}{
		"a read and a logout":   {time.Hour, false, "/logout", ""},
		"a read and a renewal":  {time.Hour, false, "/login", ""},
		"a read and a write":    {time.Hour, false, "/rename", "eve"},
		"a write and a logout":  {0, true, "/logout", ""},
		"a write and a renewal": {0, true, "/login", ""},
	} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			var during func(*session.Session)
			ada := login(startOverlapping(t, c.idle, &during))
			during = func(s *session.Session) {
				if c.writes {
					s.Put("seen", true)
				}
				ada.Do("POST", c.other, nil)
			}
			slow := ada.Do("POST", "/slow", nil)
			if cookie := slow.Header.Get("Set-Cookie"); slow.Status != 200 || c.want == "" && cookie != "" {
				t.Errorf("status %d, cookie %q", slow.Status, cookie)
			}
			is(t, ada, c.want)
		})
	}
}

func TestARenewalDoesNotBringBackASessionThatHasEnded(t *testing.T) {
	t.Parallel()
	var during func(*session.Session)
	ada := login(startOverlapping(t, 0, &during))
	during = func(s *session.Session) {
		s.Renew()
		ada.Do("POST", "/logout", nil)
	}
	slow := ada.Do("POST", "/slow", nil)
	if code, cookie := slow.Problem(409).Code, slow.Header.Get("Set-Cookie"); code != "session_ended" || cookie != "" {
		t.Errorf("code %q, cookie %q", code, cookie)
	}
	is(t, ada, "")
	is(t, login(ada), "ada") // the ended cookie does not stand in the way of another try
}

// A heldStore runs a function once, just before a commit takes effect.
type heldStore struct {
	scs.Store
	before func()
}

func (s *heldStore) Commit(token string, data []byte, expires time.Time) error {
	if before := s.before; before != nil {
		s.before = nil
		before()
	}
	return s.Store.Commit(token, data, expires)
}

func TestASaveOnItsWayDoesNotBringBackASessionThatHasEnded(t *testing.T) {
	t.Parallel()
	for _, end := range []string{"/logout", "/login"} {
		store := &heldStore{Store: memstore.NewWithCleanupInterval(0)}
		ada := login(start(t, session.Options{Store: store, IdleTimeout: time.Hour}))
		store.before = func() { ada.Do("POST", end, nil) }
		is(t, ada, "ada")
		is(t, ada, "")
	}
}

// A contextStore has only the methods that take a context, as some of scs's have.
type contextStore struct {
	scs.Store
	inner scs.Store
}

func (s contextStore) FindCtx(_ context.Context, token string) ([]byte, bool, error) {
	return s.inner.Find(token)
}

func (s contextStore) CommitCtx(_ context.Context, token string, data []byte, expires time.Time) error {
	return s.inner.Commit(token, data, expires)
}

func (s contextStore) DeleteCtx(_ context.Context, token string) error { return s.inner.Delete(token) }

func TestAStoreThatTakesAContextIsGivenOne(t *testing.T) {
	t.Parallel()
	ada := login(start(t, session.Options{Store: contextStore{inner: memstore.NewWithCleanupInterval(0)}}))
	is(t, ada, "ada")
	ada.Post[string]("/logout", nil)
	is(t, ada, "")
}
