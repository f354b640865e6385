package wire

import (
	"context"
	"errors"
	"io"
	"net/http"

	"github.com/labstack/echo/v4"

	"github.com/kickgo/kickgo/internal/jsonx"
	"github.com/kickgo/kickgo/internal/pipeline"
	"github.com/kickgo/kickgo/kick/mcp/internal/catalog"
	"github.com/kickgo/kickgo/kick/mcp/internal/gate"
	"github.com/kickgo/kickgo/kick/problem"
)

const (
	sessionHeader = "Mcp-Session-Id"
	versionHeader = "Mcp-Protocol-Version"
)

// A post is one HTTP request to the endpoint.
type post struct {
	*Server
	x       *pipeline.Exchange
	out     stream
	body    []byte
	message *message // the only one; empty for a batch
	request catalog.Request
	session *gate.Session
	use     gate.Use
}

// ServeHTTP is the endpoint's handler, for every method.
func (s *Server) ServeHTTP(c echo.Context, x *pipeline.Exchange) error {
	p := &post{Server: s, x: x, message: newMessage()}
	defer p.message.release()
	p.out.w = c.Response()
	p.request.Caller, p.request.Peer = s.Gate.Caller(x), &p.out
	defer p.out.close()

	done, refusal := s.Gate.Admit(p.out.w, x.Request, &p.request.Caller)
	x.Verified = p.request.Verified // for the subject in the log
	if refusal != nil {
		p.peekID()
	} else if !done {
		refusal = p.serve()
	}
	if refusal != nil {
		s.Gate.Refuse(p.out.w, &p.request.Caller, refusal, p.message.id())
	}
	return nil
}

// peekID reads the start of a request that is being refused, since clients take a refusal without
// the request's id for the end of the whole connection.
func (p *post) peekID() {
	const enough = 64 << 10
	if r := p.x.Request; r.ContentLength > 0 {
		start, _ := io.ReadAll(io.LimitReader(r.Body, enough)) // without it the id is null
		p.message.ID = skim(jsonx.TrimBOM(start))
	}
}

func (p *post) header(name string) string {
	if values := p.x.Request.Header[name]; len(values) > 0 {
		return values[0]
	}
	return ""
}

func (p *post) serve() *catalog.Error {
	method := p.x.Request.Method
	var batch []message
	if method == http.MethodPost {
		var refusal *catalog.Error
		if batch, refusal = p.read(); refusal != nil {
			return refusal
		}
	}
	m, id := p.message, p.header(sessionHeader)
	p.request.Modern = p.header(versionHeader) >= modern || m.Params.Meta.Version != ""
	sessionless := p.Stateless || p.request.Modern
	if method == http.MethodOptions || method != http.MethodPost && (sessionless || id == "") {
		p.out.w.Header().Set("Allow", "POST")
		return catalog.Refusal(http.StatusMethodNotAllowed, catalog.CodeRefused, "this is an MCP endpoint: without a session it takes only POST")
	}

	ctx := p.x.Request.Context()
	switch {
	case sessionless:
	case id != "":
		var cancel context.CancelFunc
		ctx, cancel = context.WithCancel(ctx)
		defer cancel()
		if p.session = p.Sessions.Find(id, &p.request.Caller); p.session == nil {
			return gate.ErrNoSession
		}
		if refusal := p.session.Begin(&p.use, m.requestID(), cancel); refusal != nil {
			return refusal
		}
		defer p.use.End()
	case m.Method == methodInitialize:
		return p.initialize(ctx)
	default:
		return catalog.Refusal(http.StatusBadRequest, catalog.CodeInvalidRequest, "the request has no %s header; send initialize first", sessionHeader)
	}

	switch {
	case method == http.MethodDelete:
		p.session.Close()
		p.out.w.WriteHeader(http.StatusNoContent)
	case method != http.MethodPost || m.Method == methodListen:
		return p.listen(ctx)
	case batch != nil:
		return p.answerBatch(ctx, batch)
	default:
		return p.answer(ctx)
	}
	return nil
}

// read parses the body, and returns its messages if it is a batch.
func (p *post) read() ([]message, *catalog.Error) {
	if limit := p.Catalog.MessageLimit(); p.x.Request.ContentLength > limit {
		p.peekID()
		return nil, tooLarge(limit)
	}
	body, err := p.x.Body()
	if err != nil {
		if cause, ok := errors.AsType[*problem.Problem](err); ok {
			return nil, catalog.Refusal(cause.Status, catalog.CodeInvalidRequest, "%s", cause.Detail)
		}
		return nil, catalog.Refusal(http.StatusInternalServerError, catalog.CodeInternal, "middleware has consumed the body")
	}
	maxValues := p.Catalog.ValueLimit()
	if p.body = jsonx.TrimBOM(body); jsonx.KindOf(p.body) != jsonx.Array {
		return nil, p.message.parse(p.body, maxValues)
	}
	parts, refusal := splitBatch(p.body, maxValues)
	batch := make([]message, len(parts))
	for i := 0; i < len(parts) && refusal == nil; i++ {
		refusal = batch[i].parse(parts[i], maxValues)
	}
	return batch, refusal
}

// screen looks up the item that m names, for the refusals that have an HTTP status, and
// reports whether the catalog can serve it. The catalog checks again whatever go-sdk reads.
func (p *post) screen(m *message, r *catalog.Request) (found bool, refusal *catalog.Error) {
	if m.Method == methodCancelled && p.session != nil {
		p.session.Cancel(string(m.Params.RequestID))
	}
	method := m.Method
	if method == methodSubscribe {
		method = catalog.ReadResource
	}
	if !subject(r, method, m.Params.Name, m.Params.URI, m.Params.Ref) {
		return false, nil
	}
	if method == catalog.CallTool {
		r.Arguments = m.Params.Arguments
	}
	if err := p.Catalog.Find(r); err != nil && err.Status != 0 {
		return false, err
	} else if err != nil {
		return false, nil //nolint:nilerr // go-sdk words it
	}
	if r.Modern {
		return true, r.CheckMirrors()
	}
	return true, nil
}

func (p *post) initialize(ctx context.Context) (refusal *catalog.Error) {
	if p.session, refusal = p.Sessions.Reserve(&p.request.Caller); refusal != nil {
		return refusal
	}
	defer func() {
		if !p.session.Opened() {
			p.session.Close()
		}
	}()
	p.toSDK(ctx, &ticket{})
	return nil
}

// listen serves a stream of notices: a session's GET, or a listen request.
func (p *post) listen(ctx context.Context) *catalog.Error {
	if p.message.Method == methodListen {
		free, refusal := p.Listeners.Take(&p.request.Caller)
		if refusal != nil {
			return refusal
		}
		defer free()
	}
	ctx, cancel := p.streamContext(ctx, p.request.Principal)
	defer cancel()
	p.toSDK(ctx, &ticket{})
	return nil
}
