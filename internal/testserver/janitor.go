package testserver

import (
	"fmt"
	"io"
	"os/exec"
	"strings"
)

// The last line that the janitor reads names the processes that are left when its input ends.
const janitorScript = `
while read -r line; do left=$line; done
if [ -n "$left" ]; then kill -s "$1" -- $left; kill -s CONT -- $left; sleep 1; fi
rm -rf "$2"`

// janitor is a shell that ends a server and removes its folder when a pipe from the test binary closes.
// That also happens when the binary panics, times out or is killed, and no cleanup runs.
type janitor struct {
	cmd  *exec.Cmd
	pipe io.WriteCloser
}

func hireJanitor(dir, signal string) (*janitor, error) {
	cmd := exec.Command("/bin/sh", "-c", janitorScript, "janitor", signal, dir) //nolint:gosec // a fixed script
	detach(cmd, false)
	pipe, err := cmd.StdinPipe()
	if err != nil {
		return nil, err
	}
	if err := cmd.Start(); err != nil {
		return nil, err
	}
	return &janitor{cmd, pipe}, nil
}

// watch replaces the processes to end. A negative id is a process group.
func (j *janitor) watch(ids ...int) {
	_, _ = fmt.Fprintln(j.pipe, strings.Trim(fmt.Sprint(ids), "[]")) // dismiss reports a janitor that died.
}

func (j *janitor) dismiss() error {
	_ = j.pipe.Close()
	return j.cmd.Wait()
}
