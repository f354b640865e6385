// Package scaffold plans new projects, and additions to them, from templates. Nothing is
// written until [Project.Apply].
package scaffold

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"os/exec"
	"path/filepath"
	"strings"

	"golang.org/x/mod/modfile"

	"github.com/kickgo/kickgo/cmd/kick/internal/change"
)

// The packages that generators rely on.
const (
	appDir      = "internal/app"
	configDir   = "internal/config"
	databaseDir = "internal/database"
)

// A Project is a folder in the layout of kick new, and the changes planned for it.
type Project struct {
	change.Set
	// Module is its module path.
	Module string
	// Notes are what the user should know about the changes.
	Notes []string

	current string // the folder under internal that the user is in, if any
	fresh   bool   // whether the project itself is new
	tidy    bool   // whether the changes import a module that go.mod may lack
}

// Open returns the project that dir is in.
func Open(dir string) (*Project, error) {
	dir, err := filepath.Abs(dir)
	if err == nil {
		_, err = os.Stat(dir)
	}
	if err != nil {
		return nil, err
	}
	for root := dir; ; root = filepath.Dir(root) {
		p := &Project{Root: root}
		data, err := p.Read("go.mod")
		switch {
		case errors.Is(err, fs.ErrNotExist) && root != filepath.Dir(root):
			continue
		case errors.Is(err, fs.ErrNotExist):
			return nil, fmt.Errorf("%s is not in a project: there is no go.mod here or above. Make one with kick new", dir)
		case err != nil:
			return nil, err
		}
		if p.Module = modfile.ModulePath(data); p.Module == "" || !p.Exists(appDir) {
			return nil, fmt.Errorf("%s lacks the layout of kick new: generators need a module path in go.mod, and the package %s", root, appDir)
		}
		if below, ok := strings.CutPrefix(dir, filepath.Join(root, "internal")+string(filepath.Separator)); ok {
			p.current, _, _ = strings.Cut(filepath.ToSlash(below), "/")
		}
		return p, nil
	}
}

// Apply makes the planned changes and completes go.mod and go.sum, or else changes nothing.
func (p *Project) Apply(ctx context.Context) error {
	complete := func(dir string) error {
		if !p.tidy {
			return ctx.Err()
		}
		_, err := runGo(ctx, dir, "mod", "tidy")
		return err
	}
	if p.fresh {
		return p.Fill(complete)
	}
	return p.Set.Apply(func() error { return complete(p.Root) })
}

// needs plans a go mod tidy, unless go.mod already requires each module directly.
func (p *Project) needs(modules ...string) error {
	data, err := p.Read("go.mod")
	if err != nil {
		return err
	}
	file, err := modfile.ParseLax("go.mod", data, nil)
	if err != nil {
		return err
	}
	direct := map[string]bool{}
	for _, require := range file.Require {
		direct[require.Mod.Path] = !require.Indirect
	}
	for _, module := range modules {
		if !direct[module] && !p.tidy {
			p.tidy = true
			if p.Exists("vendor/modules.txt") {
				p.Notes = append(p.Notes, "go.mod has new requirements: run go mod vendor.")
			}
			sums, err := p.Read("go.sum")
			if errors.Is(err, fs.ErrNotExist) {
				return errors.Join(p.Update("go.mod", data), p.Create("go.sum", nil, 0o644))
			}
			return errors.Join(err, p.Update("go.mod", data), p.Update("go.sum", sums))
		}
	}
	return nil
}

func runGo(ctx context.Context, dir string, args ...string) (string, error) {
	var stderr bytes.Buffer
	cmd := exec.CommandContext(ctx, "go", args...) //nolint:gosec // the arguments are this package's own
	cmd.Dir, cmd.Stderr = dir, &stderr
	cmd.Env = append(os.Environ(), "GIT_TERMINAL_PROMPT=0")
	out, err := cmd.Output()
	switch {
	case ctx.Err() != nil:
		return "", errors.New("interrupted")
	case errors.Is(err, exec.ErrNotFound):
		return "", errors.New("the go command is not on PATH: install Go 1.27 or later")
	case err != nil:
		return "", fmt.Errorf("go %s: %w\n%s", strings.Join(args, " "), err, bytes.TrimSpace(stderr.Bytes()))
	}
	return strings.TrimSpace(string(out)), nil
}
