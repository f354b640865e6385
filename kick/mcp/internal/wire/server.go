// Package wire carries MCP messages between clients and the catalog, over HTTP and stdio.
//
// go-sdk owns the protocol: handshakes, streams, change notices and protocol errors. But it
// costs many times what a call does, so a clean request for the catalog goes straight there,
// and only the rest, and whatever is doubtful, goes to go-sdk, with its bytes untouched.
package wire

import (
	"context"
	"encoding/json"
	"net/http"
	"sync"

	sdk "github.com/modelcontextprotocol/go-sdk/mcp"

	"github.com/kickgo/kickgo/kick/auth"
	"github.com/kickgo/kickgo/kick/mcp/internal/catalog"
	"github.com/kickgo/kickgo/kick/mcp/internal/gate"
)

// Config describes a server.
type Config struct {
	Name, Version, Description, Instructions string

	Gate      *gate.Gate
	Catalog   *catalog.Catalog
	Sessions  *gate.Sessions
	Listeners *gate.Slots
	Stateless bool
	// Closing ends when shutdown begins.
	Closing context.Context
	// NoDirectPath sends everything through go-sdk, for the test that holds the paths equal.
	NoDirectPath bool
}

// A Server is one MCP endpoint.
type Server struct {
	Config

	sdk                 *sdk.Server
	stateful, stateless http.Handler
	discovery           []byte // the result of server/discover
	updates             updates
	background          sync.WaitGroup
}

// New returns a server whose catalog may still be empty. Set Closing before it serves.
func New(config Config) *Server {
	s := &Server{Config: config}
	info := &sdk.Implementation{Name: s.Name, Version: s.Version, Description: s.Description}
	about := &sdk.DiscoverResult{
		Meta:              sdk.Meta{sdk.MetaKeyServerInfo: info},
		TTLMs:             int(s.Catalog.Cache.TTL.Milliseconds()),
		CacheScope:        s.Catalog.Cache.Scope(),
		ResultType:        "complete",
		SupportedVersions: sdk.SupportedProtocolVersions(),
		Instructions:      s.Instructions,
		Capabilities: &sdk.ServerCapabilities{ // all of them, since providers can come later
			Tools:       &sdk.ToolCapabilities{ListChanged: true},
			Resources:   &sdk.ResourceCapabilities{ListChanged: true, Subscribe: true},
			Prompts:     &sdk.PromptCapabilities{ListChanged: true},
			Completions: &sdk.CompletionCapabilities{},
			Logging:     &sdk.LoggingCapabilities{}, //nolint:staticcheck // deprecated, and still in use
		},
	}
	s.discovery, _ = json.Marshal(about) // it holds only strings, numbers and flags
	s.sdk = sdk.NewServer(info, &sdk.ServerOptions{
		Instructions: about.Instructions,
		Capabilities: about.Capabilities,
		SetCacheable: func(_ context.Context, _ sdk.Request, c *sdk.Cacheable) { *c = about.Cacheable },
		// The middleware has checked the caller by the time that these run.
		SubscribeHandler:   func(context.Context, *sdk.SubscribeRequest) error { return nil },
		UnsubscribeHandler: func(context.Context, *sdk.UnsubscribeRequest) error { return nil },
	})
	s.sdk.AddReceivingMiddleware(s.receive)
	s.sdk.AddSendingMiddleware(s.updates.keepToHost, s.updates.notices.queued, addForm)
	handler := func(stateless bool) http.Handler {
		return sdk.NewStreamableHTTPHandler(func(*http.Request) *sdk.Server { return s.sdk }, &sdk.StreamableHTTPOptions{
			Stateless: stateless, PropagateRequestCancellation: true,
			DisableLocalhostProtection: true, MaxRequestBodyBytes: -1, // the gate has seen to both
			StreamKeepAlive: -1, // a [stream] keeps itself alive, on the direct path and on a GET too
		})
	}
	s.stateful, s.stateless = handler(false), handler(true)
	return s
}

// Changed tells connected clients that a list has changed. go-sdk announces only changes to
// its own lists, which no client ever sees, so it is given something to add to them.
func (s *Server) Changed(kind catalog.Kind) {
	switch kind {
	case catalog.Tool:
		s.sdk.AddTool(&sdk.Tool{Name: "changed", InputSchema: map[string]string{"type": "object"}}, nil)
	case catalog.Resource:
		s.sdk.AddResource(&sdk.Resource{URI: "kick:changed"}, nil)
	default:
		s.sdk.AddPrompt(&sdk.Prompt{Name: "changed"}, nil)
	}
}

// streamContext gives a stream that has no end of its own one at shutdown, and one when the
// credential that opened it expires.
func (s *Server) streamContext(parent context.Context, principal *auth.Principal) (ctx context.Context, end context.CancelFunc) {
	var cancel context.CancelFunc
	if principal != nil && !principal.Expires.IsZero() {
		ctx, cancel = context.WithDeadline(parent, principal.Expires)
	} else {
		ctx, cancel = context.WithCancel(parent)
	}
	stop := context.AfterFunc(s.Closing, cancel)
	return ctx, func() {
		stop()
		cancel()
	}
}

// Close ends the sessions, and waits for what they were running.
func (s *Server) Close() {
	s.Sessions.Close()
	s.updates.notices.close()
	s.background.Wait()
}
