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

// childVariable makes the test binary an app, whose one request ends as its value says.
const childVariable = "KICK_TEST_CHILD"

func runChild(mode string) {
	app, err := kick.Bootstrap(testapp.Modules(routing.Get("/", streams(func(ctx context.Context, w io.Writer) error {
		<-ctx.Done()
		if fmt.Fprintln(w, "goodbye"); mode == "hang" {
			select {}
		}
		return nil
	}))))
	if err == nil {
		err = app.Run(context.Background())
	}
	if err != nil {
		log.Fatal(err)
	}
}

func TestASignalDrainsTheProcessAndASecondEndsIt(t *testing.T) {
	t.Parallel()
	if runtime.GOOS == "windows" {
		t.Skip("Windows cannot send SIGTERM")
	}
	for mode, want := range map[string]string{"drain": "exit status 0", "hang": "signal: terminated"} {
		t.Run(mode, func(t *testing.T) {
			t.Parallel()
			var stdout strings.Builder
			child := exec.CommandContext(t.Context(), os.Args[0]) //nolint:gosec // this very test binary
			child.Env, child.Stdout = append(os.Environ(), childVariable+"="+mode, "HOST=127.0.0.1", "PORT=0", "KICK_ENV="), &stdout
			stderr, err := child.StderrPipe()
			expect.NoError(t, err)
			expect.NoError(t, child.Start())
			var listening struct{ URL string }
			expect.NoError(t, json.NewDecoder(stderr).Decode(&listening))

			res, err := (&http.Client{Transport: &http.Transport{DisableKeepAlives: true}}).Get(listening.URL)
			expect.NoError(t, err)
			defer res.Body.Close()
			expect.NoError(t, child.Process.Signal(syscall.SIGTERM))
			last, err := bufio.NewReader(res.Body).ReadString('\n')
			expect.NoError(t, err)
			expect.Equal(t, last, "goodbye\n")
			if mode == "hang" {
				expect.NoError(t, child.Process.Signal(syscall.SIGTERM))
			}
			_ = child.Wait() // its state says more
			expect.Equal(t, child.ProcessState.String(), want)
			expect.Equal(t, stdout.String(), "")
		})
	}
}
