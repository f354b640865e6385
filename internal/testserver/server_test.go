//go:build unix

package testserver

import (
	"bufio"
	"context"
	"errors"
	"fmt"
	"io"
	"net"
	"os"
	"os/exec"
	"strings"
	"testing"
	"time"

	"github.com/jackc/pgx/v5/pgconn"
)

func nginx(t testing.TB) *Server {
	return Nginx(t, func(addr string) string { return "server { listen " + addr + "; return 204; }" }, nil)
}

// answers reports whether the server replies to, or hangs up on, a line that none of them understands.
func answers(s *Server, within time.Duration) bool {
	conn, err := net.Dial("tcp", s.Addr)
	if err != nil {
		return false
	}
	defer conn.Close()
	_ = conn.SetDeadline(time.Now().Add(within))
	_, _ = io.WriteString(conn, "hello there\r\n")
	_, err = conn.Read(make([]byte, 1))
	return !errors.Is(err, os.ErrDeadlineExceeded)
}

func TestServersFreezeThawDieAndComeBack(t *testing.T) {
	t.Parallel()
	for name, start := range map[string]func(testing.TB) *Server{
		"postgres": Postgres, "nginx": nginx, "redis": func(t testing.TB) *Server { return Redis(t) },
	} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			s := start(t)
			s.Freeze()
			if answers(s, 100*time.Millisecond) {
				t.Error("it answers while frozen")
			}
			s.Thaw()
			if !answers(s, patience) {
				t.Error("it does not answer after a thaw")
			}
			s.Kill()
			if accepts(s) == nil {
				t.Error("it accepts connections after a kill")
			}
			s.Restart()
			if !answers(s, patience) {
				t.Error("it does not answer after a restart")
			}
		})
	}
}

func TestEachTestHasItsOwnDatabase(t *testing.T) {
	t.Parallel()
	for range 2 {
		if err := execute(Database(t), "CREATE TABLE once (n int)"); err != nil {
			t.Fatal(err)
		}
	}
}

func TestNothingOutlivesAKilledTestBinary(t *testing.T) {
	t.Parallel()
	if os.Getenv("TESTSERVER_VICTIM") != "" {
		s := Postgres(t)
		if _, err := pgconn.Connect(context.Background(), s.URL); err != nil {
			t.Fatal(err)
		}
		s.Freeze()
		fmt.Println(s.Dir, s.running.pid, strings.Trim(fmt.Sprint(s.running.frozen), "[]"))
		_, _ = io.Copy(io.Discard, os.Stdin)
		return
	}
	postgres(t)
	victim := exec.Command(os.Args[0], "-test.run=^"+t.Name()+"$") //nolint:gosec // this binary
	victim.Env = append(os.Environ(), "TESTSERVER_VICTIM=1")
	_, _ = victim.StdinPipe()
	stdout, _ := victim.StdoutPipe()
	if err := victim.Start(); err != nil {
		t.Fatal(err)
	}
	line, _ := bufio.NewReader(stdout).ReadString('\n')
	_ = victim.Process.Kill()
	_ = victim.Wait()
	left := strings.Fields(line)
	if len(left) < 3 || !strings.Contains(left[0], "testserver-") {
		t.Fatalf("the victim said %q", line)
	}
	if !poll(func() bool {
		all, err := parents()
		for pid := range all {
			if strings.Contains(strings.TrimSpace(line)+" ", fmt.Sprintf(" %d ", pid)) {
				return false
			}
		}
		_, gone := os.Stat(left[0])
		return err == nil && gone != nil
	}) {
		t.Errorf("some of these are left: %s", line)
	}
}
