package oidc_test

import (
	"context"
	"errors"
	"net/http"
	"strings"
	"testing"
	"testing/synctest"
	"time"

	"github.com/kickgo/kickgo/internal/expect"
	"github.com/kickgo/kickgo/kick/auth"
	"github.com/kickgo/kickgo/kick/auth/oidc"
)

func TestMetadataIsFoundByOpenIDConnectOrRFC8414(t *testing.T) {
	t.Parallel()
	for path, issuer := range map[string]string{
		"/.well-known/openid-configuration":                   login + "/",
		"/realms/acme/.well-known/openid-configuration":       login + "/realms/acme",
		"/.well-known/oauth-authorization-server":             login,
		"/.well-known/oauth-authorization-server/realms/acme": login + "/realms/acme",
	} {
		p := newProvider(issuer)
		p.documents = map[string]any{"/keys": p.documents["/keys"], path: claims{"issuer": issuer, "jwks_uri": login + "/keys"}}
		expectVerdict(t, p.verifier(), p.token(nil), accepted)
	}
}

func TestAnIssuerThatCannotBeUsedIsAnErrorThatSaysWhy(t *testing.T) {
	t.Parallel()
	sending := func(document claims) http.HandlerFunc {
		return func(w http.ResponseWriter, _ *http.Request) { sendJSON(w, document) }
	}
	for want, answer := range map[string]http.HandlerFunc{
		"answered 502":     down,
		"must be exactly":  sending(claims{"issuer": login + "/", "jwks_uri": login + "/keys"}),
		"no jwks_uri":      sending(claims{"issuer": login}),
		"not a key set":    sending(claims{"issuer": login, "jwks_uri": login + "/keys"}),
		"keys\": the URL":  sending(claims{"issuer": login, "jwks_uri": "http://login.example.com/keys"}),
		"moved\": the URL": http.RedirectHandler("http://login.example.com/moved", http.StatusFound).ServeHTTP,
		"unexpected EOF":   sending(claims{"padding": strings.Repeat("x", 1<<20)}),
	} {
		p := newProvider(login)
		p.breakWith(answer)
		if got, err := p.verifier().Verify(t.Context(), p.token(nil), auth.RequestInfo{}); got != nil || err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("got %v, %v; want %q", got, err, want)
		}
	}
}

func TestAnIssuerThatHangsIsGivenUpOn(t *testing.T) {
	t.Parallel()
	synctest.Test(t, func(t *testing.T) {
		p := newProvider(login)
		p.breakWith(func(_ http.ResponseWriter, r *http.Request) { <-r.Context().Done() })
		v := expect.Must(oidc.New(oidc.Config{Issuer: login, Audience: []string{service}, Client: &http.Client{Transport: p}, Timeout: 3 * time.Second}))
		began := time.Now()
		if expectVerdict(t, v, p.token(nil), outage); time.Since(began) != 3*time.Second {
			t.Errorf("it waited %v", time.Since(began))
		}
	})
}

func TestACallerWhoLeavesDoesNotFailTheFetch(t *testing.T) {
	t.Parallel()
	synctest.Test(t, func(t *testing.T) {
		p := newProvider(login)
		p.breakWith(func(w http.ResponseWriter, r *http.Request) {
			time.Sleep(2 * time.Second)
			sendJSON(w, p.documents[r.URL.Path])
		})
		v := p.verifier()
		ctx, cancel := context.WithTimeout(t.Context(), time.Second)
		defer cancel()
		if _, err := v.Verify(ctx, p.token(nil), auth.RequestInfo{}); !errors.Is(err, context.DeadlineExceeded) {
			t.Errorf("got %v", err)
		}
		expectVerdict(t, v, p.token(nil), accepted)
		expectAsked(t, p, 2)
	})
}
