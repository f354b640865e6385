// Package ask lets a handler put questions to its caller without keeping anything on the
// server. The handler stops at a question, and runs again from the top when the answer
// comes, with all earlier answers brought back in signed state.
package ask

import (
	"bytes"
	"crypto/rand"
	"encoding/json"
	"errors"
	"fmt"
	"maps"
	"sync"
)

// ErrPending stops a handler whose question has no answer yet.
var ErrPending = errors.New("a question is waiting for its answer")

// A Round is the questions and answers of one operation, so far.
type Round struct {
	mu      sync.Mutex
	state   state
	pending map[string]Request
	asked   map[string][]byte // the digests of this run's questions
}

type state struct {
	Operation string            `json:"o"`
	Expires   int64             `json:"e"`
	Entries   map[string]*entry `json:"q"`
}

// An entry is a question that was shown, and its answer once there is one.
type entry struct {
	Digest   []byte          `json:"d"`
	Response json.RawMessage `json:"r,omitempty"`
}

// NewRound begins an operation.
func NewRound() *Round {
	return &Round{state: state{Operation: rand.Text(), Entries: map[string]*entry{}}}
}

// Operation returns an id that is the same in every round and replay.
func (r *Round) Operation() string { return r.state.Operation }

// Answer records the response to a question that is open. Any other is ignored.
func (r *Round) Answer(key string, response []byte) {
	r.mu.Lock()
	defer r.mu.Unlock()
	if e := r.state.Entries[key]; e != nil && e.Response == nil {
		e.Response = response
	}
	delete(r.pending, key)
}

// Rerun says that the handler is about to run again from the top.
func (r *Round) Rerun() {
	r.mu.Lock()
	defer r.mu.Unlock()
	clear(r.asked)
}

// Response returns the answer to exactly this request, or nil. An answer to other words
// under the same key does not count. Two requests under one key in one run are an error,
// since each would undo the other's answer for ever.
func (r *Round) Response(key string, request Request) ([]byte, error) {
	r.mu.Lock()
	defer r.mu.Unlock()
	sum := digest(request)
	if first := r.asked[key]; first != nil && !bytes.Equal(first, sum) {
		return nil, fmt.Errorf("mcp: two different questions have the key %q; give each its own", key)
	}
	if r.asked == nil {
		r.asked = map[string][]byte{}
	}
	r.asked[key] = sum
	if e := r.state.Entries[key]; e != nil && bytes.Equal(e.Digest, sum) {
		return e.Response, nil
	}
	return nil, nil
}

// Put opens a question. The client sees shown, which may add to request why its last answer
// was not taken. Stop runs under the round's lock, since a handler may ask from several goroutines.
func (r *Round) Put(key string, request, shown Request, stop func()) {
	r.mu.Lock()
	defer r.mu.Unlock()
	if r.pending == nil {
		r.pending = map[string]Request{}
	}
	r.state.Entries[key], r.pending[key] = &entry{Digest: digest(request)}, shown
	stop()
}

// Pending returns the open questions.
func (r *Round) Pending() map[string]Request {
	r.mu.Lock()
	defer r.mu.Unlock()
	return maps.Clone(r.pending)
}
