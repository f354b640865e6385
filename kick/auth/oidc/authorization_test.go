package oidc_test

import (
	"crypto/rand"
	"net/http"
	"net/http/httptest"
	"net/url"
	"sync"
	"testing"

	"golang.org/x/oauth2"
)

// startAuthorizationServer serves the code flow with PKCE and resource indicators on loopback.
// Its user is ada, who agrees to everything.
func startAuthorizationServer(t *testing.T) *provider {
	mux := http.NewServeMux()
	server := httptest.NewServer(mux)
	t.Cleanup(server.Close)
	p := newProvider(server.URL)
	p.documents = map[string]any{"/keys": p.documents["/keys"], "/.well-known/oauth-authorization-server": claims{
		"issuer": p.url, "jwks_uri": p.url + "/keys", "authorization_endpoint": p.url + "/authorize", "token_endpoint": p.url + "/token",
		"response_types_supported": []string{"code"}, "code_challenge_methods_supported": []string{"S256"},
		"token_endpoint_auth_methods_supported": []string{"none"},
	}}
	mux.Handle("/", p)

	var grants sync.Map // a code to the request that it answers
	mux.HandleFunc("GET /authorize", func(w http.ResponseWriter, r *http.Request) {
		asked, code := r.URL.Query(), rand.Text()
		if asked.Get("response_type") != "code" || asked.Get("code_challenge_method") != "S256" || asked.Get("redirect_uri") != callback {
			http.Error(w, "invalid_request", http.StatusBadRequest)
			return
		}
		grants.Store(code, asked)
		w.Header().Set("Location", callback+"?"+url.Values{"code": {code}, "state": asked["state"]}.Encode())
		w.WriteHeader(http.StatusFound)
	})
	mux.HandleFunc("POST /token", func(w http.ResponseWriter, r *http.Request) {
		r.Body = http.MaxBytesReader(w, r.Body, 1<<16)
		grant, _ := grants.LoadAndDelete(r.FormValue("code"))
		asked, _ := grant.(url.Values)
		if asked.Get("code_challenge") != oauth2.S256ChallengeFromVerifier(r.FormValue("code_verifier")) || asked.Get("resource") != r.FormValue("resource") {
			http.Error(w, "invalid_grant", http.StatusBadRequest)
			return
		}
		token := p.token(claims{"aud": asked.Get("resource"), "scope": asked.Get("scope"), "client_id": asked.Get("client_id")})
		sendJSON(w, claims{"access_token": token, "token_type": "Bearer", "expires_in": 3600, "scope": asked.Get("scope")})
	})
	return p
}

// callback is the client's redirect URL. The test reads the redirect, and never follows it.
const callback = "http://127.0.0.1/callback"
