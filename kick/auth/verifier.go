package auth

import (
	"context"
	"crypto/sha256"
	"net/http"
	"slices"
)

// A Verifier checks credentials.
type Verifier interface {
	// Verify returns who credential belongs to, or nil to refuse it with 401. An error means
	// that it could not tell: the caller gets 503, and the error goes to the log.
	Verify(ctx context.Context, credential string, req RequestInfo) (*Principal, error)
}

// RequestInfo is the request that a credential came with.
type RequestInfo struct {
	// Headers are the request's own. Do not change them.
	Headers http.Header
	// Host is the host that the caller asked for, in lower case, with its port if it had one.
	Host string
	// Origin is scheme://host.
	Origin string
	// Resource is what is being accessed: the MCP endpoint's URL, or for a route the origin.
	Resource string
}

// NewVerifier makes a function a [Verifier].
func NewVerifier(verify func(ctx context.Context, credential string, req RequestInfo) (*Principal, error)) Verifier {
	return &funcVerifier{verify: verify}
}

// A funcVerifier is a pointer, so that the guard can tell that the MCP endpoint used the same one.
type funcVerifier struct {
	issuer string
	verify func(context.Context, string, RequestInfo) (*Principal, error)
}

func (f *funcVerifier) Issuer() string { return f.issuer }

func (f *funcVerifier) Verify(ctx context.Context, credential string, req RequestInfo) (*Principal, error) {
	return f.verify(ctx, credential, req)
}

// Tokens returns a verifier for a fixed set of tokens. It looks them up by their hashes, so
// the time that a refusal takes says nothing about a real token.
func Tokens(principals map[string]Principal) Verifier {
	byHash := make(map[[sha256.Size]byte]*Principal, len(principals))
	for token, p := range principals {
		byHash[sha256.Sum256([]byte(token))] = &p
	}
	return NewVerifier(func(_ context.Context, credential string, _ RequestInfo) (*Principal, error) {
		return byHash[sha256.Sum256([]byte(credential))], nil
	})
}

// Imply returns a verifier whose principals also hold the scopes that theirs imply, at any
// remove: {"admin": {"write"}, "write": {"read"}}.
func Imply(v Verifier, implies map[string][]string) Verifier {
	return &funcVerifier{issuer: IssuerOf(v), verify: func(ctx context.Context, credential string, req RequestInfo) (*Principal, error) {
		p, err := v.Verify(ctx, credential, req)
		if p == nil || err != nil {
			return nil, err
		}
		wider := *p
		wider.Scopes = slices.Clip(p.Scopes)
		for i := 0; i < len(wider.Scopes); i++ {
			for _, implied := range implies[wider.Scopes[i]] {
				if !wider.HasScopes(implied) {
					wider.Scopes = append(wider.Scopes, implied)
				}
			}
		}
		return &wider, nil
	}}
}
