// Package caller names whoever a request is for, to logs and to rate limits alike.
package caller

import (
	"github.com/kickgo/kickgo/internal/pipeline"
	"github.com/kickgo/kickgo/kick/auth"
)

// Principal returns the one that the route's guard has found, or else the one that the MCP
// endpoint or the request that made this one did. It is nil if there is none.
func Principal(x *pipeline.Exchange) *auth.Principal {
	p, _ := auth.Caller.Lookup(x)
	if p == nil && x.Verified != nil {
		p, _ = x.Verified.Principal.(*auth.Principal)
	}
	return p
}

// Subject returns that of the [Principal], or "".
func Subject(x *pipeline.Exchange) string {
	p := Principal(x)
	if p == nil {
		return ""
	}
	return p.Subject
}
