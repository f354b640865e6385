package toolmap

import (
	"net/http"
	"regexp"
	"slices"
	"strings"

	"github.com/kickgo/kickgo/internal/boot"
	"github.com/kickgo/kickgo/internal/shape"
)

// An Argument is one member of a call's arguments.
type Argument struct {
	Name     string
	Wire     string // its name in the request
	Source   shape.Source
	Field    *shape.Field // nil for a path parameter that no field takes
	Required bool

	param int // position among the path parameters
}

func (a *Action) addField(f *shape.Field, forwarded []string) error {
	name, named := f.Tag.Lookup("tool")
	switch header := carrier(f); {
	case name == "-" && f.Required:
		return boot.Faultf(`field %s is required, so tool:"-" would make every call fail`, f.GoName)
	case name == "-":
		return nil
	case named && (f.Source == shape.Cookie || slices.Contains(forwarded, header)):
		return boot.Faultf("field %s comes from the caller's %s header, so a model must not set it", f.GoName, header).Fixf("drop its tool tag")
	case header != "" && !named && f.Required && !slices.Contains(forwarded, header):
		return boot.Faultf("%w: it requires the header %s, which a call never carries", ErrUnfit, header).
			Fixf(`add it to ForwardHeaders, or make field %s an argument with a tag such as tool:"name"`, f.GoName)
	case header != "" && !named:
		return nil
	}
	arg := &Argument{Name: f.Name, Wire: f.Name, Source: f.Source, Field: f, Required: f.Required && f.Shape.Kind != shape.Nullable}
	err := a.add(arg)
	if inner := inside(f.Shape, isMirrored, map[*shape.Shape]bool{}); inner != nil {
		return boot.Faultf("field %s, inside field %s, has an mcpheader tag, which only a whole argument can have", inner.GoName, f.GoName)
	}
	if inner := inside(f.Shape, isHidden, map[*shape.Shape]bool{}); inner != nil {
		return boot.Faultf(`field %s, inside field %s, has the tag tool:"-", which can only hide a whole argument`, inner.GoName, f.GoName).
			Fixf("give the nested value a type without that field")
	}
	if f.Source == shape.Member {
		a.clearable = append(a.clearable, clearable(arg.Name, f.Shape, nil)...)
	}
	return err
}

func isHidden(f *shape.Field) bool   { return f.Tag.Get("tool") == "-" }
func isMirrored(f *shape.Field) bool { return f.Tag.Get("mcpheader") != "" }

// inside finds a field below s that passes test.
func inside(s *shape.Shape, test func(*shape.Field) bool, seen map[*shape.Shape]bool) *shape.Field {
	if s == nil || seen[s] {
		return nil
	}
	seen[s] = true
	for _, f := range s.Fields {
		if test(f) {
			return f
		}
		if found := inside(f.Shape, test, seen); found != nil {
			return found
		}
	}
	return inside(s.Elem, test, seen)
}

// carrier returns the header that fills f, or "".
func carrier(f *shape.Field) string {
	switch f.Source {
	case shape.Header:
		return http.CanonicalHeaderKey(f.Name)
	case shape.Cookie:
		return "Cookie"
	default:
		return ""
	}
}

// unsafeName matches what model APIs refuse in a property's name.
var unsafeName = regexp.MustCompile(`[^A-Za-z0-9_.-]+`)

func (a *Action) add(arg *Argument) error {
	const longest = 64
	if arg.Field != nil && arg.Field.Tag.Get("tool") != "" {
		arg.Name = arg.Field.Tag.Get("tool")
	}
	if arg.Name == "*" {
		arg.Name = "path"
	} else if unsafeName.MatchString(arg.Name) {
		arg.Name = strings.Trim(unsafeName.ReplaceAllString(arg.Name, "_"), "_")
	}
	if arg.Name == "" || arg.Name == "-" || len(arg.Name) > longest {
		return boot.Faultf("%s has no name that models accept", arg.label()).Fixf(`give it one with a tag such as tool:"name"`)
	}
	if first := a.byName[arg.Name]; first != nil {
		return clash(first, arg.label())
	}
	a.byName[arg.Name], a.Arguments, a.renamed = arg, append(a.Arguments, arg), a.renamed || arg.Name != arg.Wire || arg.Source == shape.Body
	return nil
}

func (arg *Argument) label() string {
	if arg.Field == nil {
		return "the path parameter " + arg.Wire
	}
	return "field " + arg.Field.GoName
}

func clash(first *Argument, second string) error {
	return boot.Faultf("%s and %s are both the argument %q", first.label(), second, first.Name).
		Fixf(`rename a field's argument with a tag such as tool:"other_name"`)
}
