package oidc

import (
	"context"
	"errors"

	"github.com/go-jose/go-jose/v4"
)

// algorithms leaves out "none", and those with a shared secret, which a public key could pose as.
var algorithms = []jose.SignatureAlgorithm{
	jose.RS256, jose.RS384, jose.RS512, jose.PS256, jose.PS384, jose.PS512, jose.ES256, jose.ES384, jose.ES512, jose.EdDSA,
}

var errSignature = errors.New("none of the issuer's keys made this signature")

// A signatureCheck is go-oidc's KeySet for one token. Go-oidc's own asks the issuer again for
// every bad token, never drops a withdrawn key until one comes, and reports an outage as a bad token.
type signatureCheck struct {
	keys   *keyCache
	outage error // why it could not tell
}

func (s *signatureCheck) VerifySignature(ctx context.Context, token string) ([]byte, error) {
	signed, err := jose.ParseSignedCompact(token, algorithms)
	if err != nil {
		return nil, err
	}
	if keys, fresh := s.keys.cached(); fresh {
		if payload, _ := verify(signed, keys); payload != nil {
			return payload, nil
		}
	}
	keys, err := s.keys.refresh(ctx)
	payload, named := verify(signed, keys)
	if payload != nil {
		return payload, nil
	}
	if !named {
		s.outage = err
	}
	return nil, errSignature
}

// verify returns the payload if one of keys signed it, and whether the token names one of them.
func verify(signed *jose.JSONWebSignature, keys []jose.JSONWebKey) (payload []byte, named bool) {
	header := signed.Signatures[0].Header
	for _, key := range keys {
		if header.KeyID != "" && key.KeyID != header.KeyID {
			continue
		}
		if named = header.KeyID != ""; key.Algorithm != "" && key.Algorithm != header.Algorithm {
			continue
		}
		if payload, err := signed.Verify(key); err == nil {
			return payload, named
		}
	}
	return nil, named
}
