package scaffold

import (
	"errors"
	"fmt"
	"path"
	"slices"
	"strconv"
	"strings"

	"github.com/kickgo/kickgo/cmd/kick/internal/names"
)

// A Resource is a kind of stored record. Its exported fields and methods are for templates.
type Resource struct {
	One, Many names.Name
	Fields    []field
	Module    string
}

// ParseResource reads a command line. Without a plural, name can be in either form.
func ParseResource(name, plural string, fields []string) (r Resource, err error) {
	if r.One, err = names.Parse(name); err != nil {
		return r, err
	}
	if plural == "" {
		r.One, r.Many = r.One.Inflect()
	} else if r.Many, err = names.Parse(plural); err != nil {
		return r, err
	}
	if strings.HasPrefix(r.Many.Snake(), "sqlite_") || r.Many.Snake() == "goose_db_version" {
		return r, fmt.Errorf("the table name %s belongs to the database itself: choose another", r.Many.Snake())
	}
	if len(fields) == 0 {
		fields = []string{"name:string"}
	}
	for _, text := range fields {
		f, err := parseField(text)
		switch {
		case err != nil:
			return r, err
		case f.Pascal() == "ID":
			return r, errors.New("every resource has an id already: leave that field out")
		case slices.ContainsFunc(r.Fields, func(other field) bool { return other.Pascal() == f.Pascal() }):
			return r, fmt.Errorf("the field %s is given twice", f.Snake())
		}
		r.Fields = append(r.Fields, f)
	}
	if slices.ContainsFunc(r.Fields, func(f field) bool { return f.Optional }) && slices.ContainsFunc(r.Fields, func(f field) bool { return f.Snake() == "clear" }) {
		return r, errors.New("the update tool needs the argument clear for optional fields: give that field another name")
	}
	return r, nil
}

// Type names the record's struct, clear of the other names in its package.
func (r Resource) Type() string {
	name := r.One.Pascal()
	if slices.Contains([]string{"Module", "Controller", "NewController", "Store", "NewStore", "ByID", "ErrNotFound", "List" + r.Many.Pascal()}, name) {
		return name + "Record"
	}
	return name
}

// Searched lists the columns that a search looks in.
func (r Resource) Searched() string {
	var columns []string
	for _, f := range r.Fields {
		if f.Searched {
			columns = append(columns, f.Snake())
		}
	}
	return strings.Join(columns, ",")
}

// HasTime reports whether a field needs package time.
func (r Resource) HasTime() bool {
	return slices.ContainsFunc(r.Fields, func(f field) bool { return f.Kind == "time" })
}

// HasOptional reports whether a field can be null.
func (r Resource) HasOptional() bool {
	return slices.ContainsFunc(r.Fields, func(f field) bool { return f.Optional })
}

// AddResource plans a module with stored CRUD, and the database if the project has none.
func (p *Project) AddResource(r Resource) error {
	r.Module = p.Module
	dir := "internal/" + r.Many.Package()
	if p.Exists(dir) {
		return fmt.Errorf("%s already exists", dir)
	}
	one := r.One.Snake()
	if err := p.claim("/"+r.Many.Kebab(), "create_"+one, "list_"+r.Many.Snake(), "get_"+one, "update_"+one, "delete_"+one); err != nil {
		return err
	}
	if !p.Exists(databaseDir + "/migrations") {
		if err := p.addDatabase(); err != nil {
			return err
		}
		p.Notes = append(p.Notes, "The project had no database, so it now has SQLite, in the file that DATABASE_PATH names (data/app.db).")
	}
	if len(p.Glob("internal/access/*.go")) == 0 {
		p.Notes = append(p.Notes, "There is no internal/access: unless you have added a guard, anyone who can reach the app can change "+r.Many.String()+".")
	}
	migration, err := p.nextMigration("create_" + r.Many.Snake())
	if err != nil {
		return err
	}
	if err := p.renderTree("resource", dir, r); err != nil {
		return err
	}
	if err := p.render("parts/migration.sql", migration, r); err != nil {
		return err
	}
	return p.registerModule(r.Many.Package())
}

func (p *Project) addDatabase() error {
	if p.Exists(databaseDir) {
		return fmt.Errorf("%s has no folder migrations, which a resource needs", databaseDir)
	}
	if err := p.renderTree("database", databaseDir, p); err != nil {
		return err
	}
	err := p.edit(configDir, "a struct type Settings", func(file source) error {
		return file.AddField("Settings", "DatabasePath",
			"// DatabasePath is the SQLite file. It is made if there is none.\nDatabasePath string `env:\"DATABASE_PATH\" default:\"data/app.db\"`")
	})
	if err != nil {
		return err
	}
	return errors.Join(p.registerModule("database"), p.needs("modernc.org/sqlite", "github.com/pressly/goose/v3"))
}

// nextMigration returns the path of a migration that comes after all the others.
func (p *Project) nextMigration(name string) (string, error) {
	var last int64
	for _, file := range p.Glob(databaseDir + "/migrations/*.sql") {
		number, rest, _ := strings.Cut(path.Base(file), "_")
		if rest == name+".sql" {
			return "", fmt.Errorf("%s already makes that table: choose another name, or delete the migration if it has never run", file)
		}
		version, _ := strconv.ParseInt(number, 10, 64) // goose passes over a file without one, too
		last = max(last, version)
	}
	return fmt.Sprintf("%s/migrations/%05d_%s.sql", databaseDir, last+1, name), nil
}
