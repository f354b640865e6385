//go:build unix

package child

import (
	"os"
	"os/exec"
	"syscall"
)

// startTied puts cmd in a new process group, whose leader kills that group when a pipe from kick
// closes. The system closes the pipe however kick ends, on macOS as on Linux.
func startTied(cmd *exec.Cmd) (release func(), err error) {
	leader := exec.Command("/bin/sh", "-c", `trap "" HUP INT TERM TTIN TTOU; read -r line; kill -s KILL 0`)
	leader.SysProcAttr = &syscall.SysProcAttr{Setpgid: true}
	pipe, err := leader.StdinPipe()
	if err != nil {
		return nil, err
	}
	if err := leader.Start(); err != nil {
		return nil, err
	}
	release = func() {
		_ = pipe.Close()
		_ = leader.Wait() // it is killed with its group
	}
	cmd.SysProcAttr = &syscall.SysProcAttr{Setpgid: true, Pgid: leader.Process.Pid}
	if err := cmd.Start(); err != nil {
		release()
		return nil, err
	}
	return release, nil
}

func send(p *os.Process, signal os.Signal) error { return p.Signal(signal) }
