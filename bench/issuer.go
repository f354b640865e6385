package main

import (
	"crypto"
	"crypto/rand"
	"crypto/rsa"
	"crypto/sha256"
	"encoding/base64"
	"net/http"
	"net/http/httptest"
	"sync"
	"time"
)

const issuerURL = "https://login.example.com"

// A signer is an OpenID Connect issuer with one RSA key. As a transport, it serves its documents
// from memory.
type signer struct{ key *rsa.PrivateKey }

var issuer = sync.OnceValue(func() signer {
	key, err := rsa.GenerateKey(rand.Reader, 2048)
	if err != nil {
		panic(err)
	}
	return signer{key}
})

var base64URL = base64.RawURLEncoding.EncodeToString

// sign returns an RS256 access token that lasts an hour.
func (s signer) sign(claims object) string {
	claims["iss"], claims["exp"] = issuerURL, time.Now().Add(time.Hour).Unix()
	signed := base64URL([]byte(`{"alg":"RS256","typ":"at+jwt","kid":"only"}`)) + "." + base64URL([]byte(encode(claims)))
	digest := sha256.Sum256([]byte(signed))
	signature, err := rsa.SignPKCS1v15(nil, s.key, crypto.SHA256, digest[:])
	if err != nil {
		panic(err)
	}
	return signed + "." + base64URL(signature)
}

func (s signer) RoundTrip(r *http.Request) (*http.Response, error) {
	document := object{"issuer": issuerURL, "jwks_uri": issuerURL + "/keys"}
	if r.URL.Path == "/keys" {
		document = object{"keys": []object{{"kty": "RSA", "kid": "only", "n": base64URL(s.key.N.Bytes()), "e": "AQAB"}}}
	}
	w := httptest.NewRecorder()
	_, err := w.WriteString(encode(document))
	return w.Result(), err
}
