package mcp

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"net/http"

	"github.com/kickgo/kickgo/internal/jsonx"
	"github.com/kickgo/kickgo/internal/pipeline"
	"github.com/kickgo/kickgo/kick/mcp/internal/ask"
	"github.com/kickgo/kickgo/kick/mcp/internal/catalog"
	"github.com/kickgo/kickgo/kick/problem"
)

// Capabilities say what a client can be asked for.
type Capabilities struct {
	Elicitation bool
	Sampling    bool
	Roots       bool
}

// CapabilitiesOf returns what the caller can be asked for, so that a handler can do without.
// A plain HTTP caller can be asked questions, and nothing else. An agent can be asked nothing.
func CapabilitiesOf(ctx context.Context) Capabilities {
	if r := requestOf(ctx); r != nil {
		return Capabilities(r.Can)
	}
	x := pipeline.From(ctx)
	return Capabilities{Elicitation: x != nil && x.Tool == ""}
}

// InputMethod is a method that a client can be asked to run.
type InputMethod string

// The methods for [RequestInput]: a form for the user, a completion by the client's model, and
// the client's roots. Protocol 2026-07-28 deprecates the last two.
const (
	MethodElicit InputMethod = ask.Elicit
	MethodSample InputMethod = ask.Sample
	MethodRoots  InputMethod = ask.Roots
)

// RequestInput is the level below [Elicit]: it asks the client to run a method, with params
// and a result as the protocol has them. It stops and reruns the handler in the same way.
func RequestInput(ctx context.Context, key string, method InputMethod, params json.RawMessage) (json.RawMessage, error) {
	if params == nil {
		params = json.RawMessage("{}")
	}
	if method != MethodElicit && method != MethodSample && method != MethodRoots || jsonx.KindOf(params) != jsonx.Object || !jsonx.Valid(params) {
		return nil, fmt.Errorf("mcp: %q with these params is not something to ask of a client", method)
	}
	c, err := conversationOf(ctx)
	if err != nil {
		return nil, err
	}
	request := ask.Request{Method: string(method), Params: params}
	if response, err := c.round.Response(key, request); err != nil || jsonx.KindOf(response) == jsonx.Object {
		return response, err
	}
	return nil, c.put(key, request, request)
}

// UnverifiedResponse returns what the client sent under key with this very request, or nil.
// Nothing shows that it was asked for, or what it answers, so it must never confirm anything.
func UnverifiedResponse(ctx context.Context, key string) json.RawMessage {
	if r := requestOf(ctx); r != nil {
		return r.Responses[key]
	}
	return nil
}

// OperationID returns an id that is the same on every run of a handler that asks questions,
// and on every replay of its state. Put it in a unique index to act only once.
func OperationID(ctx context.Context) (string, error) {
	c, err := conversationOf(ctx)
	if err != nil {
		return "", err
	}
	return c.round.Operation(), nil
}

// A conversation is the questions of the request that a handler is serving. As an error, it
// is what stops the handler while one of them is open.
type conversation struct {
	x     *pipeline.Exchange
	round *ask.Round
	seal  func() string // nil in an MCP call, whose state the catalog seals
	// byAgent says that the caller is an agent of the app's own, which has nobody to ask.
	byAgent bool
}

func conversationOf(ctx context.Context) (*conversation, error) {
	x := pipeline.From(ctx)
	if x == nil {
		return nil, errors.New("mcp: only a request can ask its caller a question")
	}
	if r, ok := x.Call.(*catalog.Request); ok {
		return &conversation{x: x, round: r.Round()}, nil
	}
	return httpConversation(x)
}

// put opens a question, and returns the error that stops the handler.
func (c *conversation) put(key string, request, shown ask.Request) error {
	if c.seal != nil && request.Method != ask.Elicit {
		return problem.New(http.StatusNotImplemented, "this route needs an MCP client, to run %s", request.Method)
	}
	c.round.Put(key, request, shown, func() { c.x.Unfinished = c })
	return c
}

func (c *conversation) Error() string { return ask.ErrPending.Error() }

func (c *conversation) Unwrap() error { return ask.ErrPending }
