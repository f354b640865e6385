package mcp

import (
	"encoding/json"
	"fmt"
	"reflect"
	"slices"

	"github.com/kickgo/kickgo/internal/pipeline"
	"github.com/kickgo/kickgo/internal/schema"
	"github.com/kickgo/kickgo/internal/shape"
)

// A form is the type of an answer, and the schema that clients draw it from.
type form struct {
	shape  *shape.Shape
	schema json.RawMessage
}

// formOf plans the type of an answer the first time that it is asked for.
func formOf(x *pipeline.Exchange, t reflect.Type) (*form, error) {
	s, err := serverOf(x)
	if err != nil {
		return nil, err
	}
	if known, ok := s.forms.Load(t); ok {
		return known.(*form), nil
	}
	f := &form{}
	if f.shape, err = shape.Input(t, x.Route.Engine.Rules); err != nil {
		return nil, fmt.Errorf("mcp: the answer %s: %w", t, err)
	}
	if f.shape.Kind != shape.Struct {
		return nil, fmt.Errorf("mcp: the answer to a question is a struct, not %s", t)
	}
	w := &schema.Writer{Open: true}
	root := w.Object()
	for _, field := range f.shape.Fields {
		property, ok := formField(w.Field(field))
		if !ok {
			return nil, fmt.Errorf("mcp: the answer %s: clients cannot show field %s; use a string, a number, a boolean, or a []string with dive,oneof", t, field.GoName)
		}
		schema.Add(root, field.Name, property, field.Required)
	}
	if f.schema, err = json.Marshal(root); err != nil {
		return nil, err
	}
	s.forms.Store(t, f)
	return f, nil
}

// formField keeps the keywords that the protocol allows in a form. The field's other rules
// are still checked, and a broken one has the question put again.
func formField(s *schema.Schema) (*schema.Schema, bool) {
	kept := &schema.Schema{Type: s.Type, Title: s.Title, Description: s.Description, Default: s.Default}
	switch {
	case s.Type == "string" && (s.Enum != nil || s.OneOf != nil):
		kept.Enum, kept.OneOf = s.Enum, s.OneOf
	case s.Type == "string":
		if kept.MinLength, kept.MaxLength = s.MinLength, s.MaxLength; slices.Contains([]string{"email", "uri", "date", "date-time"}, s.Format) {
			kept.Format = s.Format
		}
	case s.Type == "integer" || s.Type == "number":
		kept.Minimum, kept.Maximum = s.Minimum, s.Maximum
	case s.Type == "array" && s.Items != nil && s.Items.Type == "string" && s.Items.Enum != nil:
		kept.Items, kept.MinItems, kept.MaxItems = &schema.Schema{Type: "string", Enum: s.Items.Enum}, s.MinItems, s.MaxItems
	default:
		return kept, s.Type == "boolean"
	}
	return kept, true
}
