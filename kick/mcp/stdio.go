package mcp

import (
	"cmp"
	"context"
	"os"
	"strconv"
	"strings"

	"github.com/kickgo/kickgo/internal/boot"
	"github.com/kickgo/kickgo/kick"
	"github.com/kickgo/kickgo/kick/mcp/internal/wire"
)

// stdio is the process's standard streams, while the server has them. A nil one does nothing.
type stdio struct {
	transport *wire.Stdio
	stdout    *os.File
}

func env(name string) string { return strings.TrimSpace(os.Getenv(name)) }

func stdioSwitch() (bool, error) { return strconv.ParseBool(cmp.Or(env("KICK_MCP_STDIO"), "0")) }

func checkStdioSwitch() error {
	if _, err := stdioSwitch(); err != nil {
		return boot.Faultf("KICK_MCP_STDIO is %q, which is not 1 or 0", env("KICK_MCP_STDIO"))
	}
	return nil
}

// offerStdio has Run serve stdio in place of a port, if that is the transport.
func (s *Server) offerStdio(h *kick.Host) error {
	if forced, _ := stdioSwitch(); !forced && s.options.Transport != Stdio {
		return nil
	}
	transport := s.wire.Stdio(os.Stdin, os.Stdout, cmp.Or(env("KICK_MCP_HOST"), "localhost"), env("KICK_MCP_TOKEN"))
	if err := h.ServeWith(transport.Serve); err != nil {
		return err
	}
	s.stdio = &stdio{transport, os.Stdout}
	os.Stdout = os.Stderr // one stray fmt.Println would break the protocol
	return nil
}

func (s *stdio) drain(ctx context.Context) error {
	if s == nil {
		return nil
	}
	return s.transport.Drain(ctx)
}

func (s *stdio) restore() {
	if s != nil {
		os.Stdout = s.stdout
	}
}
