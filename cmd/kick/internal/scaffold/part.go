package scaffold

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"github.com/kickgo/kickgo/cmd/kick/internal/names"
)

// A part is what the template of a controller, a service or the like is given.
type part struct {
	Name            names.Name
	Module, Package string
	// Type is what the part is called in Go, such as InvoiceController.
	Type string
}

// Key is what the key of a contributor is called.
func (p part) Key() string { return strings.TrimSuffix(p.Type, "Contributor") + "Key" }

// AddModule plans an empty module, and registers it.
func (p *Project) AddModule(name names.Name) error {
	dir := "internal/" + name.Package()
	if p.Exists(dir) {
		return fmt.Errorf("%s already exists", dir)
	}
	if err := p.render("parts/module.go", dir+"/module.go", part{Name: name, Package: name.Package()}); err != nil {
		return err
	}
	return p.registerModule(name.Package())
}

// AddAdapter plans an adapter, and registers it.
func (p *Project) AddAdapter(name names.Name) error {
	data := part{Name: name, Type: name.Pascal() + "Adapter"}
	if err := p.render("parts/adapter.go", appDir+"/"+name.Snake()+"_adapter.go", data); err != nil {
		return err
	}
	return p.edit(appDir, "a func Adapters with a []kick.Adapter{...} literal", func(file source) error {
		return file.AddToList("Adapters", "[]kick.Adapter", data.Type+"()")
	})
}

// AddPart plans a controller, service, middleware, contributor or tool in a module. With no
// module given it goes in the one that the user is in, or else in one of its own name.
func (p *Project) AddPart(kind string, name names.Name, module string) error {
	if len(name) > 1 && name[len(name)-1] == kind { // UserService is the service user
		name = name[:len(name)-1]
	}
	pkg, made, err := p.moduleFor(name, module)
	if err != nil {
		return err
	}
	dir, file := "internal/"+pkg, kind
	data := part{Name: name, Module: p.Module, Package: pkg, Type: names.Name{kind}.Pascal()}
	if pkg != name.Package() { // billing.Service needs no more of a name
		file, data.Type = name.Snake()+"_"+kind, name.Pascal()+data.Type
	}
	scope := options
	if made { // a module with no routes of its own is there for everyone else's
		scope = global
	}

	var to slot
	var element string
	var tested bool
	switch kind {
	case "controller":
		to, element, tested = controllers, fmt.Sprintf("kick.Controller(%q, New%s)", "/"+name.Kebab(), data.Type), true
		err = p.claim("/"+name.Kebab(), "echo_"+name.Snake())
	case "tool":
		to, element, tested = providers, "di.Provide(New"+data.Type+")", true
		err = p.claim("", name.Snake())
	case "service":
		to, element = providers, "di.Provide(New"+data.Type+")"
	case "middleware":
		to, element = scope, "routing.Use("+data.Type+")"
		err = p.needs("github.com/labstack/echo/v4")
	case "contributor":
		to, element = scope, data.Type
	}
	if err == nil {
		err = p.render("parts/"+kind+".go", dir+"/"+file+".go", data)
	}
	if err == nil && tested {
		err = p.render("parts/"+kind+"_test.go", dir+"/"+file+"_test.go", data)
	}
	if err != nil {
		return err
	}
	switch to {
	case global:
		p.Notes = append(p.Notes, "It runs for every route and tool. For one module's routes only, pass --in.")
	case options:
		p.Notes = append(p.Notes, "It runs for the routes of "+dir+".")
	}
	return p.addToModule(dir, to, element)
}

// moduleFor returns the package that a part goes in, and whether it had to be planned.
func (p *Project) moduleFor(name names.Name, chosen string) (pkg string, made bool, err error) {
	var modules []string
	for _, file := range p.Glob("internal/*/module.go") {
		modules = append(modules, strings.Split(file, "/")[1])
	}
	pkg = cmp.Or(chosen, p.current)
	if parsed, err := names.Parse(pkg); err == nil && !slices.Contains(modules, pkg) {
		pkg = parsed.Package()
	}
	switch {
	case slices.Contains(modules, pkg):
		return pkg, false, nil
	case chosen != "":
		return "", false, fmt.Errorf("there is no module %q: choose among %s, or make it with kick generate module", chosen, strings.Join(modules, ", "))
	case slices.Contains(modules, name.Package()):
		return name.Package(), false, nil
	}
	return name.Package(), true, p.AddModule(name)
}
