package gate

import (
	"context"
	"net"
	"net/http"
	"slices"
	"strings"

	"github.com/kickgo/kickgo/internal/bearer"
	"github.com/kickgo/kickgo/internal/pipeline"
	"github.com/kickgo/kickgo/kick/auth"
	"github.com/kickgo/kickgo/kick/mcp/internal/catalog"
)

// authenticate verifies the caller's credential. HostIsOurs says whether the host that they
// named can be believed, which matters only if the credential has an audience.
func (g *Gate) authenticate(ctx context.Context, caller *catalog.Caller, hostIsOurs func() bool) *catalog.Error {
	if g.Verifier == nil {
		return nil
	}
	credential := bearer.Token(caller.Header)
	if values := caller.Header["Authorization"]; g.RawHeader && len(values) == 1 {
		credential = values[0]
	}
	if credential == "" {
		return g.unauthorized("", "this endpoint needs a credential in the Authorization header")
	}
	info := caller.Info()
	var p *auth.Principal
	var err error
	if !g.try(caller, "verifier", func() error {
		if p, err = g.Verifier.Verify(ctx, credential, info); ctx.Err() != nil {
			return nil //nolint:nilerr // the caller has gone, which is nothing to log
		}
		return err
	}) || err != nil {
		return catalog.Refusal(http.StatusServiceUnavailable, catalog.CodeRefused, "the credential could not be checked; try again")
	}

	const invalid = "invalid_token"
	isResource := func(audience string) bool {
		return strings.TrimSuffix(audience, "/") == strings.TrimSuffix(info.Resource, "/")
	}
	switch {
	case !p.Valid():
		return g.unauthorized(invalid, "the credential is not valid, or has expired")
	case len(p.Audience) == 0 && (g.Metadata == nil || g.Metadata.AllowNoAudience):
	case !slices.ContainsFunc(p.Audience, isResource):
		return g.unauthorized(invalid, "the credential's audience does not include this endpoint, "+info.Resource)
	case (g.Metadata == nil || g.Metadata.Resource == "") && !hostIsOurs():
		return g.unauthorized(invalid, "the credential's audience cannot be checked against a host and port that only the caller vouches for; "+
			"the server must name them in AllowedHosts, or set ProtectedResource.Resource")
	}
	caller.Principal = p
	caller.Verified = &pipeline.Verified{Verifier: g.Verifier, Credential: credential, Host: caller.Client.Host, Principal: p}
	return nil
}

// vouchesFor reports whether a host that has passed checkHost is known to be this server's.
// Otherwise a token for another service would pass, sent with that service's Host.
func (g *Gate) vouchesFor(c pipeline.Client, r *http.Request) bool {
	if loopback := pipeline.IsLoopback(c.Hostname()); loopback || !g.limitsHosts() {
		return loopback
	}
	_, port, err := net.SplitHostPort(strings.TrimPrefix(c.Origin(), c.Scheme+"://"))
	local, overSocket := r.Context().Value(http.LocalAddrContextKey).(net.Addr)
	return err != nil || !overSocket || strings.HasSuffix(local.String(), ":"+port) || slices.Contains(g.Hosts, c.Host)
}

func (g *Gate) unauthorized(challenge, message string) *catalog.Error {
	return &catalog.Error{Status: http.StatusUnauthorized, Code: catalog.CodeRefused, Message: message, Challenge: challenge, Scopes: g.Scopes}
}

// Refuse sends a refusal, with a JSON-RPC body. ID is that of the request, as JSON, or nil.
func (g *Gate) Refuse(w http.ResponseWriter, caller *catalog.Caller, refusal *catalog.Error, id []byte) {
	h := w.Header()
	if refusal.Status == http.StatusUnauthorized || refusal.Challenge != "" {
		challenge := bearer.Challenge{Error: refusal.Challenge, Scopes: refusal.Scopes}
		if g.MetadataURL != nil {
			g.try(caller, "ResourceMetadataURLFunc", func() error { challenge.ResourceMetadata = g.MetadataURL(caller.Info()); return nil })
		}
		h.Set("WWW-Authenticate", challenge.String())
	}
	if refusal.Status == http.StatusServiceUnavailable || refusal.Status == http.StatusTooManyRequests {
		h.Set("Retry-After", "5")
	}
	h.Set("Content-Type", "application/json")
	w.WriteHeader(refusal.Status)
	_, _ = w.Write(refusal.Append(nil, id)) // a caller who has gone cannot be told
}
