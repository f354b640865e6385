package testserver

import (
	"os/exec"
	"testing"
)

// Redis starts a Redis server for this test alone. It saves nothing, so it is empty after a restart.
// args are further arguments of redis-server, such as "--requirepass", "secret".
func Redis(t testing.TB, args ...string) *Server {
	t.Helper()
	program := find(t, "redis-server", "/usr/bin", "redis-server")
	s := start(t, kind{
		quit: "KILL",
		command: func(s *Server) *exec.Cmd {
			//nolint:gosec // the installed program
			return exec.Command(program, append([]string{"--bind", "127.0.0.1", "--port", s.port.number, "--save", ""}, args...)...)
		},
		ready: accepts,
	})
	s.URL = "redis://" + s.Addr
	return s
}
