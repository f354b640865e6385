package session_test

import (
	"context"
	"testing"
	"time"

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
			ada := login(kicktest.New(t, []kick.Module{{
				Providers: []di.Provider{di.Value(session.Options{IdleTimeout: c.idle}), di.Provide(session.New)},
				Global:    []routing.Option{session.Load()},
				Controllers: []kick.Mount{
					kick.Controller("/", func() overlapping { return overlapping{during: &during} }).Prefix(kick.NoPrefix).Version(kick.NoVersion),
				},
			}}))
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
