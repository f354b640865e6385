package wire

import (
	"context"
	"errors"
	"net/http"

	"github.com/kickgo/kickgo/internal/jsonx"
	"github.com/kickgo/kickgo/kick/mcp/internal/catalog"
	"github.com/kickgo/kickgo/kick/mcp/internal/gate"
)

// answer serves a single message: directly if it is clean, and otherwise through go-sdk.
func (p *post) answer(ctx context.Context) *catalog.Error {
	m, r := p.message, &p.request
	found, refusal := p.screen(m, r)
	if refusal != nil {
		return refusal
	}
	// Only over HTTP is discovery direct: over stdio it also opens go-sdk's session.
	found = found || m.Method == methodDiscover && r.Modern
	if !found || p.NoDirectPath || !m.isClean() || !p.headersAreClean() {
		p.toSDK(ctx, &ticket{})
		return nil
	}
	p.outlastWriteTimeout()
	response, err := p.direct(ctx, m, r, p.session)
	defer response.Release()
	switch {
	case errors.Is(ctx.Err(), context.Canceled): // the protocol has a cancelled request go unanswered
		p.out.abandon()
	case err != nil:
		p.toSDK(ctx, &ticket{begun: r, outcome: err}) // go-sdk words the error, or lends its session
	default:
		p.use.Answered()
		p.out.respond(response.Bytes)
	}
	return nil
}

// direct answers a clean message, whose subject is already in r.
func (s *Server) direct(ctx context.Context, m *message, r *catalog.Request, session *gate.Session) (response *jsonx.Buffer, err error) {
	response = jsonx.NewBuffer()
	response.Bytes = append(append(append(response.Bytes, `{"jsonrpc":"2.0","id":`...), m.ID...), `,"result":`...)
	if m.Method == methodDiscover {
		response.Bytes = append(response.Bytes, s.discovery...)
	} else if err = s.fill(r, &m.Params, session); err == nil {
		response.Bytes, err = s.Catalog.Serve(ctx, r, response.Bytes)
	}
	response.Bytes = append(response.Bytes, '}')
	return response, err
}

// fill gives r the params that its method takes, as [translate] does from go-sdk's.
func (s *Server) fill(r *catalog.Request, p *params, session *gate.Session) error {
	meta := &p.Meta
	r.ProgressToken = meta.ProgressToken
	if s.Catalog.Observer != nil {
		r.Meta = &catalog.TraceContext{Parent: meta.Traceparent, State: meta.Tracestate, Baggage: meta.Baggage}
	}
	if r.Modern {
		r.Can, r.LogLevel = meta.Capabilities.abilities(), meta.LogLevel
	} else if session != nil {
		session.Describe(r)
	}
	switch r.Method {
	case catalog.CallTool:
		r.Arguments = p.Arguments
	case catalog.GetPrompt:
		if r.Arguments = p.Arguments; measure(p.Arguments).inner > 1 { // go-sdk sorts several, and faults are listed in their order
			r.Arguments = jsonx.Canonical(p.Arguments)
		}
	case catalog.Complete:
		r.Arguments = completionArguments(p.Argument, p.Context)
	}
	if !runsItem(r.Method) {
		return nil
	}
	return resume(r, p.State, p.Responses)
}

// runsItem reports whether a method runs an item, and so repeats its name in a header and can ask questions.
func runsItem(method string) bool {
	return method == catalog.CallTool || method == catalog.GetPrompt || method == catalog.ReadResource
}

// outlastWriteTimeout keeps a server of the user's own from losing the result of a slow call.
// The server of Run counts only the time that a write takes, and needs no help.
func (p *post) outlastWriteTimeout() {
	if server, ok := p.x.Value(http.ServerContextKey).(*http.Server); ok && server.WriteTimeout > 0 {
		p.out.outlast(server.WriteTimeout)
	}
}
