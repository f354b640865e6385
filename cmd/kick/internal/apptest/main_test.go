//go:build unix

// Package apptest_test runs the built kick command on apps, as a user does.
package apptest_test

import (
	"bufio"
	"bytes"
	"context"
	"errors"
	"fmt"
	"io"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"
	"time"
)

const (
	root  = "../../../.."
	notes = "testdata/notes"
	// patience only keeps a broken test from hanging.
	patience = 5 * time.Minute
)

var (
	binary string
	env    []string
)

func TestMain(m *testing.M) {
	dir, err := os.MkdirTemp("", "kick")
	cache, cacheErr := exec.Command("go", "env", "GOCACHE").Output()
	binary, env = filepath.Join(dir, "kick"), append(os.Environ(), "XDG_CACHE_HOME="+dir+"/cache", "GOCACHE="+strings.TrimSpace(string(cache)), "KICK_MCP_TOKEN=")
	out, buildErr := exec.Command("go", "build", "-o", binary, root+"/cmd/kick").CombinedOutput()
	code := 1
	if err = errors.Join(err, cacheErr, buildErr); err != nil {
		fmt.Fprintln(os.Stderr, err, string(out))
	} else {
		_ = (&exec.Cmd{Path: binary, Args: []string{binary, "routes", "-C", notes}, Env: env}).Run() // link it once for all tests
		code = m.Run()
	}
	_ = os.RemoveAll(dir)
	os.Exit(code)
}

// command returns kick with the words of line, of which those before the first in lower case are variables.
func command(t *testing.T, dir, line string) *exec.Cmd {
	ctx, cancel := context.WithTimeout(t.Context(), patience)
	t.Cleanup(cancel)
	words, vars := strings.Fields(line), env[:len(env):len(env)]
	for words[0][0] <= 'Z' {
		words, vars = words[1:], append(vars, words[0])
	}
	cmd := exec.CommandContext(ctx, binary, words...)
	cmd.Dir, cmd.Env = dir, vars
	return cmd
}

// kick runs a command to its end, and checks its exit code.
func kick(t *testing.T, code int, dir, line string) (stdout, stderr string) {
	t.Helper()
	var out, log bytes.Buffer
	cmd := command(t, dir, line)
	cmd.Stdout, cmd.Stderr = &out, &log
	if err := cmd.Run(); cmd.ProcessState.ExitCode() != code {
		t.Fatalf("kick %s: %v, want exit code %d\n%s%s", line, err, code, &out, &log)
	}
	return out.String(), log.String()
}

// has checks that text has each part, whatever the spacing.
func has(t *testing.T, text string, parts ...string) {
	t.Helper()
	for _, part := range parts {
		if !strings.Contains(strings.Join(strings.Fields(text), " "), part) {
			t.Errorf("%q is missing from:\n%s", part, text)
		}
	}
}

func lacks(t *testing.T, text string, parts ...string) {
	t.Helper()
	for _, part := range parts {
		if strings.Contains(text, part) {
			t.Errorf("%q should not be in:\n%s", part, text)
		}
	}
}

// A running is a command whose stderr is read as it comes.
type running struct {
	*exec.Cmd
	t   *testing.T
	log *bufio.Reader
}

func start(t *testing.T, cmd *exec.Cmd) running {
	t.Helper()
	log, stderr, err := os.Pipe()
	must(t, err)
	cmd.Stderr = stderr
	must(t, errors.Join(log.SetReadDeadline(time.Now().Add(patience)), cmd.Start(), stderr.Close()))
	t.Cleanup(func() { _, _, _ = cmd.Process.Kill(), cmd.Wait(), log.Close() })
	return running{cmd, t, bufio.NewReader(log)}
}

// until returns the log up to the end of the next line that has part.
func (r running) until(part string) (text string) {
	r.t.Helper()
	for {
		line, err := r.log.ReadString('\n')
		if text += line; strings.Contains(line, part) {
			return text
		} else if err != nil || strings.Contains(line, "waiting for a change") {
			r.t.Fatalf("%v before %q:\n%s", err, part, text)
		}
	}
}

// rest returns the log once no process is left that could write to it.
func (r running) rest() string {
	r.t.Helper()
	text, err := io.ReadAll(r.log)
	must(r.t, err)
	return string(text)
}

func must(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

func write(t *testing.T, dir, name, text string) {
	t.Helper()
	path := filepath.Join(dir, name)
	must(t, errors.Join(os.MkdirAll(filepath.Dir(path), 0o700), os.WriteFile(path, []byte(text), 0o600)))
}

func read(t *testing.T, dir, name string) string {
	t.Helper()
	data, err := os.ReadFile(filepath.Join(dir, name))
	must(t, err)
	return string(data)
}
