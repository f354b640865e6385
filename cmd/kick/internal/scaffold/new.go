package scaffold

import (
	"cmp"
	"context"
	"crypto/rand"
	"errors"
	"fmt"
	"os"
	"path"
	"path/filepath"
	"regexp"
	"slices"
	"strings"

	"golang.org/x/mod/modfile"
	"golang.org/x/mod/module"

	"github.com/kickgo/kickgo/cmd/kick/internal/change"
	"github.com/kickgo/kickgo/cmd/kick/internal/framework"
)

// Templates are the kinds of project. The first is the default.
var Templates = []string{"rest", "minimal"}

// Options describe a new project.
type Options struct {
	// Dir is its folder, whose last element names it.
	Dir string
	// Module is its module path. Default: its name.
	Module string
	// Template is one of [Templates].
	Template string
	// Framework is the copy of Kick that it uses.
	Framework framework.Source
}

// projectName is narrow enough for a name to go into code, JSON and a shell as it is.
var projectName = regexp.MustCompile(`^[A-Za-z0-9]([A-Za-z0-9._-]{0,62}[A-Za-z0-9])?$`)

// Check reports a mistake in all but Framework.
func (o Options) Check() error {
	root, err := filepath.Abs(o.Dir)
	if err != nil {
		return err
	}
	switch name := filepath.Base(root); {
	case o.Dir == "":
		return errors.New("the project's name is empty")
	case !projectName.MatchString(name):
		return fmt.Errorf("%q cannot name a project: use up to 64 ASCII letters and digits, with - _ or . between them", name)
	case !slices.Contains(Templates, o.Template):
		return fmt.Errorf("there is no template %q: choose %s", o.Template, strings.Join(Templates, " or "))
	case o.Module == framework.Path:
		return fmt.Errorf("the module path %s would hide the framework: choose another", o.Module)
	default:
		return module.CheckImportPath(cmp.Or(o.Module, name))
	}
}

// New plans a project, in a folder that is empty or does not exist.
func New(ctx context.Context, o Options) (*Project, error) {
	if err := o.Check(); err != nil {
		return nil, err
	}
	root, err := filepath.Abs(o.Dir)
	if err != nil {
		return nil, err
	}
	if vacant, err := change.Vacant(root); err != nil {
		return nil, err
	} else if !vacant {
		return nil, fmt.Errorf("%s is not empty: choose another name", o.Dir)
	}
	name := filepath.Base(root)
	p := &Project{Root: root, fresh: true, tidy: true}
	if p.Module, err = modulePath(ctx, o.Module, name); err != nil {
		return nil, err
	}
	if err := p.planModuleFiles(o.Framework); err != nil {
		return nil, err
	}

	rest := o.Template == "rest"
	data := map[string]any{"Name": name, "Image": strings.ToLower(name), "Module": p.Module, "Rest": rest, "Token": rand.Text()}
	if binary := path.Base(p.Module); !slices.Contains([]string{"internal", "data", "vendor"}, binary) {
		data["Binary"] = binary // what go build writes
	}
	for _, tree := range []string{"base", o.Template} {
		if err := p.renderTree(tree, ".", data); err != nil {
			return nil, err
		}
	}
	if rest {
		notes, err := ParseResource("note", "", []string{"title:string", "content:text:optional", "done:bool"})
		if err != nil {
			return nil, err
		}
		if err := p.AddResource(notes); err != nil {
			return nil, err
		}
		p.Notes = nil // the database is no news here
	}
	p.noteWorkspace()
	return p, nil
}

// modulePath keeps clear of the paths that the go command has for itself, such as log and all.
func modulePath(ctx context.Context, chosen, name string) (string, error) {
	goroot, err := runGo(ctx, "", "env", "GOROOT")
	if err != nil {
		return "", err
	}
	wanted := cmp.Or(chosen, name)
	_, err = os.Stat(filepath.Join(goroot, "src", filepath.FromSlash(wanted)))
	switch taken := err == nil || slices.Contains([]string{"all", "std", "main", "tool", "toolchain", "work", "C"}, wanted); {
	case !taken:
		return wanted, nil
	case chosen == "":
		return "example.com/" + name + "-app", nil
	}
	return "", fmt.Errorf("the module path %s belongs to Go itself: choose one such as example.com/%s", wanted, name)
}

func (p *Project) planModuleFiles(from framework.Source) error {
	mod := fmt.Sprintf("module %s\n\ngo 1.27.0\n\nrequire %s %s\n", modfile.AutoQuote(p.Module), framework.Path, cmp.Or(from.Version, "v0.0.0"))
	var sums []byte
	if from.Dir != "" {
		mod += fmt.Sprintf("\nreplace %s => %s\n", framework.Path, modfile.AutoQuote(filepath.ToSlash(from.Dir)))
		sums, _ = os.ReadFile(filepath.Clean(filepath.Join(from.Dir, "go.sum"))) // it only saves go mod tidy from looking them up
	}
	return errors.Join(p.Create("go.mod", []byte(mod), 0o644), p.Create("go.sum", sums, 0o644))
}

// noteWorkspace warns of a go.work above the project, under which go run would refuse it.
func (p *Project) noteWorkspace() {
	for dir := p.Root; dir != filepath.Dir(dir); {
		dir = filepath.Dir(dir)
		if _, err := os.Stat(filepath.Join(dir, "go.work")); err == nil {
			p.Notes = append(p.Notes, "The project is inside the workspace "+dir+": run go work use . in it first.")
			return
		}
	}
}
