// Package wiretest serves the providers' tests: a loopback server that plays a model's
// service, and the checks that every provider must pass.
package wiretest

import (
	"bytes"
	"context"
	"encoding/json"
	"fmt"
	"io"
	"net"
	"net/http"
	"net/http/httptest"
	"slices"
	"sync"
	"testing"

	"github.com/kickgo/kickgo/internal/expect"
)

// A Server answers each request with its next step.
type Server struct {
	URL string
	// Client can connect to this server and to nothing else.
	Client *http.Client

	mu       sync.Mutex
	requests []Request
}

// A Request is what a server was sent.
type Request struct {
	Line   string // the method and the path
	Header http.Header
	Body   string
}

// Serve starts an HTTPS server, which fails the test if it is asked more often than it has steps.
func Serve(t *testing.T, steps ...http.HandlerFunc) *Server {
	return serve(t, (*httptest.Server).StartTLS, steps...)
}

func serve(t *testing.T, start func(*httptest.Server), steps ...http.HandlerFunc) *Server {
	s := &Server{}
	server := httptest.NewTestServer(t, http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		body, _ := io.ReadAll(r.Body)
		s.mu.Lock()
		n := len(s.requests)
		s.requests = append(s.requests, Request{r.Method + " " + r.URL.Path, r.Header, string(body)})
		s.mu.Unlock()
		if n >= len(steps) {
			t.Errorf("request %d was not expected: %s", n+1, body)
			w.WriteHeader(http.StatusTeapot)
			return
		}
		steps[n](w, r)
	}))
	start(server)
	s.URL, s.Client = server.URL, server.Client()
	s.Client.Transport.(*http.Transport).DialContext = func(ctx context.Context, network, address string) (net.Conn, error) {
		if address != server.Listener.Addr().String() {
			t.Errorf("a request was meant for %s", address)
			return nil, fmt.Errorf("%s is not the test's server", address)
		}
		return new(net.Dialer).DialContext(ctx, network, address)
	}
	return s
}

// Requests returns what has been sent so far.
func (s *Server) Requests() []Request {
	s.mu.Lock()
	defer s.mu.Unlock()
	return slices.Clone(s.requests)
}

// Member returns the bytes of a member of the body, or "" if there is none.
func (r Request) Member(name string) string {
	var members map[string]json.RawMessage
	_ = json.Unmarshal([]byte(r.Body), &members)
	return string(members[name])
}

// Stream sends events, each given as its lines, and flushes after each.
func Stream(events ...string) http.HandlerFunc {
	return func(w http.ResponseWriter, _ *http.Request) {
		w.Header().Set("Content-Type", "text/event-stream; charset=utf-8")
		for _, event := range events {
			_, _ = io.WriteString(w, event+"\n\n")
			_ = http.NewResponseController(w).Flush()
		}
	}
}

// Status sends a status and a body, with headers given as names and values.
func Status(status int, body string, headers ...string) http.HandlerFunc {
	return func(w http.ResponseWriter, _ *http.Request) {
		w.Header().Set("Content-Type", "application/json")
		for pair := range slices.Chunk(headers, 2) {
			w.Header().Set(pair[0], pair[1])
		}
		w.WriteHeader(status)
		_, _ = io.WriteString(w, body)
	}
}

// Quote returns text as a JSON string.
func Quote(text string) string {
	data, _ := json.Marshal(text)
	return string(data)
}

// SameJSON fails the test unless got and want are the same value, digit for digit.
func SameJSON(t *testing.T, got, want string) {
	t.Helper()
	normal := func(text string) string {
		var v any
		decoder := json.NewDecoder(bytes.NewBufferString(text))
		decoder.UseNumber()
		if err := decoder.Decode(&v); err != nil {
			t.Errorf("%q is not JSON: %v", text, err)
		}
		data, _ := json.Marshal(v)
		return string(data)
	}
	expect.DeepEqual(t, normal(got), normal(want))
}
