package ask

import (
	"crypto/hmac"
	"crypto/sha256"
	"encoding/base64"
	"encoding/json"
	"errors"
	"fmt"
	"strings"
	"time"
)

// A Signer seals rounds into state that a client can hold but not change.
type Signer struct {
	Key []byte
	TTL time.Duration
}

// A Binding is what state is valid for: the caller, the host, the operation and its input.
type Binding [4]string

var (
	errForged  = errors.New("the request state is not valid for this caller and request; start again without it")
	errExpired = errors.New("the request state has expired; start again without it")
	encoding   = base64.RawURLEncoding.Strict()
)

// Seal returns the state of r.
func (s Signer) Seal(r *Round, to Binding) string {
	r.mu.Lock()
	defer r.mu.Unlock()
	r.state.Expires = time.Now().Add(s.TTL).UnixMilli()
	data, _ := json.Marshal(r.state) // its raw parts were parsed when they came
	payload := encoding.EncodeToString(data)
	return payload + "." + s.sign(payload, to)
}

// Open returns the round in sealed, with responses applied. Its errors are for the caller.
func (s Signer) Open(sealed string, to Binding, responses map[string]json.RawMessage) (*Round, error) {
	payload, signature, _ := strings.Cut(sealed, ".")
	if !hmac.Equal([]byte(signature), []byte(s.sign(payload, to))) {
		return nil, errForged
	}
	r := &Round{}
	data, err := encoding.DecodeString(payload)
	if err != nil || json.Unmarshal(data, &r.state) != nil {
		return nil, errForged
	}
	if time.Now().UnixMilli() > r.state.Expires {
		return nil, errExpired
	}
	for key, response := range responses {
		r.Answer(key, response)
	}
	return r, nil
}

func (s Signer) sign(payload string, to Binding) string {
	mac := hmac.New(sha256.New, s.Key)
	for _, part := range append(to[:], payload) {
		_, _ = fmt.Fprintf(mac, "%d:%s", len(part), part) // a hash takes every write
	}
	return encoding.EncodeToString(mac.Sum(nil))
}
