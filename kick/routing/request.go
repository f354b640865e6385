package routing

import (
	"context"
	"errors"
	"net/http"
	"net/netip"

	"github.com/kickgo/kickgo/internal/pipeline"
)

// Request returns the request that ctx belongs to, or nil outside one.
func Request(ctx context.Context) *http.Request {
	if x := pipeline.From(ctx); x != nil {
		return x.Request
	}
	return nil
}

// Body returns the exact bytes of the request's body, such as a signature covers. It can be
// called before or after binding, and leaves the body readable. Do not change the bytes.
// A body with an [Upload] is streamed, so there it works only before binding.
func Body(ctx context.Context) ([]byte, error) {
	if x := pipeline.From(ctx); x != nil {
		return x.Body()
	}
	return nil, errors.New("routing: the context belongs to no request")
}

// RequestID returns the id that the request has in the log and in X-Request-Id, or "".
func RequestID(ctx context.Context) string {
	if x := pipeline.From(ctx); x != nil {
		return x.ID()
	}
	return ""
}

// RouteOf returns the route that is serving the request.
func RouteOf(ctx context.Context) Route {
	if x := pipeline.From(ctx); x != nil {
		return Route(x.Route.Handle())
	}
	return Route{}
}

// A Client is who made a request, and how they addressed the app. Behind a trusted proxy it
// is the proxy's client, and in a tool call it is the MCP client.
type Client struct {
	Scheme string     // http or https
	Host   string     // in lower case, with the port if one was given
	Addr   netip.Addr // invalid if there is none, as over stdio
}

// ClientOf returns the client of the request that ctx belongs to.
func ClientOf(ctx context.Context) Client {
	if x := pipeline.From(ctx); x != nil {
		return Client(x.Client)
	}
	return Client{}
}

// Hostname returns the host without its port.
func (c Client) Hostname() string { return pipeline.Client(c).Hostname() }

// Origin returns scheme://host, for links back to the app.
func (c Client) Origin() string { return pipeline.Client(c).Origin() }
