package testserver

import (
	"bytes"
	"context"
	"crypto/rand"
	"fmt"
	"os/exec"
	"path/filepath"
	"strings"
	"sync"
	"testing"

	"github.com/jackc/pgx/v5/pgconn"
)

// Postgres starts a PostgreSQL server for this test alone, which may kill or freeze it. Its URL names an empty database.
// A start takes a second or two: a test that only needs a database calls [Database].
func Postgres(t testing.TB) *Server {
	t.Helper()
	return start(t, postgres(t))
}

// shared is the server behind Database. Its janitor ends it when the test binary ends.
var shared struct {
	once   sync.Once
	server *Server
	err    error
}

// Database returns the URL of an empty database, on a PostgreSQL server that the tests of this binary share.
// The database is dropped when the test ends.
func Database(t testing.TB) string {
	t.Helper()
	k := postgres(t)
	shared.once.Do(func() { shared.server, shared.err = launch(k) })
	if shared.err != nil {
		t.Fatal(shared.err)
	}
	name := "test_" + strings.ToLower(rand.Text())
	if err := execute(shared.server.URL, "CREATE DATABASE "+name); err != nil {
		t.Fatal(err)
	}
	t.Cleanup(func() {
		if err := execute(shared.server.URL, "DROP DATABASE "+name+" WITH (FORCE)"); err != nil {
			t.Error(err)
		}
	})
	return strings.Replace(shared.server.URL, "/postgres?", "/"+name+"?", 1)
}

func postgres(t testing.TB) kind {
	t.Helper()
	initdb, err := filepath.EvalSymlinks(find(t, "initdb", "/usr/lib/postgresql/*/bin", "postgresql"))
	if err != nil {
		t.Fatal(err)
	}
	return kind{
		unprivileged: true,
		quit:         "QUIT", // SIGKILL would leave its System V shared memory behind.
		stop:         "INT",  // SIGTERM waits for clients to leave.
		prepare:      func(s *Server) error { return createCluster(s, initdb) },
		command: func(s *Server) *exec.Cmd {
			//nolint:gosec // the installed program
			return exec.Command(filepath.Join(filepath.Dir(initdb), "postgres"), "-D", "data", "-h", "127.0.0.1", "-p", s.port.number,
				"--unix_socket_directories=", "--dynamic_shared_memory_type=mmap", "--max_connections=300", "--shared_buffers=32MB",
				"--fsync=off") // What was written outlives a killed process without it.
		},
		ready: func(s *Server) error { return execute(s.URL, "SELECT 1") },
	}
}

func createCluster(s *Server, initdb string) error {
	password := rand.Text()
	s.URL = "postgres://kick:" + password + "@" + s.Addr + "/postgres?sslmode=disable"
	if err := s.write("password", password); err != nil {
		return err
	}
	args := []string{"-D", "data", "--username=kick", "--pwfile=password", "--auth=scram-sha-256", "--encoding=UTF8", "--no-locale", "--no-sync"}
	// Text sorts by language, as on most servers, and not by bytes.
	if help, _ := exec.Command(initdb, "--help").Output(); bytes.Contains(help, []byte("--icu-locale")) {
		args = append(args, "--locale-provider=icu", "--icu-locale=en-US")
	}
	var err error
	if s.running, err = s.spawn(exec.Command(initdb, args...)); err != nil {
		return err
	}
	if err := s.down((*process).wait); err != nil {
		return fmt.Errorf("initdb: %w", err)
	}
	return nil
}

func execute(url, statement string) error {
	ctx, cancel := context.WithTimeout(context.Background(), patience)
	defer cancel()
	conn, err := pgconn.Connect(ctx, url)
	if err != nil {
		return err
	}
	defer conn.Close(ctx)
	return conn.Exec(ctx, statement).Close()
}
