package wire

import (
	"context"
	"errors"
	"math"
	"mime"
	"net/http"
	"slices"
	"strings"

	"github.com/kickgo/kickgo/internal/input"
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

// isClean reports whether go-sdk would take a message for the catalog there without complaint.
func (m *message) isClean() bool {
	params, meta := &m.Params, &m.Params.Meta
	switch {
	case !m.exact, m.JSONRPC != "2.0", m.id() == nil, m.Error != nil, m.Method == methodSubscribe, params.Cursor != nil,
		meta.ProgressToken != nil && !isToken(meta.ProgressToken),
		m.Method == catalog.GetPrompt && params.Arguments != nil && !allStrings(params.Arguments):
		return false
	}
	return meta.Version == "" || meta.Version == modern && meta.Capabilities != nil && meta.Client != nil
}

func allStrings(object []byte) bool {
	tree, err := jsonx.Parse(object, math.MaxUint16)
	if err != nil {
		return false
	}
	defer tree.Release()
	for _, member := range tree.Root().Children() {
		if member.Kind() != jsonx.String {
			return false
		}
	}
	return tree.Root().Kind() == jsonx.Object
}

// legacy are the values of the version header that a client from before 2026-07-28 may send.
var legacy = []string{"2025-11-25", "2025-06-18", "2025-03-26", "2024-11-05", ""}

// headersAreClean reports whether go-sdk would accept the headers that came with the message.
func (p *post) headersAreClean() bool {
	m, h, version := p.message, p.x.Request.Header, p.header(versionHeader)
	if h["Last-Event-Id"] != nil || !acceptsBoth(h["Accept"]) || !isJSON(input.ContentType(h)) {
		return false
	}
	if !p.request.Modern {
		return slices.Contains(legacy, version)
	}
	name, readable := catalog.DecodeHeader(p.header("Mcp-Name"))
	return version == modern && m.Params.Meta.Version == modern &&
		p.header("Mcp-Method") == m.Method && (!runsItem(m.Method) || readable && name == p.request.Name)
}

// isJSON is as strict as go-sdk, which refuses a media type whose parameters are malformed.
func isJSON(contentType string) bool {
	if contentType == input.JSONType {
		return true
	}
	media, _, err := mime.ParseMediaType(contentType)
	return err == nil && media == input.JSONType
}

func acceptsBoth(values []string) bool {
	var json, events bool
	for _, value := range values {
		for media := range strings.SplitSeq(value, ",") {
			media = strings.TrimSpace(media)
			json = json || media == "application/json" || media == "*/*"
			events = events || media == "text/event-stream" || media == "*/*"
		}
	}
	return json && events
}

// outlastWriteTimeout keeps a server of the user's own from losing the result of a slow call.
// The server of Run counts only the time that a write takes, and needs no help.
func (p *post) outlastWriteTimeout() {
	if server, ok := p.x.Value(http.ServerContextKey).(*http.Server); ok && server.WriteTimeout > 0 {
		p.out.outlast(server.WriteTimeout)
	}
}
