// Package testserver runs private PostgreSQL, Redis and nginx servers for tests, from the installed programs.
// Each has its own loopback port and temporary folder, and ends with its test, or with the test binary if that dies.
// A test that needs a program which is not installed is skipped.
package testserver

import (
	"cmp"
	"errors"
	"fmt"
	"net"
	"os"
	"os/exec"
	"path/filepath"
	"sync"
	"testing"
	"time"
)

// patience bounds each wait for a server, with room for a busy machine.
const patience = time.Minute

// Server is a running program. Its methods fail the test that started it, so call them from the test's goroutine.
type Server struct {
	// Addr is the host and port, which stay the same over restarts.
	Addr string
	// URL is what a client connects to.
	URL string
	// Dir is the server's temporary folder.
	Dir string

	t       testing.TB
	kind    kind
	port    *port
	janitor *janitor

	mu      sync.Mutex
	running *process // nil while the server is down
}

// kind says how one program is run.
type kind struct {
	// unprivileged runs it as nobody when the test runs as root.
	unprivileged bool
	// quit is the signal, as kill names it, that ends it at once and leaves nothing behind.
	quit string
	// stop is the signal that shuts it down in good order. Default: TERM.
	stop string
	// prepare runs once, before the first start. It may be nil.
	prepare func(*Server) error
	command func(*Server) *exec.Cmd
	ready   func(*Server) error
}

// Start runs an HTTP server of the test's own, and waits until it accepts connections.
// command is called for each start, with the address to listen on.
func Start(t testing.TB, command func(addr string) *exec.Cmd) *Server {
	t.Helper()
	needUnix(t)
	s := start(t, kind{quit: "KILL", command: func(s *Server) *exec.Cmd { return command(s.Addr) }, ready: accepts})
	s.URL = "http://" + s.Addr
	return s
}

func start(t testing.TB, k kind) *Server {
	t.Helper()
	s, err := launch(k)
	if err != nil {
		t.Fatal(err)
	}
	s.t = t
	t.Cleanup(func() { s.check(s.close()) })
	return s
}

func launch(k kind) (_ *Server, err error) {
	s := &Server{kind: k}
	defer func() {
		if err != nil {
			err = errors.Join(err, s.close())
		}
	}()
	if s.port, err = reservePort(); err != nil {
		return nil, err
	}
	s.Addr = s.port.addr()
	if s.Dir, err = makeDir(k.unprivileged); err != nil {
		return nil, err
	}
	if s.janitor, err = hireJanitor(s.Dir, k.quit); err != nil {
		return nil, err
	}
	if k.prepare != nil {
		if err := k.prepare(s); err != nil {
			return nil, err
		}
	}
	return s, s.up()
}

// Kill ends the server and its children as kill -9 does, and waits until they are gone.
func (s *Server) Kill() {
	s.t.Helper()
	s.check(s.down(func(p *process) error { return p.end("KILL") }))
}

// Stop shuts the server down as a service manager does, and waits for it to end. An exit status other than 0 fails the test.
func (s *Server) Stop() {
	s.t.Helper()
	s.check(s.down(func(p *process) error { return p.terminate(cmp.Or(s.kind.stop, "TERM")) }))
}

// Restart kills the server if it runs, starts it on the same port and folder, and waits until it is ready.
func (s *Server) Restart() {
	s.t.Helper()
	s.Kill()
	s.check(s.up())
}

// Freeze suspends the server and its children. Connections stay open and new ones are accepted, but nothing answers.
func (s *Server) Freeze() {
	s.t.Helper()
	s.check(s.signal((*process).freeze))
}

// Thaw lets a frozen server go on.
func (s *Server) Thaw() {
	s.t.Helper()
	s.check(s.signal((*process).thaw))
}

// Output returns what the server has written to stdout and stderr, over all its starts.
func (s *Server) Output() string {
	text, _ := os.ReadFile(s.outputFile())
	return string(text)
}

func (s *Server) outputFile() string { return filepath.Join(s.Dir, "output.log") }

func (s *Server) check(err error) {
	s.t.Helper()
	if err != nil {
		s.t.Fatalf("testserver: %v", err)
	}
}

// spawn starts cmd as the server's user, with its output in the server's log.
func (s *Server) spawn(cmd *exec.Cmd) (*process, error) {
	output, err := os.OpenFile(s.outputFile(), os.O_CREATE|os.O_WRONLY|os.O_APPEND, 0o600)
	if err != nil {
		return nil, err
	}
	defer output.Close()
	cmd.Stdout, cmd.Stderr = output, output
	if cmd.Dir == "" {
		cmd.Dir = s.Dir
	}
	return startProcess(cmd, s.kind.unprivileged, s.janitor)
}

func (s *Server) up() (err error) {
	s.mu.Lock()
	defer s.mu.Unlock()
	cmd := s.kind.command(s)
	if s.running, err = s.spawn(cmd); err != nil {
		return err
	}
	if !poll(func() bool {
		err = s.kind.ready(s)
		return err == nil || s.running.exited()
	}) || err != nil {
		return fmt.Errorf("%s did not start: %w\n%s", cmd.Path, err, s.Output())
	}
	return nil
}

func (s *Server) down(end func(*process) error) error {
	s.mu.Lock()
	defer s.mu.Unlock()
	if s.running == nil {
		return nil
	}
	if err := end(s.running); err != nil {
		return fmt.Errorf("%w\n%s", err, s.Output())
	}
	s.running = nil
	return nil
}

func (s *Server) signal(send func(*process) error) error {
	s.mu.Lock()
	defer s.mu.Unlock()
	if s.running == nil {
		return errors.New("the server is not running")
	}
	return send(s.running)
}

func (s *Server) close() error {
	err := s.down(func(p *process) error { return p.end(s.kind.quit) })
	if s.janitor != nil {
		err = errors.Join(err, s.janitor.dismiss())
	}
	if s.port != nil {
		s.port.release()
	}
	return err
}

func accepts(s *Server) error {
	conn, err := net.DialTimeout("tcp", s.Addr, time.Second)
	if err != nil {
		return err
	}
	return conn.Close()
}

// poll reports whether done became true in time.
func poll(done func() bool) bool {
	for deadline := time.Now().Add(patience); !done(); time.Sleep(10 * time.Millisecond) {
		if time.Now().After(deadline) {
			return false
		}
	}
	return true
}

// write makes a file in the server's folder that the server's user can read.
func (s *Server) write(name, content string) error {
	path := filepath.Join(s.Dir, name)
	//nolint:gosec // The folder is private, and the umask must not apply.
	return errors.Join(os.WriteFile(path, []byte(content), 0o600), os.Chmod(path, 0o644))
}
