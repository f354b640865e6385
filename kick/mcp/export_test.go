package mcp

import (
	"io"

	"github.com/kickgo/kickgo/kick/mcp/internal/wire"
)

// StdioOver returns the stdio transport of a booted s, on other streams than the process's.
func StdioOver(s *Server, in io.Reader, out io.Writer, token string) *wire.Stdio {
	return s.wire.Stdio(in, out, "localhost", token)
}

// WithoutDirectPath has s send every request through go-sdk.
func WithoutDirectPath(s *Server) *Server {
	s.noDirect = true
	return s
}
