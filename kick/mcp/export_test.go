package mcp

// WithoutDirectPath has s send every request through go-sdk.
func WithoutDirectPath(s *Server) *Server {
	s.noDirect = true
	return s
}
