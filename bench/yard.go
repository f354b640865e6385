package main

import (
	"bytes"
	"context"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
)

// A yard is a temporary folder for what cases build and share: programs, and the CLI's projects.
type yard struct {
	dir string
	env []string
}

// open makes the folder, the first time that it is called.
func (y *yard) open() (err error) {
	if y.dir != "" {
		return nil
	}
	if y.dir, err = os.MkdirTemp("", "kick-bench-"); err != nil {
		return err
	}
	// The CLI keeps its builds in the yard, and the go command stays with its own cache.
	cache, err := output(y.command("", "go", "env", "GOCACHE"))
	y.env = []string{"XDG_CACHE_HOME=" + y.path("cache"), "GOCACHE=" + strings.TrimSpace(string(cache)), "HOST=127.0.0.1", "PORT=0"}
	return err
}

// build puts a program of Kick's module into the yard, unless it is there.
func (y *yard) build(program string) error {
	if err := y.open(); err != nil {
		return err
	}
	_, err := os.Stat(y.path(filepath.Base(program)))
	if err != nil {
		_, err = output(y.command("..", "go", "build", "-o", y.dir, "./"+program))
	}
	return err
}

func (y *yard) clear() {
	if y.dir != "" {
		_ = os.RemoveAll(y.dir) // it is in the system's temporary folder
	}
}

func (y *yard) path(parts ...string) string { return filepath.Join(y.dir, filepath.Join(parts...)) }

func (y *yard) command(dir, program string, args ...string) *exec.Cmd {
	cmd := exec.CommandContext(context.Background(), program, args...) //nolint:gosec // the go command, or what it built
	cmd.Dir, cmd.Env = dir, append(os.Environ(), y.env...)
	return cmd
}

// kick returns a command of the CLI, to run in a folder of the yard.
func (y *yard) kick(folder string, args ...string) *exec.Cmd {
	return y.command(y.path(folder), y.path("kick"), args...)
}

// output runs a command, and puts what it logged into its error.
func output(cmd *exec.Cmd) ([]byte, error) {
	var log bytes.Buffer
	cmd.Stderr = &log
	printed, err := cmd.Output()
	if err != nil {
		err = fmt.Errorf("%.200s: %w: %.500s", cmd, err, &log)
	}
	return printed, err
}
