// Package toolmap maps a route to a tool: its input to one flat object of arguments, and
// a call to a request that goes through the route's whole chain.
package toolmap

import (
	"errors"
	"math"
	"net/http"
	"regexp"
	"slices"
	"strings"

	"github.com/google/jsonschema-go/jsonschema"

	"github.com/kickgo/kickgo/internal/boot"
	"github.com/kickgo/kickgo/internal/input"
	"github.com/kickgo/kickgo/internal/pipeline"
	"github.com/kickgo/kickgo/internal/shape"
)

// An Action is a route that can be called with arguments.
type Action struct {
	Route       *pipeline.Route
	InputSchema []byte
	Arguments   []*Argument

	byName    map[string]*Argument
	renamed   bool                 // some argument's name is not the route's own for it
	clearable []string             // the values of the argument "clear"
	whole     *shape.Shape         // the struct whose members are the body, if there is one
	leftover  bool                 // unknown arguments go on to the route
	given     *jsonschema.Resolved // the user's schema
	encoding  input.Encoding
	segments  []segment
}

// An Argument is one member of a call's arguments.
type Argument struct {
	Name     string
	Wire     string // its name in the request
	Source   shape.Source
	Field    *shape.Field // nil for a path parameter that no field takes
	Required bool

	param int // position among the path parameters
}

// A segment is plain text in a pattern, or the place of a parameter.
type segment struct {
	text  string
	param int // -1 for text
}

// Options say how to map a route.
type Options struct {
	// InputSchema, if set, replaces the derived schema of all but the path parameters.
	InputSchema []byte
	// Forwarded are the canonical names of the headers that a call carries.
	Forwarded []string
}

// ErrUnfit marks the faults of routes that work over HTTP but cannot as tools.
var ErrUnfit = errors.New("cannot be a tool")

// clearName is the argument that sets Nullable fields to null.
const clearName = "clear"

// New maps a compiled route.
func New(r *pipeline.Route, opts Options) (*Action, error) {
	if r.Reply == pipeline.ReplyStream {
		return nil, boot.Faultf("%w: its stream need never end", ErrUnfit).Fixf("return a routing.File, or a finished value")
	}
	a := &Action{Route: r, byName: map[string]*Argument{}, leftover: r.Plan == nil, encoding: input.JSON}
	if r.Plan != nil {
		a.encoding = r.Plan.Encoding
	}
	params := 0
	for text := range strings.SplitSeq(strings.TrimPrefix(r.Path, "/"), "/") {
		if text == "*" || strings.HasPrefix(text, ":") {
			a.segments, params = append(a.segments, segment{param: params}), params+1
		} else {
			a.segments = append(a.segments, segment{strings.ReplaceAll(text, `\:`, ":"), -1})
		}
	}

	var faults []error
	fields := a.fields(opts.InputSchema != nil)
	for i, param := range r.Params {
		arg := &Argument{Name: param, Wire: param, Source: shape.Path, Required: param != "*", param: i}
		if at := slices.IndexFunc(fields, func(f *shape.Field) bool { return f.Source == shape.Path && f.Name == param }); at >= 0 {
			arg.Field = fields[at]
		}
		faults = append(faults, a.add(arg))
	}
	for _, f := range fields {
		if f.Source != shape.Path {
			faults = append(faults, a.addField(f, opts.Forwarded))
		}
	}
	if taken := a.byName[clearName]; taken != nil && len(a.clearable) > 0 {
		faults = append(faults, clash(taken, "the list of Nullable fields to clear"))
	}
	if err := errors.Join(faults...); err != nil {
		return nil, err
	}
	if opts.InputSchema != nil {
		return a, a.adopt(opts.InputSchema)
	}
	return a, a.derive()
}

// fields lists the input's fields, with a body that is a struct opened up into its members.
func (a *Action) fields(hasSchema bool) []*shape.Field {
	plan := a.Route.Plan
	if plan == nil {
		return nil
	}
	a.whole = plan.Shape
	if plan.Whole == nil {
		return plan.Shape.Fields
	}
	others := slices.Delete(slices.Clone(plan.Shape.Fields), plan.Whole.Pos, plan.Whole.Pos+1)
	switch body := plan.Whole.Shape.Value(); {
	case plan.Whole.Tag.Get("tool") == "-":
	case body.Kind == shape.Struct:
		a.whole = body
		return append(others, body.Fields...)
	case hasSchema && (body.Kind == shape.Map || body.Kind == shape.Any || body.Kind == shape.Custom):
		a.whole, a.leftover = nil, true // only the schema knows its members
		return others
	}
	a.whole = nil
	return plan.Shape.Fields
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

// clearable lists the Nullable fields at and below name, as dotted paths.
func clearable(name string, s *shape.Shape, within []*shape.Shape) (paths []string) {
	const deepest = 3
	if s.Kind == shape.Nullable {
		paths = append(paths, name)
	}
	if s = s.Value(); len(within) < deepest && !slices.Contains(within, s) {
		for _, f := range s.Fields {
			paths = append(paths, clearable(name+"."+f.Name, f.Shape, append(within, s))...)
		}
	}
	return paths
}

// Names lists the arguments.
func (a *Action) Names() []string {
	var names []string
	for _, arg := range a.Arguments {
		names = append(names, arg.Name)
	}
	if len(a.clearable) > 0 {
		names = append(names, clearName)
	}
	return names
}

// ArgumentLimit returns how many bytes of arguments the route's largest body can take.
func (a *Action) ArgumentLimit() int64 {
	limit := min(a.Route.BodyLimit, math.MaxInt32)
	files := a.encoding == input.Form && a.Route.Plan.HasFiles
	if files {
		limit = a.fileBytes(limit)
	}
	if files || a.encoding == input.Raw {
		return limit + limit/3 // as base64
	}
	return limit
}

// TakesAny reports whether arguments that are not among Names reach the route too.
func (a *Action) TakesAny() bool { return a.leftover }
