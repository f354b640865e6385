package oidc

import (
	"context"
	"sync"
	"time"

	"github.com/go-jose/go-jose/v4"
	"golang.org/x/time/rate"

	"github.com/kickgo/kickgo/internal/boot"
)

const (
	// Anyone can send a token with an unknown key id, so fetches are rationed.
	fetchBurst = 3
	fetchEvery = 5 * time.Second

	// freshFor is how long a key that the issuer has withdrawn can still be accepted.
	freshFor = 10 * time.Minute
	// usableFor is how long the last keys carry an app through the issuer's outage.
	usableFor = 24 * time.Hour
)

// A keyCache holds an issuer's keys, and runs at most one fetch at a time.
type keyCache struct {
	fetch  func() ([]jose.JSONWebKey, error)
	budget *rate.Limiter

	mu       sync.Mutex
	keys     []jose.JSONWebKey
	fetched  time.Time
	edition  uint64        // counts the fetches that succeeded
	err      error         // of the last fetch
	fetching chan struct{} // closed when the running fetch ends; nil if there is none
}

// cached returns the keys, and whether to try them without waiting for the issuer.
func (c *keyCache) cached() (keys []jose.JSONWebKey, fresh bool) {
	c.mu.Lock()
	defer c.mu.Unlock()
	stale := time.Since(c.fetched) >= freshFor
	if stale && c.err != nil {
		c.start() // the issuer is down, so try it behind the caller's back
	}
	return c.usable(), !stale || c.err != nil
}

// current returns the edition of the keys, and whether they were fetched lately.
func (c *keyCache) current() (edition uint64, recent bool) {
	c.mu.Lock()
	defer c.mu.Unlock()
	return c.edition, time.Since(c.fetched) < freshFor
}

// refresh fetches the keys again if the budget allows. It returns the best that are known,
// along with the error if the last fetch failed.
func (c *keyCache) refresh(ctx context.Context) ([]jose.JSONWebKey, error) {
	c.mu.Lock()
	done := c.start()
	c.mu.Unlock()
	if done != nil {
		select {
		case <-done:
		case <-ctx.Done():
			return nil, ctx.Err()
		}
	}
	c.mu.Lock()
	defer c.mu.Unlock()
	return c.usable(), c.err
}

func (c *keyCache) usable() []jose.JSONWebKey {
	if time.Since(c.fetched) >= usableFor {
		return nil
	}
	return c.keys
}

// start returns the running fetch, or a new one, or nil if the budget is spent. A fetch
// belongs to no caller, so one who hangs up does not fail it for the others.
func (c *keyCache) start() <-chan struct{} {
	if c.fetching == nil && c.budget.Allow() {
		c.fetching = make(chan struct{})
		go c.run()
	}
	return c.fetching
}

func (c *keyCache) run() {
	var keys []jose.JSONWebKey
	err := boot.Try(func() (err error) { keys, err = c.fetch(); return err })
	c.mu.Lock()
	defer c.mu.Unlock()
	if c.err = err; err == nil {
		c.keys, c.fetched, c.edition = keys, time.Now(), c.edition+1
	}
	close(c.fetching)
	c.fetching = nil
}
