// Package child runs a program so that neither it nor what it starts outlives kick, even when
// kick is killed.
package child

import (
	"context"
	"errors"
	"os"
	"os/exec"
	"syscall"
	"time"
)

// A Process is a program that has been started.
type Process struct {
	cmd  *exec.Cmd
	done chan struct{}
	err  error
}

// Start starts cmd. When it ends, so does all that it has started.
func Start(cmd *exec.Cmd) (*Process, error) {
	cmd.WaitDelay = time.Second // what it started may hold its output open
	release, err := startTied(cmd)
	if err != nil {
		return nil, err
	}
	p := &Process{cmd: cmd, done: make(chan struct{})}
	go func() {
		defer close(p.done)
		defer release()
		if p.err = cmd.Wait(); errors.Is(p.err, exec.ErrWaitDelay) {
			p.err = nil
		}
	}()
	return p, nil
}

// Run runs cmd to its end, or stops it when ctx ends.
func Run(ctx context.Context, cmd *exec.Cmd) error {
	p, err := Start(cmd)
	if err != nil {
		return err
	}
	select {
	case <-p.done:
		return p.err
	case <-ctx.Done():
		p.Stop(time.Second)
		return context.Cause(ctx)
	}
}

// Done is closed when the process has ended.
func (p *Process) Done() <-chan struct{} { return p.done }

// Status waits for the process, and returns its exit status as a shell gives it.
func (p *Process) Status() int {
	<-p.done
	if status, ok := p.cmd.ProcessState.Sys().(syscall.WaitStatus); ok && status.Signaled() {
		return 128 + int(status.Signal())
	}
	return p.cmd.ProcessState.ExitCode()
}

// Signal passes a signal on. One that cannot be delivered kills the process.
func (p *Process) Signal(signal os.Signal) {
	if send(p.cmd.Process, signal) != nil {
		_ = p.cmd.Process.Kill() // fails only if it has ended
	}
}

// Stop asks the process to end, kills it after grace, and waits for it.
func (p *Process) Stop(grace time.Duration) {
	select {
	case <-p.done:
		return
	default:
	}
	p.Signal(syscall.SIGTERM)
	select {
	case <-p.done:
	case <-time.After(grace):
		_ = p.cmd.Process.Kill() // fails only if it has ended
		<-p.done
	}
}
