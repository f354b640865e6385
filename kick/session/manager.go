package session

import (
	"cmp"
	"errors"
	"fmt"
	"net/http"
	"time"

	"github.com/alexedwards/scs/v2"

	"github.com/kickgo/kickgo/internal/expiring"
)

// Options are the settings of sessions. The zero value is safe. The cookie is always HttpOnly.
type Options struct {
	// Store keeps the sessions, under a hash of their tokens. Default: this process's memory,
	// for the 100,000 that were used last.
	Store scs.Store
	// Lifetime is how long a session lasts from when it was begun or renewed. Default: 24 hours.
	Lifetime time.Duration
	// IdleTimeout ends a session that is not used for so long. Default: none.
	IdleTimeout time.Duration
	// Name is the cookie's. Default: __Host-session, or __Secure-session with Domain, or
	// session with Insecure.
	Name string
	// Domain shares the cookie with the hosts below it. Default: only the host that set it.
	Domain string
	// SameSite says which requests from other sites carry the cookie. Default: Lax.
	SameSite http.SameSite
	// Insecure lets the cookie travel over plain HTTP, for development.
	Insecure bool
}

// A Manager holds an app's sessions.
type Manager struct{ scs *scs.SessionManager }

// New returns a manager, for a module to provide.
func New(o Options) (*Manager, error) {
	name := "__Host-session" // a browser takes it from no other host, and only over HTTPS
	if o.Insecure {
		name = "session"
	} else if o.Domain != "" {
		name = "__Secure-session"
	}
	cookie := scs.SessionCookie{
		Name: cmp.Or(o.Name, name), Domain: o.Domain, Path: "/", SameSite: cmp.Or(o.SameSite, http.SameSiteLaxMode),
		HttpOnly: true, Secure: !o.Insecure, Persist: true,
	}
	switch err := (&http.Cookie{Name: cookie.Name, Domain: cookie.Domain}).Valid(); { //nolint:gosec // it is only checked, never sent
	case err != nil:
		return nil, fmt.Errorf("session: Name or Domain cannot be a cookie's: %w", err)
	case o.Lifetime < 0 || o.IdleTimeout < 0:
		return nil, errors.New("session: Lifetime and IdleTimeout cannot be negative")
	case o.Insecure && o.SameSite == http.SameSiteNoneMode:
		return nil, errors.New("session: browsers refuse a cookie with SameSite=None that is Insecure")
	}
	if o.Store == nil {
		o.Store = &memoryStore{sessions: expiring.New[string, []byte](100_000)}
	}
	store := &finalStore{Store: o.Store, lifetime: cmp.Or(o.Lifetime, 24*time.Hour)}
	// Not scs.New, which starts a goroutine that nothing would stop.
	return &Manager{&scs.SessionManager{
		Store: store, Codec: scs.GobCodec{}, HashTokenInStore: true, Cookie: cookie,
		Lifetime: store.lifetime, IdleTimeout: o.IdleTimeout,
	}}, nil
}
