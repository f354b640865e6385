//go:build !unix

package testserver

import (
	"errors"
	"os/exec"
)

// Every test is skipped before it reaches the rest of this file.
const unix = false

type process struct{}

func makeDir(bool) (string, error) { return "", errors.ErrUnsupported }
func detach(*exec.Cmd, bool)       {}

func startProcess(*exec.Cmd, bool, *janitor) (*process, error) { return nil, errors.ErrUnsupported }

func (*process) exited() bool           { return true }
func (*process) wait() error            { return errors.ErrUnsupported }
func (*process) terminate(string) error { return errors.ErrUnsupported }
func (*process) end(string) error       { return errors.ErrUnsupported }
func (*process) freeze() error          { return errors.ErrUnsupported }
func (*process) thaw() error            { return errors.ErrUnsupported }
