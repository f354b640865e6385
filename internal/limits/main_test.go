//go:build linux

package limits_test

import (
	"bufio"
	"bytes"
	"io"
	"log"
	"net/http"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"sync"
	"syscall"
	"testing"

	"github.com/kickgo/kickgo/internal/expect"
	"github.com/kickgo/kickgo/internal/limits"
)

var program string

// TestMain builds the server without the race detector or cgo, which both map far more than they use.
func TestMain(m *testing.M) {
	dir, err := os.MkdirTemp("", "kick-limits-")
	if err != nil {
		log.Fatal(err)
	}
	defer os.RemoveAll(dir)
	program = filepath.Join(dir, "server")
	build := exec.Command("go", "build", "-race=false", "-buildvcs=false", "-o", program, "./server")
	build.Env, build.Stderr = append(os.Environ(), "CGO_ENABLED=0"), os.Stderr
	if err := build.Run(); err != nil {
		log.Panic(err)
	}
	m.Run()
}

// A server is a process of its own, for one test.
type server struct {
	stdin  io.Writer
	stdout *bufio.Reader
	stop   func() (stderr string)
}

func start(t *testing.T, env ...string) server {
	t.Helper()
	var stderr bytes.Buffer
	cmd := exec.Command(program)
	cmd.Env, cmd.Stderr = append([]string{"GOMAXPROCS=2", "TMPDIR=" + t.TempDir()}, env...), &stderr
	cmd.SysProcAttr = &syscall.SysProcAttr{Pdeathsig: syscall.SIGKILL}
	s := server{expect.Must(cmd.StdinPipe()), bufio.NewReader(expect.Must(cmd.StdoutPipe())), sync.OnceValue(func() string {
		_ = cmd.Process.Kill()
		_ = cmd.Wait()
		return stderr.String()
	})}
	if err := cmd.Start(); err != nil {
		t.Fatal(err)
	}
	t.Cleanup(func() {
		if said := s.stop(); t.Failed() {
			t.Logf("the server said: %.1000s", said)
		}
	})
	return s
}

// An answer is what came back, by any interface.
type answer struct {
	t      *testing.T
	status int // 0 over stdio
	header http.Header
	text   string
	sent   int64 // bytes of the request, by the time that the answer came
}

func (a answer) has(parts ...string) answer {
	a.t.Helper()
	for _, part := range parts {
		if !strings.Contains(a.text, part) {
			a.t.Errorf("the answer lacks %q: %d %.400s", part, a.status, a.text)
		}
	}
	return a
}

func (a answer) works() {
	a.t.Helper()
	a.has(limits.Done)
}

// is checks the status, where the interface has one.
func (a answer) is(status int) answer {
	a.t.Helper()
	if a.status != status && a.status != 0 {
		a.t.Errorf("status %d, not %d: %.400s", a.status, status, a.text)
	}
	return a
}

// before checks that the answer did not wait for much more than limit bytes to be sent.
func (a answer) before(limit int64) {
	a.t.Helper()
	const buffered = 64 << 20 // more than the kernel holds for both ends of a socket
	if a.sent > limit+buffered {
		a.t.Errorf("the answer came only after %d bytes", a.sent)
	}
}

func TestTheMemoryCapBites(t *testing.T) {
	t.Parallel()
	w := startWeb(t)
	w.post("/hoard?n="+itoa(limits.MemoryCap/2), jsonType, exactly("")).works()
	if got := w.post("/hoard?n="+itoa(vast), jsonType, exactly("")); got.status != noAnswer || !strings.Contains(w.stop(), "out of memory") {
		t.Errorf("the server held more than its cap: %d %s", got.status, got.text)
	}
}
