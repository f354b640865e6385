package oidc

import (
	"crypto/sha256"
	"maps"
	"slices"
	"sync"
	"time"

	"github.com/kickgo/kickgo/internal/expiring"
	"github.com/kickgo/kickgo/kick/auth"
)

const (
	mostTokens   = 4096
	longestToken = 8 << 10 // that is remembered
)

// A tokenCache remembers accepted tokens by their hashes, which spares the next request the
// signature. It shares no memory with its callers.
type tokenCache struct {
	mu   sync.Mutex
	kept *expiring.Map[tokenKey, *auth.Principal]
}

// A tokenKey is a token under one edition of the issuer's keys, so no entry outlives those.
type tokenKey struct {
	hash    [sha256.Size]byte
	edition uint64
}

// get returns the principal of a token that has not expired, or nil.
func (c *tokenCache) get(key tokenKey) *auth.Principal {
	c.mu.Lock()
	entry := c.kept.Get(key, time.Now())
	c.mu.Unlock()
	if entry == nil {
		return nil
	}
	return clone(entry.Value)
}

func (c *tokenCache) put(key tokenKey, p *auth.Principal) {
	p = clone(p)
	c.mu.Lock()
	defer c.mu.Unlock()
	c.kept.Put(key, p, time.Now(), p.Expires)
}

func clone(p *auth.Principal) *auth.Principal {
	own := *p
	own.Scopes, own.Audience, own.Claims = slices.Clone(p.Scopes), slices.Clone(p.Audience), cloneClaim(p.Claims).(map[string]any)
	return &own
}

func cloneClaim(claim any) any {
	switch shared := claim.(type) {
	case map[string]any:
		own := maps.Clone(shared)
		for name, member := range shared {
			own[name] = cloneClaim(member)
		}
		return own
	case []any:
		own := slices.Clone(shared)
		for i, item := range shared {
			own[i] = cloneClaim(item)
		}
		return own
	}
	return claim
}
