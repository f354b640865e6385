// Package program builds the user's main package, and runs it.
package program

import (
	"bytes"
	"cmp"
	"context"
	"crypto/sha256"
	"errors"
	"fmt"
	"io"
	"os"
	"os/exec"
	"path/filepath"
	"runtime"
	"strings"
	"time"

	"github.com/kickgo/kickgo/cmd/kick/internal/child"
)

// A Source is a main package, and how to run it.
type Source struct {
	// Dir is where it is built and run. Default: the working directory.
	Dir string
	// Package is as go build takes it. Default: the one in Dir.
	Package string
	// Args are the program's own.
	Args []string
	// Log gets the output of the compiler, and the program's other than the protocol.
	Log io.Writer
}

// A Program is one build. Remove it when done.
type Program struct {
	source Source
	path   string
}

// Build compiles s into a folder of its own, so that no later build touches a running program.
func (s Source) Build(ctx context.Context) (*Program, error) {
	out, err := s.List(ctx, "{{.Name}}\t{{.Dir}}")
	if err != nil {
		return nil, err
	}
	name, dir, _ := strings.Cut(strings.TrimSpace(out), "\t")
	switch {
	case out == "" || strings.Contains(dir, "\n"):
		return nil, fmt.Errorf("%s is not one package: give --package a main package, such as ./cmd/api", s.pattern())
	case name != "" && name != "main":
		return nil, fmt.Errorf("%s is package %s, not a program: name the main package with --package", dir, name)
	}
	folder, err := newFolder(dir)
	if err != nil {
		return nil, err
	}
	file := cmp.Or(strings.Trim(filepath.Base(dir), `./\`), "app")
	if runtime.GOOS == "windows" {
		file += ".exe"
	}
	p, last := &Program{s, filepath.Join(folder, file)}, filepath.Join(filepath.Dir(folder), "last")
	_ = os.Link(last, p.path) // go links nothing if it finds this up to date
	build := s.tool("build", "-o", p.path, s.pattern())
	if err := child.Run(ctx, build); err != nil {
		p.Remove()
		if _, failed := errors.AsType[*exec.ExitError](err); failed && name == "" {
			return nil, errors.New("the app does not build: run kick in the folder of its main package, or name that with --package")
		} else if failed {
			return nil, errors.New("the app does not build")
		}
		return nil, err
	}
	if next := p.path + ".next"; runtime.GOOS != "windows" && os.Link(p.path, next) == nil { // Windows locks every name of a running file
		_ = os.Rename(next, last) // only the next build's speed depends on it
	}
	return p, nil
}

// List returns what go list prints for s in a format.
func (s Source) List(ctx context.Context, format string, flags ...string) (string, error) {
	if info, err := os.Stat(cmp.Or(s.Dir, ".")); err != nil || !info.IsDir() {
		return "", fmt.Errorf("%s is not a folder", s.Dir)
	}
	var out, log bytes.Buffer
	list := s.tool(append(append([]string{"list", "-e", "-f", format}, flags...), "--", s.pattern())...)
	list.Stdout, list.Stderr = &out, &log
	switch err := child.Run(ctx, list); {
	case errors.Is(err, exec.ErrNotFound):
		return "", errors.New("kick builds the app with the go command, which is not on PATH")
	case err != nil:
		return "", errors.New(cmp.Or(strings.TrimSpace(log.String()), err.Error()))
	}
	return out.String(), nil
}

func (s Source) pattern() string { return cmp.Or(s.Package, ".") }

func (s Source) tool(args ...string) *exec.Cmd {
	cmd := exec.Command("go", args...) //nolint:gosec // the user's own package
	cmd.Dir, cmd.Stdout, cmd.Stderr = s.Dir, s.Log, s.Log
	cmd.Env = append(cmd.Environ(), "GOOS="+runtime.GOOS, "GOARCH="+runtime.GOARCH) // it has to run here
	return cmd
}

// newFolder makes a folder for one build of the package in dir, and clears those that a killed
// kick has left.
func newFolder(dir string) (string, error) {
	cache, err := os.UserCacheDir()
	parent := filepath.Join(cache, "kick", fmt.Sprintf("%.8x", sha256.Sum256([]byte(dir))))
	if err == nil {
		err = os.MkdirAll(parent, 0o700)
	}
	if err != nil {
		return "", fmt.Errorf("there is no cache folder to build in: %w", err)
	}
	old, _ := filepath.Glob(filepath.Join(cache, "kick", "*", "*"))
	for _, path := range old {
		if info, err := os.Stat(path); err == nil && time.Since(info.ModTime()) > 7*24*time.Hour {
			_ = os.RemoveAll(path) // the next build tries again
		}
	}
	return os.MkdirTemp(parent, "build-")
}

// Command returns a command that runs p with more variables, and with its output on the log.
func (p *Program) Command(env ...string) *exec.Cmd {
	cmd := exec.Command(p.path, p.source.Args...) //nolint:gosec // the user's own program
	cmd.Dir, cmd.Stdout, cmd.Stderr = p.source.Dir, p.source.Log, p.source.Log
	cmd.Env = append(cmd.Environ(), env...)
	return cmd
}

// Remove deletes the build.
func (p *Program) Remove() { _ = os.RemoveAll(filepath.Dir(p.path)) }
