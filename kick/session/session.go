// Package session keeps data for a browser between its requests, on the server, under a cookie.
// It stands on github.com/alexedwards/scs, and takes any of its stores.
//
// Provide a [Manager] in a module, put [Load] among the options of the routes that need
// sessions, and read [Current]. Changes are saved when the request succeeds.
package session

import (
	"cmp"
	"context"
	"errors"
	"net/http"
	"sync"
	"sync/atomic"
	"time"

	"github.com/alexedwards/scs/v2"

	"github.com/kickgo/kickgo/internal/boot"
	"github.com/kickgo/kickgo/internal/pipeline"
	"github.com/kickgo/kickgo/kick/problem"
	"github.com/kickgo/kickgo/kick/routing"
)

// Current is the session of a request that [Load] covers.
var Current = routing.NewKey[*Session]("session.Current")

// Load returns the contributor of [Current]. It takes the [Manager] from the container.
func Load() routing.Contributor[*Session] {
	c := routing.Contribute(Current, load).Finish(save)
	(*pipeline.Contributor)(&c).Source().Site = boot.Caller()
	return c
}

// A Session is one browser's data. Its methods are safe for concurrent use. Values are
// encoded with encoding/gob, so a type of your own needs gob.Register.
type Session struct {
	manager *scs.SessionManager
	data    context.Context // where scs keeps it
	renew   atomic.Bool
	changed atomic.Bool // under an idle timeout, scs takes every session for modified

	exchange *pipeline.Exchange
	refusal  sync.Once
}

// Get returns the value under key, if there is one and it is a T.
func (s *Session) Get[T any](key string) (T, bool) {
	value, ok := s.manager.Get(s.data, key).(T)
	return value, ok
}

// Put sets the value under key.
func (s *Session) Put(key string, value any) {
	if s.manager.Token(s.data) == "" {
		s.needCookie()
	}
	s.changed.Store(true)
	s.manager.Put(s.data, key, value)
}

// Remove deletes the value under key.
func (s *Session) Remove(key string) {
	if s.manager.Exists(s.data, key) {
		s.changed.Store(true)
		s.manager.Remove(s.data, key)
	}
}

// Renew gives the session a new token when it is saved. Call it whenever the user signs in or
// gains rights, so that a token which someone else planted or saw is worth nothing.
func (s *Session) Renew() {
	s.needCookie()
	s.renew.Store(true)
}

var errNoCookie = errors.New("session: an MCP call cannot begin or renew a session, since its result carries no cookie")

// needCookie fails an MCP call now. By the time of the save, its transaction may have been committed.
func (s *Session) needCookie() {
	if x := s.exchange; x.Call != nil {
		s.refusal.Do(func() { x.Unfinished = cmp.Or(x.Unfinished, errNoCookie) })
	}
}

// Destroy ends the session at once, whatever becomes of the request.
func (s *Session) Destroy() error {
	s.renew.Store(false)
	return s.manager.Destroy(s.data)
}

func load(ctx context.Context, m *Manager) (*Session, error) {
	if m == nil || m.scs == nil {
		return nil, errors.New("session: the Manager did not come from session.New")
	}
	var token string
	if cookie, err := routing.Request(ctx).Cookie(m.scs.Cookie.Name); err == nil {
		token = cookie.Value
	}
	routing.Header(ctx).Add("Vary", "Cookie")
	data, err := m.scs.Load(ctx, token)
	return &Session{manager: m.scs, data: data, exchange: pipeline.From(ctx)}, err
}

func save(ctx context.Context, s *Session, outcome error) error {
	m, data, w := s.manager, context.WithoutCancel(s.data), headers{header: routing.Header(ctx)}
	renew := s.renew.Load()
	switch status := m.Status(data); {
	case status == scs.Destroyed:
		m.WriteSessionCookie(data, w, "", time.Time{})
		return nil
	case outcome != nil || status == scs.Unmodified && !renew:
		return outcome // the request's own error, if any, stands
	case s.exchange.Call != nil && (renew || m.Token(data) == ""):
		return errNoCookie // another finish step asked for it
	}
	if token := m.Token(data); token != "" {
		// Another request may have ended or changed the session since this one loaded it.
		switch latest, err := m.Load(context.WithoutCancel(ctx), token); {
		case err != nil:
			return err
		case m.Token(latest) == "" && renew: // a sign-in must not seem to have worked
			return &problem.Problem{Status: http.StatusConflict, Code: "session_ended", Detail: "the session ended while the request was running; try again"}
		case m.Token(latest) == "":
			return nil
		case !s.changed.Load():
			data = latest // only its idle time, or its token, is new
		}
	}
	if renew {
		if err := m.RenewToken(data); err != nil {
			return err
		}
	}
	token, expires, err := m.Commit(data)
	if err == nil {
		m.WriteSessionCookie(data, w, token, expires)
	}
	return err
}

// headers is as much of a response as scs needs to set a cookie.
type headers struct {
	http.ResponseWriter
	header http.Header
}

func (h headers) Header() http.Header { return h.header }
