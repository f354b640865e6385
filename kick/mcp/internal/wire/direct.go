package wire

import (
	"context"
	"errors"
	"mime"
	"net/http"
	"slices"
	"strings"

	"github.com/kickgo/kickgo/internal/input"
	"github.com/kickgo/kickgo/internal/jsonx"
	"github.com/kickgo/kickgo/kick/mcp/internal/catalog"
)

// answer serves a single message: directly if it is clean, and otherwise through go-sdk.
func (p *post) answer(ctx context.Context) *catalog.Error {
	m, r := &p.message, &p.request
	found, refusal := p.screen(m, r)
	if refusal != nil {
		return refusal
	}
	if !found || p.NoDirectPath || !p.isClean() {
		p.toSDK(ctx, &ticket{})
		return nil
	}

	meta := &m.Params.Meta
	r.ProgressToken = meta.ProgressToken
	r.Meta = catalog.TraceContext{Parent: meta.Traceparent, State: meta.Tracestate, Baggage: meta.Baggage}
	if r.Modern {
		r.Can, r.LogLevel = meta.Capabilities.abilities(), meta.LogLevel
	} else if p.session != nil {
		p.session.Describe(r)
	}
	p.outlastWriteTimeout()

	buffer := jsonx.NewBuffer()
	defer buffer.Release()
	var err error
	buffer.Bytes = append(append(append(buffer.Bytes, `{"jsonrpc":"2.0","id":`...), m.ID...), `,"result":`...)
	buffer.Bytes, err = p.Catalog.Serve(ctx, r, buffer.Bytes)
	if errors.Is(ctx.Err(), context.Canceled) { // the protocol has a cancelled request go unanswered
		p.out.abandon()
		return nil
	}
	if err != nil {
		p.toSDK(ctx, &ticket{begun: r, outcome: err}) // go-sdk words the error, or lends its session
		return nil
	}
	buffer.Bytes = append(buffer.Bytes, '}')
	p.use.Answered()
	p.out.respond(buffer.Bytes)
	return nil
}

// legacy are the values of the version header that a 2025 client may send.
var legacy = []string{"2025-11-25", "2025-06-18", "2025-03-26", ""}

// isClean reports whether go-sdk would take the request to the catalog without complaint,
// and it is one of those that are worth the short cut.
func (p *post) isClean() bool {
	m, h := &p.message, p.x.Request.Header
	switch params := &m.Params; {
	case m.Method != catalog.CallTool && m.Method != catalog.ListTools && m.Method != catalog.ReadResource,
		!m.exact, m.JSONRPC != "2.0", m.id() == nil, m.Error != nil,
		params.Cursor != nil, params.State != nil, params.Responses != nil,
		params.Meta.ProgressToken != nil && !isToken(params.Meta.ProgressToken),
		h["Last-Event-Id"] != nil, !acceptsBoth(h["Accept"]), !isJSON(input.ContentType(h)):
		return false
	}
	version, meta := p.header(versionHeader), &m.Params.Meta
	if !p.request.Modern {
		return slices.Contains(legacy, version)
	}
	name, readable := catalog.DecodeHeader(p.header("Mcp-Name"))
	return version == modern && meta.Version == modern && meta.Capabilities != nil && meta.Client != nil &&
		p.header("Mcp-Method") == m.Method && (m.Method == catalog.ListTools || readable && name == p.request.Name)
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
