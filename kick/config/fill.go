package config

import (
	"errors"
	"fmt"
	"maps"
	"math"
	"net/url"
	"reflect"
	"slices"
	"strconv"
	"strings"

	"github.com/kickgo/kickgo/internal/boot"
	"github.com/kickgo/kickgo/internal/jsonx"
	"github.com/kickgo/kickgo/internal/shape"
	"github.com/kickgo/kickgo/internal/suggest"
	"github.com/kickgo/kickgo/kick/problem"
)

// A filler puts variables into a struct. The parsing and the rules are those of routes.
type filler struct {
	env    environment
	names  []string // of every setting
	faults []error
}

// isGroup reports whether a field is a struct of further settings.
func isGroup(field *shape.Field) bool {
	return field.Tag.Get("env") == "" && field.Shape.Kind == shape.Struct
}

// declare lists the variables of s, and finds the tags that would not work as they read.
func (f *filler) declare(s *shape.Shape) error {
	var faults []error
	for _, field := range s.Fields {
		tag := field.Tag.Get("env")
		switch fault := func(text string) *boot.Fault { return boot.Faultf("field %s %s", field.GoName, text) }; {
		case itemOf(field).Type == reflect.TypeFor[url.URL]():
			faults = append(faults, fault("is a url.URL, which has no text form").Fixf(`use a string or a config.Secret, with validate:"url"`))
		case isGroup(field):
			faults = append(faults, f.declare(field.Shape))
		case tag == "":
			faults = append(faults, fault("has no env tag").Fixf(`name its variable with env:"NAME", or leave it out with env:"-"`))
		case tag != field.Name || field.Tag.Get("envDefault") != "":
			faults = append(faults, fault("has options of another library").Fixf(`write env:%q, with default:"…" or validate:"required"`, field.Name))
		default:
			f.names = append(f.names, field.Name)
		}
	}
	return errors.Join(faults...)
}

// fill fills and checks the struct v, and reports whether it is sound.
func (f *filler) fill(s *shape.Shape, v reflect.Value) bool {
	before := len(f.faults)
	states, found := make([]shape.State, len(s.Fields)), map[string]variable{}
	for i, field := range s.Fields {
		if !isGroup(field) {
			found[field.Name], states[i] = f.set(field, v)
		} else if states[i] = shape.Refused; f.fill(field.Shape, field.In(v)) {
			states[i] = shape.Sent
		}
	}
	var d shape.Decoder
	d.Finish(s, v, states)
	for _, broken := range faultsOf(&d) {
		from, known := found[broken.Field]
		if !known && broken.Field != "body" { // that is the struct itself
			from.name = broken.Field
		}
		fault := from.site.Faultf("%s", strings.TrimSpace(from.name+" "+broken.Message))
		if known && from.text == "" {
			fault.Fix = f.whereToSet(broken.Field)
		}
		f.faults = append(f.faults, fault)
	}
	return len(f.faults) == before
}

// set fills one field from its variable. An empty variable counts as unset.
func (f *filler) set(field *shape.Field, v reflect.Value) (variable, shape.State) {
	from, fault := f.env.find(field.Name, !slices.Contains(f.names, field.Name+"_FILE"))
	texts := split(field, from.text)
	switch {
	case fault != nil:
	case len(texts) == 0:
		if fault = f.miscased(field.Name); fault == nil {
			return from, shape.Absent
		}
	case itemOf(field).Kind == shape.Duration && slices.ContainsFunc(texts, lacksUnit):
		fault = from.site.Faultf("%s must be a duration with a unit, such as 90s or 1h30m", from.name)
	}
	if fault != nil {
		f.faults = append(f.faults, fault)
		return from, shape.Refused
	}
	var d shape.Decoder
	state := d.Texts(field, v, texts)
	for _, broken := range faultsOf(&d) {
		f.faults = append(f.faults, from.site.Faultf("%s%s", from.name, withoutValue(field, broken)))
	}
	return from, state
}

// itemOf returns the shape of a field's value or, in a list, of each item.
func itemOf(field *shape.Field) *shape.Shape {
	s := field.Shape.Value()
	if s.Kind == shape.List {
		return s.Elem.Value()
	}
	return s
}

// split returns a variable's one value or, for a list, its items: a JSON array, or a,b,c.
func split(field *shape.Field, text string) []string {
	switch s := field.Shape.Value(); {
	case text == "":
		return nil
	case s.Kind == shape.String || s.Type == reflect.TypeFor[Secret]():
		return []string{text}
	case s.Kind != shape.List:
		return []string{strings.TrimSpace(text)}
	}
	var items []string
	if tree, err := jsonx.Parse([]byte(text), math.MaxInt); err == nil {
		defer tree.Release()
		if tree.Root().Kind() == jsonx.Array {
			for _, item := range tree.Root().Children() {
				items = append(items, string(item.Text()))
			}
			return items
		}
	}
	for item := range strings.FieldsFuncSeq(text, func(r rune) bool { return r == ',' || r == '\n' }) {
		if item = strings.TrimSpace(item); item != "" {
			items = append(items, item)
		}
	}
	return items
}

// lacksUnit finds the 30 that would be nanoseconds.
func lacksUnit(text string) bool {
	n, err := strconv.ParseFloat(text, 64)
	return err == nil && n != 0
}

func faultsOf(d *shape.Decoder) []problem.FieldError {
	if p, ok := problem.From(d.Err()); ok {
		return p.Errors
	}
	return nil
}

// withoutValue words what follows a variable's name. It drops all that may quote the value:
// a type's own error, the JSON parser's, and the names inside an object.
func withoutValue(field *shape.Field, broken problem.FieldError) string {
	place, _, inside := strings.Cut(strings.TrimPrefix(broken.Field, field.Name), ".")
	message := broken.Message
	for _, quoting := range []string{"is not valid", "written as JSON"} {
		if at := strings.Index(message, quoting+": "); at >= 0 {
			message = message[:at+len(quoting)]
		}
	}
	if inside {
		return place + " has a member that " + message
	} else if message == "is not valid" {
		return fmt.Sprintf("%s is not a valid %s", place, itemOf(field).Type)
	}
	return place + " " + message
}

// strays lists the variables in a file that no setting takes.
func (f *filler) strays(l layer) []string {
	return slices.DeleteFunc(slices.Sorted(maps.Keys(l.lines)), func(name string) bool {
		return slices.Contains(f.names, name) || slices.Contains(f.names, strings.TrimSuffix(name, "_FILE"))
	})
}

// miscased finds name in another case in a file, where it would be skipped in silence.
func (f *filler) miscased(name string) *boot.Fault {
	for _, l := range f.env {
		for _, stray := range f.strays(l) {
			if strings.EqualFold(stray, name) {
				return l.site(stray).Faultf("%s is not %s: names have a case", stray, name).Fixf("write %s", name)
			}
		}
	}
	return nil
}

func (f *filler) whereToSet(name string) string {
	for _, l := range f.env {
		if stray, ok := suggest.Nearest(name, f.strays(l)); ok {
			return fmt.Sprintf("%s sets %s: is that misspelt?", l.site(stray), stray)
		}
	}
	return "set it in the environment or a .env file, or give a path in " + name + "_FILE"
}
