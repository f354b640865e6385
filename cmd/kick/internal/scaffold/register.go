package scaffold

import (
	"errors"
	"fmt"
	"path"
	"regexp"
	"slices"
	"strings"

	"github.com/kickgo/kickgo/cmd/kick/internal/framework"
	"github.com/kickgo/kickgo/cmd/kick/internal/goedit"
)

// A source is a Go file of the project, as it will be.
type source struct {
	*goedit.File
	path string
}

func parse(name string, content []byte) (source, error) {
	file, err := goedit.Parse(name, content)
	return source{file, name}, err
}

func (p *Project) sources(dir string) (files []source, err error) {
	for _, name := range p.Glob(dir + "/[^._]*.go") {
		content, err := p.Read(name)
		if err != nil {
			return nil, err
		}
		file, err := parse(name, content)
		if err != nil {
			return nil, err
		}
		files = append(files, file)
	}
	return files, nil
}

// edit changes the first file in dir that has a place for it. Place describes that to the user.
func (p *Project) edit(dir, place string, add func(source) error) error {
	files, err := p.sources(dir)
	if err != nil {
		return err
	}
	for _, file := range files {
		if strings.HasSuffix(file.path, "_test.go") || errors.Is(add(file), goedit.ErrNoPlace) {
			continue
		}
		content, err := file.Bytes()
		if err != nil {
			return fmt.Errorf("editing %s: %w", file.path, err)
		}
		return p.Update(file.path, content)
	}
	return fmt.Errorf("cannot register the new code: %s needs %s", dir, place)
}

// registerModule adds the module of a package under internal to the app.
func (p *Project) registerModule(pkg string) error {
	files, err := p.sources(appDir)
	if err != nil {
		return err
	}
	return p.edit(appDir, "a func Modules with a []kick.Module{...} literal", func(file source) error {
		name := pkg
		for file.Mentions(name) || slices.ContainsFunc(files, func(other source) bool { return slices.Contains(other.Declared(), name) }) {
			name += "module"
		}
		file.Import(name, p.Module+"/internal/"+pkg)
		return file.AddToList("Modules", "[]kick.Module", name+".Module")
	})
}

// A slot is a list in a kick.Module.
type slot struct{ field, pkg, elem string }

var (
	providers   = slot{"Providers", "kick/di", "di.Provider"}
	controllers = slot{"Controllers", "kick", "kick.Mount"}
	options     = slot{"Options", "kick/routing", "routing.Option"}
	global      = slot{"Global", "kick/routing", "routing.Option"}
)

func (p *Project) addToModule(dir string, s slot, element string) error {
	return p.edit(dir, "a var Module = kick.Module{...} whose "+s.field+" is a literal, or absent", func(file source) error {
		file.Import(path.Base(s.pkg), framework.Path+"/"+s.pkg)
		return file.AddToField("Module", "kick.Module", s.field, "[]"+s.elem, element)
	})
}

// claim refuses a path or tool names that the project has already, which would stop boot.
// It knows them only as generators write them.
func (p *Project) claim(mount string, tools ...string) error {
	var patterns []string
	if mount != "" {
		patterns = append(patterns, `kick\.Controller\("(`+regexp.QuoteMeta(mount)+`)"`)
	}
	for _, tool := range tools {
		patterns = append(patterns, `mcp\.Tool\{\s*Name:\s*"(`+regexp.QuoteMeta(tool)+`)"`)
	}
	taken := regexp.MustCompile(strings.Join(patterns, "|"))
	for _, name := range p.Glob("internal/*/[^._]*.go") {
		content, err := p.Read(name)
		if err != nil {
			return err
		}
		if match := taken.FindStringSubmatch(string(content)); match != nil && !strings.HasSuffix(name, "_test.go") {
			return fmt.Errorf("%s already has %s: choose another name", name, strings.Join(match[1:], ""))
		}
	}
	return nil
}
