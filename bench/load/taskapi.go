package main

import (
	"bufio"
	"context"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"strings"
)

const taskapiToken = "a-token-for-this-run-alone"

// buildTaskapi builds the example in its own module, which has its requirements, into dir.
func buildTaskapi(ctx context.Context, dir string) error {
	root, err := exec.CommandContext(ctx, "go", "list", "-m", "-f", "{{.Dir}}", "github.com/kickgo/kickgo").Output()
	if err != nil {
		return fmt.Errorf("finding Kick's source, from inside bench: %w", err)
	}
	build := exec.CommandContext(ctx, "go", "build", "-buildvcs=false", "-o", dir, "./examples/taskapi") //nolint:gosec // dir is ours
	build.Dir = strings.TrimSpace(string(root))
	if out, err := build.CombinedOutput(); err != nil {
		return fmt.Errorf("building taskapi: %w: %s", err, out)
	}
	return nil
}

var clientEntry = regexp.MustCompile(`"mcpServers".*"url":"(http://127\.0\.0\.1:\d+)`)

// withTaskapi runs the example that is in dir while use does, on a SQLite file there, and then
// kills it. It returns how many lines of its log say that the database was locked.
func withTaskapi(ctx context.Context, dir string, use func(client) error) (locked int, err error) {
	ctx, kill := context.WithCancel(ctx)
	defer kill()
	cmd := exec.CommandContext(ctx, filepath.Join(dir, "taskapi")) //nolint:gosec // it has just been built
	cmd.Dir, cmd.Env = dir, []string{
		"HOST=127.0.0.1", "PORT=0", "TMPDIR=" + os.TempDir(), "TASKAPI_TOKENS=load:" + taskapiToken, "TASKAPI_RATE_LIMIT=0", "TASKAPI_ADDRESS_RATE_LIMIT=0",
	}
	stderr, err := cmd.StderrPipe()
	if err != nil {
		return 0, err
	}
	if err := cmd.Start(); err != nil {
		return 0, err
	}
	defer cmd.Wait() //nolint:errcheck // it is killed

	var used chan error
	var last string
	for lines := bufio.NewScanner(stderr); lines.Scan(); {
		if last = lines.Text(); strings.Contains(last, "database is locked") {
			locked++
		}
		if match := clientEntry.FindStringSubmatch(last); match != nil && used == nil {
			used = make(chan error, 1)
			go func() {
				defer kill()
				used <- use(newClient(match[1]).as(taskapiToken))
			}()
		}
	}
	if used == nil {
		kill()
		return 0, fmt.Errorf("taskapi did not start: %s", last)
	}
	return locked, <-used
}
