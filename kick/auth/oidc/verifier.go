// Package oidc verifies the OAuth access tokens of one issuer, which must be signed JWTs.
//
// Bind a [Verifier] as the container's auth.Verifier. The routes' guard and an empty
// mcp.Auth both use it, and the MCP endpoint then tells its clients where to get a token.
package oidc

import (
	"cmp"
	"context"
	"crypto/sha256"
	"fmt"
	"net/http"
	"slices"
	"strings"
	"time"

	gooidc "github.com/coreos/go-oidc/v3/oidc"
	"golang.org/x/time/rate"

	"github.com/kickgo/kickgo/internal/boot"
	"github.com/kickgo/kickgo/internal/expiring"
	"github.com/kickgo/kickgo/kick/auth"
)

// A Verifier is an auth.Verifier for one issuer. It is safe for concurrent use.
type Verifier struct {
	config Config
	checks gooidc.Config
	keys   keyCache
	tokens tokenCache
}

// New returns a verifier, or what is wrong with config. It does no I/O: the issuer is first
// asked for its keys when a token comes, so an app starts while its issuer is down.
func New(config Config) (*Verifier, error) {
	issuerURL, err := config.check()
	if err != nil {
		return nil, boot.Caller().Within("oidc.Config", err)
	}
	config.Audience = slices.Clone(config.Audience)
	source := &issuer{name: config.Issuer, url: issuerURL, client: cmp.Or(config.Client, http.DefaultClient), timeout: cmp.Or(config.Timeout, 10*time.Second)}
	v := &Verifier{
		config: config,
		checks: gooidc.Config{SkipClientIDCheck: true}, // it knows only one fixed audience
		keys:   keyCache{fetch: source.fetchKeys, budget: rate.NewLimiter(rate.Every(fetchEvery), fetchBurst)},
		tokens: tokenCache{kept: expiring.New[tokenKey, *auth.Principal](mostTokens)},
	}
	for _, algorithm := range algorithms {
		v.checks.SupportedSigningAlgs = append(v.checks.SupportedSigningAlgs, string(algorithm))
	}
	return v, nil
}

// Issuer returns the issuer's URL, which the MCP endpoint puts in its RFC 9728 metadata.
func (v *Verifier) Issuer() string { return v.config.Issuer }

// Verify returns the principal of a token that the issuer signed for this audience, and that
// has not expired. For any other it returns nil. An error means that the issuer's keys are
// needed and cannot be had.
func (v *Verifier) Verify(ctx context.Context, credential string, req auth.RequestInfo) (*auth.Principal, error) {
	audience := v.config.audience(req)
	if len(audience) == 0 {
		return nil, nil
	}
	// The edition is read first. If checking the token fetches another, its entry is never found.
	edition, recent := v.keys.current()
	if !recent || len(credential) > longestToken {
		return v.check(ctx, credential, audience)
	}
	key := tokenKey{sha256.Sum256([]byte(credential)), edition}
	if p := v.tokens.get(key); p != nil {
		if !overlap(audience, p.Audience) {
			return nil, nil
		}
		return p, nil
	}
	p, err := v.check(ctx, credential, audience)
	if p != nil {
		v.tokens.put(key, p)
	}
	return p, err
}

// check verifies a token in full.
func (v *Verifier) check(ctx context.Context, credential string, audience []string) (*auth.Principal, error) {
	signature := &signatureCheck{keys: &v.keys}
	token, err := gooidc.NewVerifier(v.config.Issuer, signature, &v.checks).Verify(ctx, credential)
	if signature.outage != nil {
		return nil, fmt.Errorf("oidc: the keys of %s: %w", v.config.Issuer, signature.outage)
	}
	if err == nil && overlap(audience, token.Audience) {
		return principalOf(token), nil
	}
	return nil, nil
}

// overlap ignores a slash at the end, which some clients add to a bare origin.
func overlap(ours, theirs []string) bool {
	return slices.ContainsFunc(ours, func(a string) bool {
		return a != "" && slices.ContainsFunc(theirs, func(b string) bool { return strings.TrimSuffix(a, "/") == strings.TrimSuffix(b, "/") })
	})
}
