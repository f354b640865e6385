package oidc_test

import (
	"crypto/ecdsa"
	"crypto/ed25519"
	"crypto/elliptic"
	"crypto/rand"
	"crypto/rsa"
	"encoding/base64"
	"net/http"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/go-jose/go-jose/v4"

	"github.com/kickgo/kickgo/internal/expect"
	"github.com/kickgo/kickgo/kick/auth"
	"github.com/kickgo/kickgo/kick/auth/oidc"
)

func TestAGoodTokenFillsThePrincipal(t *testing.T) {
	t.Parallel()
	p := newProvider(login)
	expires, audience := time.Now().Add(time.Hour).Truncate(time.Second), []string{"other", service + "/"}
	for _, c := range []claims{
		{"client_id": "cli", "azp": "second", "scope": "write  read"},
		{"azp": "cli", "scp": "read write"},
		{"cid": "cli", "scp": []string{"read", "write"}, "scope": "read"},
	} {
		c["exp"], c["aud"], c["plan"] = expires.Unix(), audience, "pro"
		got, err := p.verifier().Verify(t.Context(), p.token(c), auth.RequestInfo{})
		if got == nil || got.Subject != "ada" || got.ClientID != "cli" || !slices.Equal(got.Scopes, []string{"read", "write"}) ||
			!slices.Equal(got.Audience, audience) || !got.Expires.Equal(expires) || got.Claims["plan"] != "pro" {
			t.Errorf("%v gave %+v, %v", c, got, err)
		}
	}
}

func TestTheUsualKindsOfKeyWork(t *testing.T) {
	t.Parallel()
	rsaKey := expect.Must(rsa.GenerateKey(rand.Reader, 2048))
	for algorithm, key := range map[string]any{"RS256": rsaKey, "PS256": rsaKey, "ES256": expect.Must(ecdsa.GenerateKey(elliptic.P256(), rand.Reader))} {
		p := newProvider(login)
		p.rotate(jose.JSONWebKey{Key: key, Algorithm: algorithm})
		expectVerdict(t, p.verifier(), p.token(nil), accepted)
	}
}

func TestABadTokenIsRefusedWithoutAnError(t *testing.T) {
	t.Parallel()
	p := newProvider(login)
	good, other := strings.Split(p.token(nil), "."), strings.Split(p.token(claims{"sub": "root"}), ".")
	publicAsSecret := jose.JSONWebKey{Key: []byte(p.key.Public().Key.(ed25519.PublicKey)), KeyID: p.key.KeyID, Algorithm: "HS256"}
	for name, token := range map[string]string{
		"not a JWT":         "opaque-token",
		"expired":           p.token(claims{"exp": time.Now().Add(-time.Second).Unix()}),
		"with no expiry":    p.token(claims{"exp": nil}),
		"not yet valid":     p.token(claims{"nbf": time.Now().Add(time.Hour).Unix()}),
		"another issuer's":  p.token(claims{"iss": login + "/other"}),
		"another service's": p.token(claims{"aud": service + ".test"}),
		"with no audience":  p.token(claims{"aud": nil}),
		"with no subject":   p.token(claims{"sub": nil}),
		"bound to a key":    p.token(claims{"cnf": claims{"jkt": "x"}}),
		"wrongly signed":    p.signedWith(newKey(p.key.KeyID), nil),
		"of an unknown key": p.signedWith(newKey("unknown"), nil),
		"altered":           good[0] + "." + other[1] + "." + good[2],
		"unsigned":          base64.RawURLEncoding.EncodeToString([]byte(`{"alg":"none"}`)) + "." + good[1] + ".",
		"symmetric":         p.signedWith(publicAsSecret, nil),
	} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			expectVerdict(t, p.verifier(), token, refused)
		})
	}
}

func TestOnlyTheAppsOwnOriginsPickAnAudience(t *testing.T) {
	t.Parallel()
	p := newProvider(login)
	v := expect.Must(oidc.New(oidc.Config{
		Issuer: login, Client: &http.Client{Transport: p},
		OwnOrigin:    func(origin string) bool { return origin == "https://a.test" || origin == "https://b.test" },
		AudienceFunc: func(req auth.RequestInfo) []string { return []string{req.Origin} },
	}))
	for _, c := range []struct {
		audience, origin string
		want             bool
	}{
		{"https://a.test", "https://a.test", true},
		{"https://a.test", "https://b.test", false},
		{"https://other.test", "https://other.test", false},
		{"https://a.test:8443", "https://a.test:8443", false},
	} {
		if got, err := v.Verify(t.Context(), p.token(claims{"aud": c.audience}), auth.RequestInfo{Origin: c.origin}); (got != nil) != c.want || err != nil {
			t.Errorf("%+v gave %+v, %v", c, got, err)
		}
	}
}

func TestABadConfigIsExplained(t *testing.T) {
	t.Parallel()
	audience, perRequest := []string{service}, func(auth.RequestInfo) []string { return nil }
	for want, config := range map[string]oidc.Config{
		`Issuer is ""`:                    {Audience: audience},
		`Issuer is "login.example.com"`:   {Issuer: "login.example.com", Audience: audience},
		`Issuer is "http://login.test"`:   {Issuer: "http://login.test", Audience: audience},
		`Issuer is "https://login.test?"`: {Issuer: "https://login.test?", Audience: audience},
		"user name or password":           {Issuer: "https://a:b@login.test", Audience: audience},
		"there is no audience":            {Issuer: login},
		"empty entry":                     {Issuer: login, Audience: []string{""}},
		"both Audience and AudienceFunc":  {Issuer: login, Audience: audience, AudienceFunc: perRequest},
		"OwnOrigin":                       {Issuer: login, AudienceFunc: perRequest},
		"negative":                        {Issuer: login, Audience: audience, Timeout: -1},
	} {
		if _, err := oidc.New(config); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("got %v, want %q", err, want)
		}
	}
}
