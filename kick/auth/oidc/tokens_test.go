package oidc_test

import (
	"net/http"
	"reflect"
	"strings"
	"testing"
	"testing/synctest"
	"time"

	"github.com/kickgo/kickgo/internal/expect"
	"github.com/kickgo/kickgo/kick/auth"
	"github.com/kickgo/kickgo/kick/auth/oidc"
)

// remember uses a token often enough: once to fetch the keys, once to be kept, once to be found.
func remember(t *testing.T, v auth.Verifier, token string) {
	t.Helper()
	for range 3 {
		expectVerdict(t, v, token, accepted)
	}
}

// This counts allocations, which no parallel test can.
func TestOnlyATokenOfUsualSizeIsSparedASecondCheck(t *testing.T) {
	p := newProvider(login)
	v := p.verifier()
	for token, spared := range map[string]bool{p.token(nil): true, p.token(claims{"note": strings.Repeat("x", 8<<10)}): false} {
		remember(t, v, token)
		if n := testing.AllocsPerRun(10, func() { _, _ = v.Verify(t.Context(), token, auth.RequestInfo{}) }); n < 20 != spared {
			t.Errorf("a token of %d bytes takes %v allocations", len(token), n)
		}
	}
}

func TestARememberedTokenEndsWithItsKey(t *testing.T) {
	t.Parallel()
	for name, end := range map[string]func(*testing.T, *provider, auth.Verifier){
		"the keys grow old": func(_ *testing.T, p *provider, _ auth.Verifier) {
			p.rotate(newKey("new"))
			time.Sleep(10 * time.Minute)
		},
		"other keys are fetched": func(t *testing.T, p *provider, v auth.Verifier) {
			p.rotate(newKey("new"))
			expectVerdict(t, v, p.token(nil), accepted)
		},
	} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			synctest.Test(t, func(t *testing.T) {
				p := newProvider(login)
				v, token := p.verifier(), p.token(nil)
				remember(t, v, token)
				end(t, p, v)
				expectVerdict(t, v, token, refused)
			})
		})
	}
}

func TestARememberedTokenExpiresWhileItsKeysAreFresh(t *testing.T) {
	t.Parallel()
	synctest.Test(t, func(t *testing.T) {
		p := newProvider(login)
		v, token := p.verifier(), p.token(claims{"exp": time.Now().Add(time.Minute).Unix()})
		remember(t, v, token)
		time.Sleep(time.Minute + time.Second)
		expectVerdict(t, v, token, refused)
	})
}

func TestARememberedTokenStillNeedsTheRequestsAudience(t *testing.T) {
	t.Parallel()
	p := newProvider(login)
	v := expect.Must(oidc.New(oidc.Config{
		Issuer: login, Client: &http.Client{Transport: p},
		AudienceFunc: func(req auth.RequestInfo) []string { return []string{req.Origin} }, OwnOrigin: func(string) bool { return true },
	}))
	const other = "https://other.example.com"
	token := p.token(nil)
	for i, origin := range []string{other, other, service, service, other, service} {
		if got := expect.Must(v.Verify(t.Context(), token, auth.RequestInfo{Origin: origin})); (got != nil) != (origin == service) {
			t.Errorf("request %d, at %s, got %+v", i, origin, got)
		}
	}
}

func TestNoRequestCanChangeAnothersPrincipal(t *testing.T) {
	t.Parallel()
	p := newProvider(login)
	v, token := p.verifier(), p.token(claims{"scope": "read", "teams": []any{claims{"role": "guest"}}})
	want := expect.Must(p.verifier().Verify(t.Context(), token, auth.RequestInfo{}))
	for range 4 {
		got := expect.Must(v.Verify(t.Context(), token, auth.RequestInfo{}))
		if !reflect.DeepEqual(got, want) {
			t.Fatalf("got %+v, want %+v", got, want)
		}
		got.Subject, got.Scopes[0], got.Audience[0], got.Claims["sub"] = "eve", "admin", "elsewhere", "eve"
		got.Claims["teams"].([]any)[0].(map[string]any)["role"] = "owner"
	}
}
