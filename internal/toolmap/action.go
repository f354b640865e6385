// Package toolmap maps a route to a tool: its input to one flat object of arguments, and
// a call to a request that goes through the route's whole chain.
package toolmap

import (
	"errors"
	"math"
	"slices"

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

// Options say how to map a route.
type Options struct {
	// InputSchema, if set, replaces the derived schema of all but the path parameters.
	InputSchema []byte
	// Forwarded are the canonical names of the headers that a call carries.
	Forwarded []string
}

// ErrUnfit marks the faults of routes that work over HTTP but cannot as tools.
var ErrUnfit = errors.New("cannot be a tool")

// New maps a compiled route.
func New(r *pipeline.Route, opts Options) (*Action, error) {
	if r.Reply == pipeline.ReplyStream {
		return nil, boot.Faultf("%w: its stream need never end", ErrUnfit).Fixf("return a routing.File, or a finished value")
	}
	a := &Action{Route: r, byName: map[string]*Argument{}, leftover: r.Plan == nil, encoding: input.JSON}
	if r.Plan != nil {
		a.encoding = r.Plan.Encoding
	}
	a.segments = segmentsOf(r.Path)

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
