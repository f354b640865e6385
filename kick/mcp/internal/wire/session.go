package wire

import (
	"context"
	"crypto/rand"
	"net/http"
	"strings"

	sdk "github.com/modelcontextprotocol/go-sdk/mcp"

	"github.com/kickgo/kickgo/internal/shape"
	"github.com/kickgo/kickgo/kick/mcp/internal/gate"
)

// open ties one of go-sdk's sessions to ours, so that the end of either is the end of both.
// Handle is go-sdk's own handler.
func (s *Server) open(ours *gate.Session, theirs *sdk.ServerSession, params *sdk.InitializeParams, handle sdk.MethodHandler) error {
	// Close waits for running handlers, which nobody who closes a session wants to.
	closeTheirs := func() { s.background.Go(func() { _ = theirs.Close() }) }
	if !ours.Open(theirs.ID(), abilities(params.Capabilities), closeTheirs) {
		closeTheirs()
		return errGone
	}
	if ours.Opened() {
		s.background.Go(func() {
			_ = theirs.Wait()
			ours.Close()
			for _, uri := range s.updates.forget(theirs) { // go-sdk would keep an entry for each for ever
				unsubscribe(handle, theirs, uri)
			}
		})
	}
	return nil
}

// slim cuts the params that go-sdk keeps for a session's life down to what is read again.
//
//nolint:staticcheck // the log level is deprecated, and still in use
func slim(params sdk.Params) {
	switch p := params.(type) {
	case *sdk.InitializeParams:
		if p == nil {
			return
		}
		*p = sdk.InitializeParams{Capabilities: p.Capabilities, ProtocolVersion: shape.Clip(p.ProtocolVersion)}
		if p.Capabilities != nil {
			p.Capabilities.Experimental, p.Capabilities.Extensions = nil, nil
		}
	case *sdk.InitializedParams:
		if p != nil {
			p.Meta = nil
		}
	case *sdk.SetLoggingLevelParams:
		if p != nil {
			p.Level = sdk.LoggingLevel(shape.Clip(string(p.Level)))
		}
	}
}

// displace pushes a large message out of go-sdk's queue, whose array holds on to the last that
// it had. The first ping waits for the queue to empty, and the second gives it a new array.
func (p *post) displace() {
	const small = 2 << 10
	if len(p.body) <= small || !p.session.Opened() {
		return
	}
	for range 2 {
		r, _ := http.NewRequestWithContext(context.Background(), http.MethodPost, "/", // which cannot fail
			strings.NewReader(`{"jsonrpc":"2.0","id":"`+rand.Text()+`","method":"ping"}`))
		r.Header = http.Header{"Content-Type": jsonType, "Accept": {"application/json, text/event-stream"}, sessionHeader: {p.session.ID()}}
		p.stateful.ServeHTTP(unheard{}, r)
	}
}

// unheard is a response that nobody reads.
type unheard struct{}

func (unheard) Header() http.Header         { return http.Header{} }
func (unheard) WriteHeader(int)             {}
func (unheard) Write(p []byte) (int, error) { return len(p), nil }
