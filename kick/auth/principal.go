// Package auth says who is calling, and what they may do.
//
// One [Verifier] turns a credential into a [Principal]. Provide it in a module, put [Guard]
// in that module's Global, and give the same verifier to the MCP endpoint. [Scopes] on a
// route then holds for HTTP, for tool calls and for Fetch alike.
package auth

import (
	"slices"
	"time"
)

// A Principal is a verified caller. Treat one as read-only, since requests may share it.
type Principal struct {
	// Subject names the user or service, and is never reused for another.
	Subject string
	// ClientID names the program that acts for them, if known.
	ClientID string
	// Scopes are what they may do.
	Scopes []string
	// Audience lists the services that the credential was issued for, if it says.
	Audience []string
	// Expires is when the credential stops being valid. Zero means that it does not.
	Expires time.Time
	// Claims hold anything else that the verifier knows.
	Claims map[string]any
}

// Valid reports whether p is a principal whose credential has not expired.
func (p *Principal) Valid() bool {
	return p != nil && (p.Expires.IsZero() || time.Now().Before(p.Expires))
}

// HasScopes reports whether p holds all of scopes. A nil principal holds none.
func (p *Principal) HasScopes(scopes ...string) bool {
	for _, scope := range scopes {
		if p == nil || !slices.Contains(p.Scopes, scope) {
			return false
		}
	}
	return true
}
