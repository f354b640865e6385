package mcp

import (
	"cmp"
	"context"
	"os"
	"strconv"

	"github.com/kickgo/kickgo/internal/boot"
	"github.com/kickgo/kickgo/kick"
	"github.com/kickgo/kickgo/kick/mcp/internal/wire"
)

// stdio is the process's standard streams, while the server has them.
type stdio struct {
	transport *wire.Stdio // nil until the endpoint is mounted
	stdout    *os.File    // the real one; nil if the transport is HTTP
	redirects bool        // this server, and no other app's, has redirected os.Stdout
}

// setAside is the real stdout while os.Stdout is redirected. It is the process's, as os.Stdout
// is, so that an app which boots meanwhile still finds the real one.
var setAside *os.File

func stdioSwitch() (bool, error) { return strconv.ParseBool(cmp.Or(boot.Env("KICK_MCP_STDIO"), "0")) }

func usesStdio(transport Transport) bool {
	forced, _ := stdioSwitch()
	return forced || transport == Stdio
}

func checkStdioSettings(transport Transport) error {
	if _, err := stdioSwitch(); err != nil {
		return boot.Faultf("KICK_MCP_STDIO is %q, which is not 1 or 0", boot.Env("KICK_MCP_STDIO"))
	}
	if host := boot.Env("KICK_MCP_HOST"); usesStdio(transport) && host != "" && !isHost(host) {
		return boot.Faultf("KICK_MCP_HOST is %q, which is not a host such as api.example.com", host)
	}
	return nil
}

// claim keeps stdout for the protocol, which one stray fmt.Println would break, if stdio is
// the transport.
func (s *stdio) claim(transport Transport) {
	if s.stdout == nil && usesStdio(transport) {
		s.redirects = setAside == nil
		setAside = cmp.Or(setAside, os.Stdout)
		s.stdout, os.Stdout = setAside, os.Stderr
	}
}

// offer has Run serve stdio in place of a port, if that has been claimed.
func (s *stdio) offer(h *kick.Host, server *wire.Server) error {
	if s.stdout == nil {
		return nil
	}
	s.transport = server.Stdio(os.Stdin, s.stdout, cmp.Or(boot.Env("KICK_MCP_HOST"), "localhost"), boot.Env("KICK_MCP_TOKEN"))
	return h.ServeWith(s.transport.Serve)
}

func (s *stdio) drain(ctx context.Context) error {
	if s.transport == nil {
		return nil
	}
	return s.transport.Drain(ctx)
}

// restore gives stdout back, at shutdown or after a failed boot.
func (s *stdio) restore() {
	if s.redirects {
		os.Stdout, setAside, s.redirects = s.stdout, nil, false
	}
}
