package kick_test

import (
	"bufio"
	"context"
	"encoding/json"
	"fmt"
	"io"
	"log"
	"net/http"
	"os"
	"os/exec"
	"runtime"
	"strings"
	"syscall"
	"testing"

	"github.com/kickgo/kickgo/internal/expect"
	"github.com/kickgo/kickgo/internal/testapp"
	"github.com/kickgo/kickgo/kick"
	"github.com/kickgo/kickgo/kick/routing"
)

// childVariable makes the test binary an app, whose shutdown begins as its value says.
const childVariable = "KICK_TEST_CHILD"

func runChild(mode string) {
	running, end := context.WithCancel(context.Background())
	app, err := kick.Bootstrap(testapp.Modules(routing.Get("/", streams(func(ctx context.Context, w io.Writer) error {
		if mode == "end by itself" {
			end()
		}
		<-ctx.Done()
		fmt.Fprintln(w, "goodbye")
		_, err := io.Copy(w, os.Stdin) // so the test says when the request ends
		return err
	}))))
	if err == nil {
		err = app.Run(running)
	}
	if end(); err != nil {
		log.Fatal(err)
	}
}

// A child is a process that runs [runChild], with its one request open.
type child struct {
	*exec.Cmd
	stdin  io.WriteCloser
	stdout strings.Builder
	body   *bufio.Reader
}

func startChild(t *testing.T, mode string) *child {
	t.Helper()
	if runtime.GOOS == "windows" {
		t.Skip("Windows cannot send SIGTERM")
	}
	c := &child{Cmd: exec.CommandContext(t.Context(), os.Args[0])} //nolint:gosec // this very test binary
	c.Env, c.Stdout = append(os.Environ(), childVariable+"="+mode, "HOST=127.0.0.1", "PORT=0", "KICK_ENV="), &c.stdout
	c.stdin = expect.Must(c.StdinPipe())
	stderr := expect.Must(c.StderrPipe())
	expect.NoError(t, c.Start())
	var listening struct{ URL string }
	expect.NoError(t, json.NewDecoder(stderr).Decode(&listening))

	res, err := (&http.Client{Transport: &http.Transport{DisableKeepAlives: true}}).Get(listening.URL)
	expect.NoError(t, err)
	t.Cleanup(func() { _ = res.Body.Close() })
	c.body = bufio.NewReader(res.Body)
	return c
}

func (c *child) says(t *testing.T, want string) {
	t.Helper()
	line, err := c.body.ReadString('\n')
	expect.NoError(t, err)
	expect.Equal(t, line, want+"\n")
}

func (c *child) ending() string {
	_ = c.Wait() // its state says more
	return c.ProcessState.String()
}

func TestASignalDrainsTheProcessAndASecondEndsIt(t *testing.T) {
	t.Parallel()
	for signals, want := range map[string]string{"one": "exit status 0", "two": "signal: terminated"} {
		t.Run(signals, func(t *testing.T) {
			t.Parallel()
			c := startChild(t, "wait")
			expect.NoError(t, c.Process.Signal(syscall.SIGTERM))
			if c.says(t, "goodbye"); signals == "two" {
				expect.NoError(t, c.Process.Signal(syscall.SIGTERM))
			} else {
				expect.NoError(t, c.stdin.Close())
			}
			expect.Equal(t, c.ending(), want)
			expect.Equal(t, c.stdout.String(), "")
		})
	}
}

// An MCP client ends a stdio server by closing its input, and may send SIGTERM right after.
func TestAFirstSignalLetsAShutdownThatHasBegunFinish(t *testing.T) {
	t.Parallel()
	c := startChild(t, "end by itself")
	c.says(t, "goodbye")
	expect.NoError(t, c.Process.Signal(syscall.SIGTERM))
	for range 100 { // a signal takes a moment to arrive
		fmt.Fprintln(c.stdin, "still here")
		c.says(t, "still here")
	}
	expect.NoError(t, c.stdin.Close())
	c.ending()
}
