package openapi

import (
	stdencoding "encoding"
	"reflect"
	"slices"
	"strings"

	"github.com/kickgo/kickgo/internal/input"
	"github.com/kickgo/kickgo/internal/schema"
	"github.com/kickgo/kickgo/internal/shape"
)

const (
	bytesType     = "application/octet-stream"
	multipartType = "multipart/form-data"
)

type (
	parameter struct {
		Name        string           `json:"name"`
		In          string           `json:"in"`
		Description string           `json:"description,omitempty"`
		Required    bool             `json:"required,omitempty"`
		Schema      *schema.Schema   `json:"schema,omitempty"`
		Content     map[string]media `json:"content,omitempty"`
	}
	requestBody struct {
		Required bool             `json:"required,omitempty"`
		Content  map[string]media `json:"content"`
	}
	encoding struct {
		ContentType string `json:"contentType"`
	}
)

func binary() *schema.Schema { return &schema.Schema{Type: "string", Format: "binary"} }

func (e *endpoint) fields(sources ...shape.Source) []*shape.Field {
	if e.plan == nil {
		return nil
	}
	return fieldsOf(e.plan, sources...)
}

func fieldsOf(plan *input.Plan, sources ...shape.Source) []*shape.Field {
	return slices.DeleteFunc(slices.Clone(plan.Shape.Fields), func(f *shape.Field) bool { return !slices.Contains(sources, f.Source) })
}

// parameters lists those of the path under the given names, whether or not a field takes
// them, and then the others.
func (e *endpoint) parameters(types *components, names []string) []parameter {
	var all []parameter
	for i, own := range inner(e.Route).Params {
		p := parameter{In: "path", Required: true, Schema: &schema.Schema{Type: "string"}}
		for _, f := range e.fields(shape.Path) {
			if f.Name == own {
				p = e.parameter(types, f)
			}
		}
		if p.Name = names[i]; own == "*" && p.Description == "" {
			p.Description = "The rest of the path, which may hold slashes."
		}
		all = append(all, p)
	}
	for _, f := range e.fields(shape.Query, shape.Header, shape.Cookie) {
		all = append(all, e.parameter(types, f))
	}
	return all
}

func (e *endpoint) parameter(types *components, f *shape.Field) parameter {
	s, isJSON := text(types.writer(inputForm(e.plan)), f)
	if s.Items != nil && f.Source != shape.Query && !isJSON {
		// OpenAPI would join the items with commas, where Kick takes each value as one item.
		s.Items.Description, s = s.Description, s.Items
		if f.Source == shape.Header {
			schema.Describe(s, "repeat the header for each item")
		}
	}
	p := parameter{Name: f.Name, In: f.Source.String(), Description: s.Description, Required: f.Required, Schema: s}
	if s.Description = ""; reflect.ValueOf(*s).IsZero() {
		s.Type = "string"
	}
	if isJSON {
		p.Schema, p.Content = nil, map[string]media{input.JSONType: {Schema: s}}
	}
	return p
}

// text returns the schema of a field that arrives as text, and whether that text is JSON.
func text(w *schema.Writer, f *shape.Field) (s *schema.Schema, isJSON bool) {
	w.Nulls = false // text has no null
	s, of := w.Field(f), f.Shape.Value()
	if of.Kind == shape.List && s.Items != nil && asJSON(of.Elem.Value()) {
		s.Items = &schema.Schema{Type: "string", ContentMediaType: input.JSONType, ContentSchema: s.Items}
		s.Default, s.Examples = nil, nil
	}
	return s, of.Kind != shape.List && asJSON(of)
}

func asJSON(of *shape.Shape) bool {
	if of.Kind == shape.Custom {
		return !of.MayBeString() && !reflect.PointerTo(of.Type).Implements(reflect.TypeFor[stdencoding.TextUnmarshaler]())
	}
	return of.Kind == shape.List || of.Kind == shape.Map || of.Kind == shape.Struct
}

func (e *endpoint) body(types *components) *requestBody {
	fields := e.fields(shape.Member, shape.Form, shape.Body)
	if len(fields) == 0 {
		return nil
	}
	body := &requestBody{Required: slices.ContainsFunc(fields, func(f *shape.Field) bool { return f.Required })}
	switch e.plan.Encoding {
	case input.Raw:
		s := binary()
		s.Description = e.plan.Whole.Tag.Get("doc")
		body.Content = map[string]media{bytesType: {Schema: s}}
	case input.JSON:
		body.Content = map[string]media{input.JSONType: {Schema: jsonBody(types.writer(inputForm(e.plan)), e.plan), Examples: e.requests}}
	default:
		body.Content = formBody(types.writer(inputForm(e.plan)), e.plan)
	}
	return body
}

func jsonBody(w *schema.Writer, plan *input.Plan) *schema.Schema {
	if plan.Whole != nil {
		return w.Field(plan.Whole)
	}
	members := &shape.Shape{Type: plan.Shape.Type, Kind: shape.Struct, Fields: fieldsOf(plan, shape.Member)}
	if w.Refer != nil && members.Type.Name() != "" {
		return w.Refer(members)
	}
	return w.Define(members)
}

func formBody(w *schema.Writer, plan *input.Plan) map[string]media {
	form := media{Schema: (&schema.Writer{Open: true}).Object(), Encoding: map[string]encoding{}} // browsers add fields of their own
	for _, f := range fieldsOf(plan, shape.Form) {
		s, isJSON := text(w, f)
		if schema.Add(form.Schema, f.Name, s, f.Required); isJSON {
			form.Encoding[f.Name] = encoding{input.JSONType}
		} else if f.Files != nil && f.Files.Types != nil {
			form.Encoding[f.Name] = encoding{strings.Join(f.Files.Types, ", ")}
		}
	}
	if plan.HasFiles {
		return map[string]media{multipartType: form}
	}
	return map[string]media{input.FormType: form, multipartType: form}
}
