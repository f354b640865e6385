package oidc

import (
	"errors"
	"net/http"
	"net/url"
	"slices"
	"strings"
	"time"

	"github.com/kickgo/kickgo/internal/boot"
	"github.com/kickgo/kickgo/internal/pipeline"
	"github.com/kickgo/kickgo/kick/auth"
)

// Config says whose tokens a [Verifier] accepts. It needs Issuer, and either Audience or
// both AudienceFunc and OwnOrigin.
type Config struct {
	// Issuer is the authorization server's URL, exactly as its tokens have it in iss.
	// It is https, unless its host is a loopback one.
	Issuer string

	// Audience lists the names of this service. A token needs one of them in its aud.
	// For MCP clients, include the endpoint's URL.
	Audience []string
	// AudienceFunc gives those names for each request instead, as for tenants. It is asked
	// only about requests that OwnOrigin has let through.
	AudienceFunc func(auth.RequestInfo) []string
	// OwnOrigin reports whether this app is served at an origin such as https://acme.example.com,
	// which has a port unless its scheme implies it. At any other, every token is refused.
	// The caller writes the Host header, and could otherwise bring another service's token
	// along with that service's host.
	OwnOrigin func(origin string) bool

	// Client fetches the issuer's metadata and keys. Default: http.DefaultClient.
	Client *http.Client
	// Timeout bounds each attempt to fetch them. Default: 10 seconds.
	Timeout time.Duration
}

// check reports all that is wrong with c, and returns the issuer's URL.
func (c *Config) check() (*url.URL, error) {
	var faults []error
	issuer, err := url.Parse(c.Issuer)
	switch {
	case err == nil && issuer.User != nil:
		faults = append(faults, boot.Faultf("Issuer has a user name or password in it"))
	case err != nil || !secure(issuer) || strings.ContainsAny(c.Issuer, "?#"):
		faults = append(faults, boot.Faultf("Issuer is %q, which is not a URL such as https://login.example.com", c.Issuer).
			Fixf("it has no query, and only a loopback host may use http"))
	}
	switch fixed := len(c.Audience) > 0; {
	case !fixed && c.AudienceFunc == nil:
		faults = append(faults, boot.Faultf("there is no audience, so a token for any other service would pass").Fixf("set Audience to this service's URL"))
	case fixed && c.AudienceFunc != nil:
		faults = append(faults, boot.Faultf("both Audience and AudienceFunc are set").Fixf("keep one"))
	case !fixed && c.OwnOrigin == nil:
		faults = append(faults, boot.Faultf("AudienceFunc would let a caller choose the audience with the Host header").Fixf("set OwnOrigin"))
	case slices.Contains(c.Audience, ""):
		faults = append(faults, boot.Faultf("Audience has an empty entry"))
	}
	if c.Timeout < 0 {
		faults = append(faults, boot.Faultf("Timeout cannot be negative"))
	}
	return issuer, errors.Join(faults...)
}

// audience returns the names that a token may have for req. None means that no token will do.
func (c *Config) audience(req auth.RequestInfo) []string {
	switch {
	case c.OwnOrigin != nil && !c.OwnOrigin(req.Origin):
		return nil
	case c.AudienceFunc != nil:
		return c.AudienceFunc(req)
	}
	return c.Audience
}

// secure reports whether what is fetched from u is safe from the network in between.
func secure(u *url.URL) bool {
	name := u.Hostname()
	return name != "" && (u.Scheme == "https" || u.Scheme == "http" && pipeline.IsLoopback(name))
}
