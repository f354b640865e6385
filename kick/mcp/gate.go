package mcp

import (
	"context"
	"errors"
	"net"
	"net/url"
	"reflect"
	"slices"
	"strings"

	"github.com/kickgo/kickgo/internal/allow"
	"github.com/kickgo/kickgo/internal/boot"
	"github.com/kickgo/kickgo/internal/inject"
	"github.com/kickgo/kickgo/kick"
	"github.com/kickgo/kickgo/kick/auth"
	"github.com/kickgo/kickgo/kick/mcp/internal/gate"
)

// newGate turns the options that guard the endpoint into a gate.
func (s *Server) newGate(h *kick.Host) (*gate.Gate, error) {
	o := &s.options
	g := gate.Gate{
		Logger: h.Logger(), Path: o.Path, TrustProxy: o.TrustProxy, AllowsHost: o.AllowedHostsFunc,
		Hosts: normalized(o.AllowedHosts, usualHost),
	}
	var originFault error
	g.Origins, g.AnyOrigin, originFault = allow.ParseOriginsOrAny(o.AllowedOrigins)
	faults := []error{s.site.Within("AllowedOrigins", originFault)}
	for _, host := range g.Hosts {
		if !isHost(host) {
			faults = append(faults, boot.Faultf("AllowedHosts has %q, which is not a host such as api.example.com", host).Fixf("for a pattern, use AllowedHostsFunc"))
		}
	}
	if a := o.Auth; a != nil {
		var err error
		if g.Verifier, err = a.verifier(s.site, h); err != nil {
			return gate.New(g), errors.Join(append(faults, err)...) // the rest may depend on the verifier
		}
		faults = append(faults, checkScopes(a.Scopes))
		g.RawHeader, g.Scopes, g.MetadataURL = a.Type == Custom, a.Scopes, a.ResourceMetadataURLFunc
		if a.ResourceMetadataURL != "" && g.MetadataURL != nil {
			faults = append(faults, boot.Faultf("Auth has both ResourceMetadataURL and ResourceMetadataURLFunc").Fixf("keep one"))
		} else if a.ResourceMetadataURL != "" {
			g.MetadataURL = func(RequestInfo) string { return a.ResourceMetadataURL }
		}
	}
	var err error
	if g.Metadata, err = o.metadata(g.Verifier); g.Metadata != nil && g.MetadataURL == nil {
		g.MetadataURL = gate.MetadataURL(o.Path)
	}
	return gate.New(g), errors.Join(append(faults, err)...)
}

func isHost(text string) bool { return text != "" && !strings.ContainsAny(text, "/*, ") }

// usualHost writes an entry that has no port as the gate sees a host's name.
func usualHost(host string) string {
	if _, _, err := net.SplitHostPort(host); err != nil {
		host = strings.TrimSuffix(strings.Trim(host, "[]"), ".")
	}
	return strings.ToLower(host)
}

func (a *Auth) verifier(site boot.Site, h *kick.Host) (auth.Verifier, error) {
	var given []auth.Verifier
	if a.Verifier != nil {
		given = append(given, a.Verifier)
	}
	if a.Authenticate != nil {
		given = append(given, auth.NewVerifier(a.Authenticate))
	}
	if a.Validate != nil {
		given = append(given, auth.NewVerifier(func(_ context.Context, credential string, _ RequestInfo) (p *Principal, _ error) {
			if a.Validate(credential) {
				p = &Principal{}
			}
			return p, nil
		}))
	}
	switch {
	case a.Type != "" && a.Type != Bearer && a.Type != Custom:
		return nil, boot.Faultf("Auth.Type is %q, which is not bearer or custom", a.Type)
	case len(given) > 1:
		return nil, boot.Faultf("Auth has more than one of Verifier, Authenticate and Validate").Fixf("keep one")
	case len(given) == 1:
		return given[0], nil
	}
	value, err := (*inject.Container)(h.Container()).Fill(site, "an Auth with no Verifier, Authenticate or Validate", reflect.TypeFor[auth.Verifier]())
	if err != nil {
		return nil, err
	}
	verifier, _ := reflect.TypeAssert[auth.Verifier](value)
	if verifier == nil {
		return nil, boot.Faultf("the auth.Verifier in the container is nil")
	}
	return verifier, nil
}

func (o *Options) metadata(verifier auth.Verifier) (*gate.Metadata, error) {
	p, issuer := o.ProtectedResource, auth.IssuerOf(verifier)
	switch {
	case p == nil && issuer == "":
		return nil, nil
	case p == nil:
		p = &ProtectedResource{}
	case o.Auth == nil:
		return nil, boot.Faultf("ProtectedResource tells clients to bring a token, but nothing checks it").Fixf("set Auth")
	case p.AuthorizationServers != nil && p.AuthorizationServersFunc != nil:
		return nil, boot.Faultf("ProtectedResource has both AuthorizationServers and AuthorizationServersFunc").Fixf("keep one")
	}
	m := &gate.Metadata{Name: o.Name, Resource: p.Resource, Scopes: p.ScopesSupported, AllowNoAudience: p.AllowNoAudience, AuthorizationServers: p.AuthorizationServersFunc}
	if u, err := url.Parse(p.Resource); p.Resource != "" && (err != nil || u.Host == "" || u.Fragment != "") {
		return nil, boot.Faultf("ProtectedResource.Resource is %q, which is not a URL such as https://api.example.com%s", p.Resource, o.Path)
	}
	if m.AuthorizationServers == nil {
		servers := p.AuthorizationServers
		if len(servers) == 0 {
			servers = []string{issuer}
		}
		if slices.Contains(servers, "") {
			return nil, boot.Faultf("ProtectedResource needs AuthorizationServers")
		}
		m.AuthorizationServers = func(RequestInfo) []string { return servers }
	}
	return m, checkScopes(p.ScopesSupported)
}
