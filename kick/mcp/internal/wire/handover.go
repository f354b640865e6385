package wire

import (
	"bytes"
	"context"
	"io"
	"net/http"
	"sync/atomic"

	sdkauth "github.com/modelcontextprotocol/go-sdk/auth"
	sdk "github.com/modelcontextprotocol/go-sdk/mcp"

	"github.com/kickgo/kickgo/kick/mcp/internal/catalog"
	"github.com/kickgo/kickgo/kick/mcp/internal/gate"
)

// A ticket goes through go-sdk beside a message, and says who sent it. The context cannot:
// in a session, go-sdk gives every handler that of the handshake.
type ticket struct {
	ctx     context.Context // ends when the message's sender has gone
	asking  context.Context // ends when no more answers can come
	caller  catalog.Caller
	peer    catalog.Peer
	session *gate.Session // nil without one
	use     *gate.Use     // nil over stdio

	// If the direct path has begun the request, this is where it stopped.
	begun   *catalog.Request
	outcome error
}

const ticketKey = "kick"

// carry wraps t in the one value that go-sdk takes from a request to its handler. A session
// keeps its handshake's for life, so release lets go of the caller's credentials.
func carry(t *ticket) (info *sdkauth.TokenInfo, release func()) {
	holder := new(atomic.Pointer[ticket])
	holder.Store(t)
	return &sdkauth.TokenInfo{Extra: map[string]any{ticketKey: holder}}, func() { holder.Store(nil) }
}

func ticketOf(req sdk.Request) *ticket {
	if extra := req.GetExtra(); extra != nil && extra.TokenInfo != nil {
		return extra.TokenInfo.Extra[ticketKey].(*atomic.Pointer[ticket]).Load()
	}
	return nil
}

// toSDK gives the post to go-sdk.
func (p *post) toSDK(ctx context.Context, t *ticket) {
	ctx, cancel := context.WithCancel(ctx)
	defer cancel()
	t.ctx, t.asking, t.caller, t.peer, t.session, t.use = ctx, p.Closing, p.request.Caller, &p.out, p.session, &p.use
	info, release := carry(t)
	defer release()

	clean, end := context.WithCancel(context.Background())
	defer end()
	defer context.AfterFunc(ctx, end)()
	r := p.x.Request.Clone(clean)
	r.Body = io.NopCloser(bytes.NewReader(p.body))

	handler, w := p.stateless, http.ResponseWriter(&p.out)
	if p.session != nil {
		handler = p.stateful
	}
	if r.Method == http.MethodGet { // which only a session can send
		w = sessionStream{&p.out, &p.session.Withdrawals}
	}
	p.outlastWriteTimeout()
	p.out.forSDK(ctx)
	// Only go-sdk's bearer middleware can attach a TokenInfo, so it is shown a token to accept.
	r.Header.Set("Authorization", "Bearer checked")
	accept := func(context.Context, string, *http.Request) (*sdkauth.TokenInfo, error) { return info, nil }
	sdkauth.RequireBearerToken(accept, &sdkauth.RequireBearerTokenOptions{AllowMissingExpiration: true})(handler).ServeHTTP(w, r)
	p.out.abandon() // if it was cancelled before go-sdk had anything to say
	if p.session != nil {
		clear(r.Header) // go-sdk keeps a session's last message, headers and all
		p.displace()
	}
}
