package mcp

import (
	"encoding/json"
	"errors"
	"fmt"
	"net/http"

	"github.com/kickgo/kickgo/internal/jsonx"
	"github.com/kickgo/kickgo/internal/pipeline"
	"github.com/kickgo/kickgo/kick/di"
	"github.com/kickgo/kickgo/kick/mcp/internal/ask"
	"github.com/kickgo/kickgo/kick/mcp/internal/catalog"
	"github.com/kickgo/kickgo/kick/problem"
)

// A plain HTTP caller who is asked a question gets a 428 problem, and repeats the request with these headers.
const (
	// StateHeader carries the "state" member of the 428 problem.
	StateHeader = "Kick-Request-State"
	// AnswersHeader carries a JSON object with an answer for each of that problem's "questions":
	// {"key": {"action": "accept", "content": {…}}}.
	AnswersHeader = "Kick-Answers"
)

func serverOf(x *pipeline.Exchange) (*Server, error) {
	s, err := di.Resolve[*Server]((*di.Container)(x.Route.Engine.Container))
	if err != nil {
		return nil, errors.New("mcp: questions need the mcp adapter, which signs their state")
	}
	return s, nil
}

// httpConversation opens the state of a plain HTTP request, once.
func httpConversation(x *pipeline.Exchange) (*conversation, error) {
	s, err := serverOf(x)
	if err != nil {
		return nil, err
	}
	if c, ok := x.Call.(*conversation); ok {
		return c, nil
	}
	if x.Tool != "" {
		c := &conversation{x: x, round: ask.NewRound(), byAgent: true}
		x.Call = c
		return c, nil
	}
	body, err := x.Body()
	if err != nil {
		return nil, fmt.Errorf("mcp: a question is bound to the request's body, so it cannot follow an upload or a streamed read: %w", err)
	}
	r, signer := x.Request, s.wire.Catalog.Signer
	caller := catalog.Caller{Header: r.Header, Client: x.Client, Verified: x.Verified}
	if x.Verified != nil {
		caller.Principal, _ = x.Verified.Principal.(*Principal)
	}
	binding := ask.Binding{caller.Identity().String(), x.Client.Hostname(), r.Method + " " + r.URL.RequestURI(), string(jsonx.Canonical(body))}

	c := &conversation{x: x, round: ask.NewRound()}
	if state := r.Header.Get(StateHeader); state != "" {
		var answers map[string]json.RawMessage
		if text := r.Header.Get(AnswersHeader); text != "" && json.Unmarshal([]byte(text), &answers) != nil {
			return nil, problem.New(http.StatusBadRequest, "the header %s must be a JSON object with an answer for each question", AnswersHeader)
		}
		if c.round, err = signer.Open(state, binding, answers); err != nil {
			return nil, problem.New(http.StatusBadRequest, "%v", err)
		}
	}
	c.seal = func() string { return signer.Seal(c.round, binding) }
	x.Call = c
	return c, nil
}

// Problem is made only when the handler has returned, so it holds every question that it asked.
func (c *conversation) Problem() *problem.Problem {
	p := &problem.Problem{Status: http.StatusPreconditionRequired, Code: "input_required", Header: http.Header{"Cache-Control": {"no-store"}},
		Detail: "answer the questions, then send the same request with the headers " + StateHeader + " and " + AnswersHeader}
	if c.byAgent {
		p.Detail = "this tool must ask its user a question, which an agent cannot pass on; do not call it again, and tell the user to do this themselves"
	}
	if c.seal != nil {
		questions := map[string]json.RawMessage{}
		for key, request := range c.round.Pending() {
			questions[key] = request.Params
		}
		p.Extensions = map[string]any{"questions": questions, "state": c.seal()}
	}
	return p
}
