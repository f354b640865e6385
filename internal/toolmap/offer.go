package toolmap

import (
	"net/http"

	"github.com/kickgo/kickgo/internal/pipeline"
	"github.com/kickgo/kickgo/kick/auth"
)

// An Offer is the terms on which the MCP server has made a route a tool. The server adds it to
// the route's metadata, where agents find it without linking the server. A hidden route has none.
type Offer struct {
	Name        string
	Description string
	InputSchema []byte // the user's, or nil
	ReadOnly    bool
	Scopes      []string // on top of the route's own
	Forwarded   []string // the server's ForwardHeaders
	// Visible is the server's filter, or nil. It is the user's code, and may panic.
	Visible func(http.Header, pipeline.Client, *auth.Principal) bool
}

// ReadOnly reports whether a method is taken to change nothing, unless its tool says otherwise.
func ReadOnly(method string) bool { return method == http.MethodGet || method == http.MethodHead }
