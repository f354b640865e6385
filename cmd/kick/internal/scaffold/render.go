package scaffold

import (
	"bytes"
	"embed"
	"fmt"
	"go/format"
	"io/fs"
	"path"
	"slices"
	"strings"
	"text/template"
)

// A template's name ends in .tmpl, so that the go command passes it over, and has dot_ for a
// leading dot, which embed would leave out.
//
//go:embed templates
var templates embed.FS

// renderTree plans a file in dir for each template under tree.
func (p *Project) renderTree(tree, dir string, data any) error {
	return fs.WalkDir(templates, "templates/"+tree, func(name string, entry fs.DirEntry, err error) error {
		if err != nil || entry.IsDir() {
			return err
		}
		name = strings.TrimSuffix(strings.TrimPrefix(name, "templates/"), ".tmpl")
		return p.render(name, path.Join(dir, strings.Replace(strings.TrimPrefix(name, tree), "/dot_", "/.", 1)), data)
	})
}

// render plans one file.
func (p *Project) render(name, target string, data any) error {
	t, err := template.ParseFS(templates, "templates/"+name+".tmpl")
	if err != nil {
		return err
	}
	var out bytes.Buffer
	if err := t.Execute(&out, data); err != nil {
		return err
	}
	content, mode := out.Bytes(), fs.FileMode(0o644)
	if target == ".env" {
		mode = 0o600
	}
	if path.Ext(target) == ".go" && !p.Exists(target) {
		if content, err = format.Source(content); err != nil {
			return fmt.Errorf("formatting %s: %w", target, err)
		}
		if err := p.checkDeclarations(target, content); err != nil {
			return err
		}
	}
	return p.Create(target, content, mode)
}

// checkDeclarations refuses a new file that declares a name that its package already has.
func (p *Project) checkDeclarations(target string, content []byte) error {
	file, err := parse(target, content)
	if err != nil {
		return err
	}
	others, err := p.sources(path.Dir(target))
	if err != nil {
		return err
	}
	for _, other := range others {
		for _, name := range other.Declared() {
			if other.Package() == file.Package() && slices.Contains(file.Declared(), name) {
				return fmt.Errorf("%s already declares %s: choose another name", other.path, name)
			}
		}
	}
	return nil
}
