package ai

import (
	"context"
	"net/http"
	"net/netip"

	"github.com/kickgo/kickgo/internal/boot"
	"github.com/kickgo/kickgo/internal/caller"
	"github.com/kickgo/kickgo/internal/pipeline"
	"github.com/kickgo/kickgo/internal/toolmap"
	"github.com/kickgo/kickgo/kick/auth"
)

// A user is whoever started a run, as each of its calls presents them.
type user struct {
	request   pipeline.Inner // with all their headers
	principal *auth.Principal
	depth     int // how many tool calls the run is inside of
}

// userOf reads the request that ctx belongs to. Outside one of this app's, the user has no
// credentials and is on localhost, as for Fetch.
func (a *Agent) userOf(ctx context.Context) user {
	x := pipeline.From(ctx)
	if x == nil || x.Route.Engine != a.engine {
		local := pipeline.Client{Scheme: "http", Host: "localhost", Addr: netip.AddrFrom4([4]byte{127, 0, 0, 1})}
		return user{request: pipeline.Inner{Header: http.Header{}, Client: local, RemoteAddr: local.RemoteAddr()}}
	}
	u := user{
		request:   pipeline.Inner{Header: x.Request.Header, Client: x.Client, RemoteAddr: x.Request.RemoteAddr, ID: x.ID(), Verified: x.Verified},
		principal: caller.Principal(x),
	}
	if x.InProcess() && x.Call == nil { // Fetch hands on what its maker verified, but may be for someone else
		if u.principal, _ = auth.Caller.Lookup(x); u.principal == nil {
			u.request.Verified = nil
		}
	}
	for ; x != nil; x = x.Parent() {
		if x.Tool != "" {
			u.depth++
		}
	}
	return u
}

// requestFor begins the request that calls t.
func (r *runner) requestFor(t *tool) *pipeline.Inner {
	in := r.user.request
	in.Header, in.Tool, in.Call = http.Header{}, t.Name, r.agent
	toolmap.Forward(in.Header, r.user.request.Header, r.agent.options.ForwardHeaders)
	return &in
}

// has runs the filter that a tool has from MCP. One that panics hides the tool.
func (r *runner) has(ctx context.Context, t *tool) (visible bool) {
	if t.visible == nil {
		return true
	}
	in := &r.user.request
	if err := boot.Try(func() error { visible = t.visible(in.Header, in.Client, r.user.principal); return nil }); err != nil {
		r.agent.engine.Logger.ErrorContext(ctx, "an MCP filter failed", "item", t.Name, "error", pipeline.SecretsOf(in.Header, in.Verified).Redact(err.Error()))
	}
	return visible
}
