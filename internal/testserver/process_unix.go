//go:build unix

package testserver

import (
	"fmt"
	"os"
	"os/exec"
	"strconv"
	"strings"
	"syscall"

	sys "golang.org/x/sys/unix"
)

const unix = true

// nobody is the user and group of a server that must not run as root.
const nobody = 65534

func makeDir(unprivileged bool) (string, error) {
	if !unprivileged || os.Geteuid() != 0 {
		return os.MkdirTemp("", "testserver-")
	}
	// Root's TMPDIR may be closed to other users.
	dir, err := os.MkdirTemp("/tmp", "testserver-")
	if err != nil {
		return "", err
	}
	return dir, os.Chown(dir, nobody, nobody)
}

// detach gives cmd a session of its own, out of reach of the terminal's Ctrl-C.
func detach(cmd *exec.Cmd, unprivileged bool) {
	cmd.SysProcAttr = &syscall.SysProcAttr{Setsid: true}
	if unprivileged && os.Geteuid() == 0 {
		cmd.SysProcAttr.Credential = &syscall.Credential{Uid: nobody, Gid: nobody}
	}
}

// process is a child that is polled and not waited for, so that a leak check finds no goroutine.
type process struct {
	pid     int
	janitor *janitor
	status  *syscall.WaitStatus // nil until it has ended
	frozen  []int               // its children, while they are suspended
}

func startProcess(cmd *exec.Cmd, unprivileged bool, j *janitor) (*process, error) {
	detach(cmd, unprivileged)
	if err := cmd.Start(); err != nil {
		return nil, err
	}
	p := &process{pid: cmd.Process.Pid, janitor: j}
	j.watch(-p.pid)
	return p, cmd.Process.Release()
}

func (p *process) exited() bool {
	if p.status == nil {
		var status syscall.WaitStatus
		if pid, _ := syscall.Wait4(p.pid, &status, syscall.WNOHANG, nil); pid == p.pid {
			p.status = &status
			p.janitor.watch()
		}
	}
	return p.status != nil
}

// wait fails unless the process ends with status 0.
func (p *process) wait() error {
	switch {
	case !poll(p.exited):
		return fmt.Errorf("process %d did not end", p.pid)
	case p.status.Signaled():
		return fmt.Errorf("process %d ended by the signal %q", p.pid, p.status.Signal())
	case p.status.ExitStatus() != 0:
		return fmt.Errorf("process %d ended with status %d", p.pid, p.status.ExitStatus())
	}
	return nil
}

func (p *process) send(signal syscall.Signal) {
	if p.exited() {
		return
	}
	for _, pid := range p.frozen {
		_ = syscall.Kill(pid, signal) // It may have ended.
	}
	_ = syscall.Kill(p.pid, signal)
}

func (p *process) terminate(signal string) error {
	p.send(sys.SignalNum("SIG" + signal))
	return p.wait()
}

// end sends a signal to the process and all its children at one moment, and waits for them.
func (p *process) end(signal string) error {
	if err := p.freeze(); err != nil {
		return err
	}
	children := p.frozen
	p.send(sys.SignalNum("SIG" + signal))
	_ = p.thaw()
	var err error
	if !poll(func() bool {
		var all map[int]int
		all, err = parents()
		for _, pid := range children {
			if _, alive := all[pid]; alive {
				return false
			}
		}
		return p.exited()
	}) {
		return fmt.Errorf("process %d or a child of it did not end", p.pid)
	}
	return err
}

// freeze finds the children one by one, since PostgreSQL's leave its process group.
func (p *process) freeze() error {
	if p.exited() || p.frozen != nil {
		return nil
	}
	p.send(syscall.SIGSTOP)
	// Once it has stopped it starts no more children.
	var status syscall.WaitStatus
	_, err := syscall.Wait4(p.pid, &status, syscall.WUNTRACED, nil)
	if err != nil {
		return err
	}
	if status.Exited() || status.Signaled() {
		p.status = &status
		p.janitor.watch()
		return nil
	}
	all, err := parents()
	p.frozen = []int{}
	for pid, parent := range all {
		if parent == p.pid {
			p.frozen = append(p.frozen, pid)
		}
	}
	p.janitor.watch(append([]int{-p.pid}, p.frozen...)...)
	p.send(syscall.SIGSTOP)
	return err
}

func (p *process) thaw() error {
	p.send(syscall.SIGCONT)
	p.frozen = nil
	if !p.exited() {
		p.janitor.watch(-p.pid)
	}
	return nil
}

// parents maps each live process to its parent.
func parents() (map[int]int, error) {
	table, err := exec.Command("ps", "-A", "-o", "pid=", "-o", "ppid=", "-o", "stat=").Output()
	if err != nil {
		return nil, fmt.Errorf("ps (on Debian, apt-get install procps): %w", err)
	}
	all := map[int]int{}
	for line := range strings.Lines(string(table)) {
		if fields := strings.Fields(line); len(fields) == 3 && fields[2][0] != 'Z' {
			pid, _ := strconv.Atoi(fields[0])
			all[pid], _ = strconv.Atoi(fields[1])
		}
	}
	return all, nil
}
