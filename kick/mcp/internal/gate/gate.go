// Package gate decides who may speak to an MCP endpoint: by host, origin, credential and
// audience, in that order. It also owns the table of sessions.
package gate

import (
	"context"
	"log/slog"
	"net/http"
	"net/netip"
	"slices"
	"strings"

	"github.com/kickgo/kickgo/internal/allow"
	"github.com/kickgo/kickgo/internal/bearer"
	"github.com/kickgo/kickgo/internal/boot"
	"github.com/kickgo/kickgo/internal/pipeline"
	"github.com/kickgo/kickgo/internal/shape"
	"github.com/kickgo/kickgo/kick/auth"
	"github.com/kickgo/kickgo/kick/mcp/internal/catalog"
)

// A Gate holds the settings that guard one endpoint.
type Gate struct {
	Logger     *slog.Logger
	Path       string
	TrustProxy bool
	Origins    allow.Origins
	AnyOrigin  bool
	Hosts      []string                   // in lower case
	AllowsHost func(hostname string) bool // as well as Hosts

	Verifier    auth.Verifier // nil if there is no auth
	RawHeader   bool          // the credential is the whole Authorization value
	Scopes      []string      // for the 401
	MetadataURL func(auth.RequestInfo) string
	Metadata    *Metadata

	resource func(pipeline.Client) string
}

// New readies g for use.
func New(g Gate) *Gate {
	g.resource = func(c pipeline.Client) string {
		if g.Metadata != nil && g.Metadata.Resource != "" {
			return g.Metadata.Resource
		}
		return c.Origin() + g.Path
	}
	return &g
}

// Caller returns who sent the request of x, before any check.
func (g *Gate) Caller(x *pipeline.Exchange) catalog.Caller {
	r := x.Request
	caller := catalog.Caller{Header: r.Header, Client: x.Client, RemoteAddr: r.RemoteAddr, RequestID: x.ID(), Trace: x.Trace, Resource: g.resource}
	if g.TrustProxy {
		caller.Client = x.Route.Engine.Resolve(r, true)
	}
	return caller
}

// Admit runs every check on a caller, and gives them their principal. It answers a CORS
// preflight itself, and then reports that the request is done.
func (g *Gate) Admit(w http.ResponseWriter, r *http.Request, caller *catalog.Caller) (done bool, refusal *catalog.Error) {
	if refusal := g.checkHost(caller); refusal != nil {
		return true, refusal
	}
	if done, refusal := g.checkOrigin(w, r); done {
		return true, refusal
	}
	refusal = g.authenticate(r.Context(), caller, func() bool { return g.vouchesFor(caller.Client, r) })
	return refusal != nil, refusal
}

// Local returns the caller of a message over stdio, where the operator gives host and token.
func (g *Gate) Local(ctx context.Context, host, token string) (catalog.Caller, *catalog.Error) {
	client := pipeline.Client{Scheme: "https", Host: strings.ToLower(host), Addr: netip.AddrFrom4([4]byte{127, 0, 0, 1})}
	if pipeline.IsLoopback(client.Hostname()) {
		client.Scheme = "http"
	}
	caller := catalog.Caller{Header: http.Header{}, Client: client, RemoteAddr: client.RemoteAddr(), Resource: g.resource}
	if token != "" && !g.RawHeader && bearer.Token(http.Header{"Authorization": {token}}) == "" {
		token = "Bearer " + token
	}
	if token != "" {
		caller.Header.Set("Authorization", token)
	}
	if refusal := g.checkHost(&caller); refusal != nil {
		return caller, refusal
	}
	refusal := g.authenticate(ctx, &caller, func() bool { return true })
	return caller, refusal
}

func (g *Gate) limitsHosts() bool { return len(g.Hosts) > 0 || g.AllowsHost != nil }

func (g *Gate) checkHost(caller *catalog.Caller) *catalog.Error {
	if !g.limitsHosts() {
		return nil
	}
	client := caller.Client
	allowed := slices.ContainsFunc(g.Hosts, func(entry string) bool { return covers(entry, client) })
	if !allowed && g.AllowsHost != nil {
		g.try(caller, "AllowedHostsFunc", func() error { allowed = g.AllowsHost(client.Hostname()); return nil })
	}
	if allowed {
		return nil
	}
	return catalog.Refusal(http.StatusForbidden, catalog.CodeRefused, "the host %q is not served here", shape.Clip(client.Host))
}

// covers reports whether an entry of Hosts names the client's host. One without a port covers
// any, and a client leaves out the port that its scheme implies.
func covers(entry string, c pipeline.Client) bool {
	port, sameHost := strings.CutPrefix(entry, c.Host)
	return entry == c.Hostname() || sameHost && (port == "" || port == ":443" && c.Scheme == "https" || port == ":80" && c.Scheme == "http")
}

// try runs a user's function, logs its failure, and reports whether it went well.
func (g *Gate) try(caller *catalog.Caller, what string, run func() error) bool {
	err := boot.Try(run)
	if err != nil {
		g.Logger.Error("the MCP endpoint's "+what+" failed", "request_id", caller.RequestID, "error", caller.Redact(err.Error()))
	}
	return err == nil
}

// Resource returns the endpoint's URL as a client knows it.
func (g *Gate) Resource(c pipeline.Client) string { return g.resource(c) }
