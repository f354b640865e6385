package oidc_test

import (
	"crypto/ed25519"
	"crypto/rand"
	"encoding/json"
	"maps"
	"net/http"
	"net/http/httptest"
	"sync"
	"testing"
	"time"

	"github.com/go-jose/go-jose/v4"
	"go.uber.org/goleak"

	"github.com/kickgo/kickgo/internal/expect"
	"github.com/kickgo/kickgo/kick/auth"
	"github.com/kickgo/kickgo/kick/auth/oidc"
)

func TestMain(m *testing.M) { goleak.VerifyTestMain(m) }

const (
	login   = "https://login.example.com"
	service = "https://api.example.com"
)

type claims map[string]any

// A provider is an issuer's metadata and keys. As an http.RoundTripper it answers in memory,
// whatever the host.
type provider struct {
	url string

	mu        sync.Mutex
	documents map[string]any // by path
	key       jose.JSONWebKey
	broken    http.HandlerFunc // answers everything while it is set
	requests  int
}

func newProvider(url string) *provider {
	p := &provider{url: url, documents: map[string]any{"/.well-known/openid-configuration": claims{"issuer": url, "jwks_uri": url + "/keys"}}}
	p.rotate(newKey(rand.Text()))
	return p
}

func newKey(id string) jose.JSONWebKey {
	_, private, _ := ed25519.GenerateKey(nil)
	return jose.JSONWebKey{Key: private, KeyID: id, Algorithm: "EdDSA"}
}

// rotate signs with key from now on, and withdraws the last.
func (p *provider) rotate(key jose.JSONWebKey) {
	p.mu.Lock()
	defer p.mu.Unlock()
	p.key, p.documents["/keys"] = key, claims{"keys": []any{claims{"kty": "unheard-of"}, key.Public()}}
}

func (p *provider) breakWith(answer http.HandlerFunc) {
	p.mu.Lock()
	defer p.mu.Unlock()
	p.broken = answer
}

func down(w http.ResponseWriter, _ *http.Request) { w.WriteHeader(http.StatusBadGateway) }

func (p *provider) asked() int {
	p.mu.Lock()
	defer p.mu.Unlock()
	return p.requests
}

func (p *provider) ServeHTTP(w http.ResponseWriter, r *http.Request) {
	p.mu.Lock()
	p.requests++
	document, broken := p.documents[r.URL.Path], p.broken
	p.mu.Unlock()
	switch {
	case broken != nil:
		broken(w, r)
	case document == nil:
		http.NotFound(w, r)
	default:
		sendJSON(w, document)
	}
}

func sendJSON(w http.ResponseWriter, document any) {
	w.Header().Set("Content-Type", "application/json")
	_ = json.NewEncoder(w).Encode(document)
}

func (p *provider) RoundTrip(r *http.Request) (*http.Response, error) {
	w := httptest.NewRecorder()
	p.ServeHTTP(w, r)
	if err := r.Context().Err(); err != nil {
		return nil, err
	}
	return w.Result(), nil
}

// token returns a good token of ada's, but for changes. A nil claim is left out.
func (p *provider) token(changes claims) string { return p.signedWith(p.key, changes) }

func (p *provider) signedWith(key jose.JSONWebKey, changes claims) string {
	all := claims{"iss": p.url, "sub": "ada", "aud": service, "exp": time.Now().Add(72 * time.Hour).Unix()}
	maps.Copy(all, changes)
	maps.DeleteFunc(all, func(_ string, value any) bool { return value == nil })
	signer := expect.Must(jose.NewSigner(jose.SigningKey{Algorithm: jose.SignatureAlgorithm(key.Algorithm), Key: key}, nil))
	return expect.Must(expect.Must(signer.Sign(expect.Must(json.Marshal(all)))).CompactSerialize())
}

func (p *provider) verifier() *oidc.Verifier {
	return expect.Must(oidc.New(oidc.Config{Issuer: p.url, Audience: []string{service}, Client: &http.Client{Transport: p}}))
}

// The outcomes of a verification.
const (
	accepted = "accepted"
	refused  = "refused"
	outage   = "outage"
)

func expectVerdict(t *testing.T, v auth.Verifier, token, want string) {
	t.Helper()
	p, err := v.Verify(t.Context(), token, auth.RequestInfo{})
	got := refused
	if err != nil {
		got = outage
	} else if p != nil {
		got = accepted
	}
	if got != want {
		t.Errorf("got %s (%+v, %v), want %s", got, p, err, want)
	}
}
