package wiretest

import (
	"errors"
	"net/http"
	"net/http/httptest"
	"testing"

	"github.com/kickgo/kickgo/internal/expect"
	"github.com/kickgo/kickgo/kick/ai"
	"github.com/kickgo/kickgo/kick/ai/internal/service"
)

// Key is the API key of the tests.
const Key = "sk-made-up-0123456789"

// A Format is a provider, and how its service speaks.
type Format struct {
	Name string
	New  func(service.Settings) (ai.Provider, error)
	// Answer returns the events of a whole reply with these pieces of text. The first event
	// holds no text, and each of the next holds a piece.
	Answer func(pieces ...string) []string
	// Tail counts the events at the end of a reply that it is whole without.
	Tail int
	// Calls returns the events of a whole reply that makes calls.
	Calls func(...ai.ToolCall) []string
	// Failure returns the body of a failed response, and Overloaded an event that ends a stream.
	Failure, Overloaded func(message string) string

	local bool // the server speaks plain HTTP, and the provider is given no Client
}

// Start returns a provider whose server takes these steps.
func (f Format) Start(t *testing.T, settings service.Settings, steps ...http.HandlerFunc) (ai.Provider, *Server) {
	t.Helper()
	var server *Server
	if f.local {
		server = serve(t, (*httptest.Server).Start, steps...)
	} else {
		server = Serve(t, steps...)
		settings.Client = server.Client
	}
	settings.BaseURL, settings.APIKey = server.URL, Key
	return f.provider(t, settings), server
}

func (f Format) provider(t *testing.T, settings service.Settings) ai.Provider {
	t.Helper()
	settings.Model = "test-model"
	p, err := f.New(settings)
	if err != nil {
		t.Fatal(err)
	}
	return p
}

// Hello returns the smallest request.
func Hello() *ai.Request {
	return &ai.Request{Messages: []ai.Message{{Role: ai.RoleUser, Text: "Hello"}}}
}

// Succeeds returns the reply to req, whose text must be what OnText was given.
func Succeeds(t *testing.T, p ai.Provider, req *ai.Request) *ai.Reply {
	t.Helper()
	var heard string
	req.OnText = func(piece string) { heard += piece }
	reply, err := p.Generate(t.Context(), req)
	if err != nil {
		t.Fatal(err)
	}
	expect.DeepEqual(t, heard, reply.Message.Text)
	return reply
}

// Fails returns the provider's error for req.
func Fails(t *testing.T, p ai.Provider, req *ai.Request) *ai.ProviderError {
	t.Helper()
	reply, err := p.Generate(t.Context(), req)
	failure, ok := errors.AsType[*ai.ProviderError](err)
	if !ok || reply != nil {
		t.Fatalf("got %+v and %v, want only a ProviderError", reply, err)
	}
	return failure
}
