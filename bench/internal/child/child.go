// Package child runs this program again, so that a server has a process to itself.
package child

import (
	"bufio"
	"context"
	"io"
	"os"
	"os/exec"
)

// A Process is the running copy. It must end when its stdin does.
type Process struct {
	In  io.WriteCloser
	Out *bufio.Reader
	cmd *exec.Cmd
}

// Spawn starts this program with more entries in its environment.
func Spawn(env ...string) (*Process, error) {
	self, err := os.Executable()
	if err != nil {
		return nil, err
	}
	cmd := exec.CommandContext(context.Background(), self) //nolint:gosec // it is this program
	cmd.Env, cmd.Stderr = append(os.Environ(), env...), os.Stderr
	in, err := cmd.StdinPipe()
	if err != nil {
		return nil, err
	}
	out, err := cmd.StdoutPipe()
	if err != nil {
		return nil, err
	}
	return &Process{in, bufio.NewReaderSize(out, 1<<20), cmd}, cmd.Start()
}

// Stop closes the process's stdin, and waits for it to end.
func (p *Process) Stop() { _, _ = p.In.Close(), p.cmd.Wait() }
