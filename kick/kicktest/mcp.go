package kicktest

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"strings"
	"sync"
	"testing"

	sdk "github.com/modelcontextprotocol/go-sdk/mcp"

	"github.com/kickgo/kickgo/kick/di"
	"github.com/kickgo/kickgo/kick/mcp"
)

// An Era is a version of the protocol.
type Era string

// The two eras that one endpoint serves.
const (
	Modern Era = "2026-07-28" // stateless
	Legacy Era = "2025-11-25" // with a session
)

// EachEra runs test once for each era, as parallel subtests.
func EachEra(t *testing.T, test func(t *testing.T, era Era)) {
	t.Helper()
	for _, era := range []Era{Modern, Legacy} {
		t.Run(string(era), func(t *testing.T) {
			t.Parallel()
			test(t, era)
		})
	}
}

// A Session is go-sdk's client, connected to the app's MCP endpoint in memory.
type Session struct {
	// SDK is that client, for whatever the methods here do not cover.
	SDK *sdk.ClientSession

	t       testing.TB
	listens *listens
}

// A ClientOption gives the client of a [Session] an ability.
type ClientOption func(*sdk.ClientOptions)

// Answering lets the server ask questions. Answer returns a value to accept with, which is
// encoded as JSON, or the error mcp.ErrDeclined or mcp.ErrCancelled.
func Answering(answer func(message string) (any, error)) ClientOption {
	return func(o *sdk.ClientOptions) {
		var one sync.Mutex // the client puts the questions of one round side by side
		o.ElicitationHandler = func(_ context.Context, req *sdk.ElicitRequest) (*sdk.ElicitResult, error) {
			one.Lock()
			defer one.Unlock()
			value, err := answer(req.Params.Message)
			switch {
			case errors.Is(err, mcp.ErrDeclined):
				return &sdk.ElicitResult{Action: "decline"}, nil
			case errors.Is(err, mcp.ErrCancelled):
				return &sdk.ElicitResult{Action: "cancel"}, nil
			case err != nil:
				return nil, err
			}
			result := &sdk.ElicitResult{Action: "accept"}
			data, err := json.Marshal(value)
			return result, errors.Join(err, json.Unmarshal(data, &result.Content))
		}
	}
}

// MCP connects a client that speaks era, with this caller's headers and host, until the test ends.
// A client with a handler for changed lists is listening by the time that it is returned.
func (a *App) MCP(era Era, opts ...ClientOption) *Session {
	a.t.Helper()
	s, err := a.Connect(era, opts...)
	if err != nil {
		a.t.Fatal(err)
	}
	return s
}

// Connect is like [App.MCP], for a test that expects a refusal.
func (a *App) Connect(era Era, opts ...ClientOption) (*Session, error) {
	server, err := di.Resolve[*mcp.Server](a.Container())
	if err != nil {
		return nil, errors.New("kicktest: the app has no mcp adapter")
	}
	var options sdk.ClientOptions
	for _, opt := range opts {
		opt(&options)
	}
	transport := &sdk.StreamableClientTransport{Endpoint: "http://" + a.host + server.Path(), HTTPClient: a.Client()}
	dialer := sdk.NewClient(&sdk.Implementation{Name: "kicktest", Version: "1"}, &options)
	listens := followListens(dialer)
	client, err := dialer.Connect(a.t.Context(), transport, &sdk.ClientSessionOptions{ProtocolVersion: string(era)})
	if err != nil {
		return nil, err
	}
	a.t.Cleanup(func() { _ = client.Close() })
	if got := client.InitializeResult().ProtocolVersion; got != string(era) { // it falls back in silence
		return nil, fmt.Errorf("kicktest: asked for protocol %s and got %s", era, got)
	}
	hearsOfLists := options.ToolListChangedHandler != nil || options.ResourceListChangedHandler != nil || options.PromptListChangedHandler != nil
	if era >= Modern && hearsOfLists {
		if err := listens.of(lists).wait(a.t.Context()); err != nil {
			return nil, fmt.Errorf("kicktest: listening for changed lists: %w", err)
		}
	}
	return &Session{client, a.t, listens}, nil
}

// ToolNames lists the tools that this caller has.
func (s *Session) ToolNames() []string {
	s.t.Helper()
	list, err := s.SDK.ListTools(s.t.Context(), nil)
	if err != nil {
		s.t.Fatal(err)
	}
	var names []string
	for _, tool := range list.Tools {
		names = append(names, tool.Name)
	}
	return names
}

// A Result is what a tool answered.
type Result struct {
	// Text is its text blocks, one to a line.
	Text string
	// IsError says that the call failed.
	IsError bool
}

// Do calls a tool, whatever its result. Arguments that are a string or []byte are JSON as it
// is to be sent. A protocol error, such as for an unknown tool, fails the test.
func (s *Session) Do(tool string, arguments any) Result {
	s.t.Helper()
	params := &sdk.CallToolParams{Name: tool}
	if arguments != nil {
		params.Arguments = json.RawMessage(encode(s.t, arguments))
	}
	result, err := s.SDK.CallTool(s.t.Context(), params)
	if err != nil {
		s.t.Fatalf("calling %s: %v", tool, err)
	}
	var texts []string
	for _, block := range result.Content {
		if text, ok := block.(*sdk.TextContent); ok {
			texts = append(texts, text.Text)
		}
	}
	return Result{strings.Join(texts, "\n"), result.IsError}
}

// Call calls a tool that must succeed, and returns its JSON as a T.
func (s *Session) Call[T any](tool string, arguments any) T {
	s.t.Helper()
	result := s.Do(tool, arguments)
	if result.IsError {
		s.t.Fatalf("%s failed: %s", tool, result.Text)
	}
	return decode[T](s.t, result.Text)
}

// Read returns the text or the bytes of a resource that must be readable.
func (s *Session) Read(uri string) string {
	s.t.Helper()
	result, err := s.SDK.ReadResource(s.t.Context(), &sdk.ReadResourceParams{URI: uri})
	if err != nil {
		s.t.Fatalf("reading %s: %v", uri, err)
	}
	return result.Contents[0].Text + string(result.Contents[0].Blob)
}

// Subscribe watches a resource that must be readable, and returns once no change to it can be
// missed, which the client's own method does not on 2026-07-28. Notices go to the
// ResourceUpdatedHandler that a [ClientOption] has set.
func (s *Session) Subscribe(uri string) {
	s.t.Helper()
	err := s.SDK.Subscribe(s.t.Context(), &sdk.SubscribeParams{URI: uri})
	if err == nil && Era(s.SDK.InitializeResult().ProtocolVersion) >= Modern {
		err = s.listens.of(uri).wait(s.t.Context())
	}
	if err != nil {
		s.t.Fatalf("subscribing to %s: %v", uri, err)
	}
}
