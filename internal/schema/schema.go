// Package schema writes shapes as JSON Schema.
//
// Input schemas suit the strictest clients: everything is inlined, a node has one type, and
// an array has items. Output schemas admit all that the type can be written as, nulls included.
package schema

import (
	"encoding/json"
	"slices"
	"strings"
	"unicode"
	"unicode/utf8"

	"github.com/google/jsonschema-go/jsonschema"

	"github.com/kickgo/kickgo/internal/shape"
)

// Schema is a JSON Schema.
type Schema = jsonschema.Schema

// A Writer writes the schemas of one document.
type Writer struct {
	// Output describes what is written, not what is accepted.
	Output bool
	// Open accepts members that no field takes.
	Open bool
	// Nulls lets input Nullable fields say that they take null.
	Nulls bool
	// Samples lets output fields show their example tags, as input fields always do.
	Samples bool
	// Refer, if set, returns a new schema with a $ref, to stand for a named struct or for a
	// list or map that holds itself. [Writer.Define] writes what it refers to.
	Refer func(*shape.Shape) *Schema
	// Binary describes a file as a part of a multipart form, not as base64.
	Binary bool

	within    []*shape.Shape
	recursive bool
	nodes     int
}

// Object returns the schema of an object with no properties yet.
func (w *Writer) Object() *Schema {
	s := &Schema{Type: "object", Properties: map[string]*Schema{}}
	if !w.Output && !w.Open {
		s.AdditionalProperties = &Schema{Not: &Schema{}}
	}
	return s
}

// Add makes property the named property of object.
func Add(object *Schema, name string, property *Schema, required bool) {
	object.Properties[name] = property
	object.PropertyOrder = append(object.PropertyOrder, name)
	if required {
		object.Required = append(object.Required, name)
	}
}

// Field returns the schema of f, with its rules, default, description and example.
func (w *Writer) Field(f *shape.Field) *Schema {
	of := f.Shape
	if f.OmitsNil && of.Kind == shape.Pointer {
		of = of.Elem
	}
	s := w.Value(of, f.Rules)
	if f.Files != nil {
		limitFiles(s, f.Files)
	}
	Describe(s, f.RelationMessages()...)
	if doc := f.Tag.Get("doc"); doc != "" {
		more := strings.TrimPrefix(s.Description, anyValue)
		if s.Description = doc; more != "" {
			s.Description = strings.TrimSuffix(doc, ".") + ". " + strings.TrimSpace(more)
		}
	}
	if f.Default != nil {
		s.Default = f.Default
	}
	if f.Example != nil {
		s.Examples = []any{json.RawMessage(f.Example)}
	} else if text, ok := f.Tag.Lookup("example"); ok && w.Samples {
		s.Examples = []any{json.RawMessage(f.Shape.Literal(text))}
	}
	return s
}

// Describe adds messages to the description of s, each as a sentence.
func Describe(s *Schema, messages ...string) {
	for _, m := range messages {
		if m != "" {
			first, size := utf8.DecodeRuneInString(m)
			s.Description = strings.TrimSpace(s.Description + " " + string(unicode.ToUpper(first)) + strings.TrimSuffix(m[size:], ".") + ".")
		}
	}
}

// Value returns the schema of a value with the given rules, which may be nil.
func (w *Writer) Value(of *shape.Shape, r *shape.Rules) *Schema {
	value := of.Value()
	s := w.bare(value, r)
	if r != nil {
		direct := value.Kind != shape.Bytes && value.Kind != shape.Number && (value.Kind < shape.Text || value.Kind > shape.Quoted)
		Describe(s, r.State(s, value.Type, direct)...)
	}
	if w.Output && of != value || w.Nulls && of.Kind == shape.Nullable {
		return orNull(s)
	}
	return s
}

func orNull(s *Schema) *Schema {
	switch {
	case s.Enum != nil && s.Type != "":
		s.Enum = append(slices.Clip(s.Enum), nil)
	case s.Ref != "" || s.Const != nil || s.Enum != nil || s.OneOf != nil || s.AnyOf != nil || s.AllOf != nil || s.Types != nil:
		return &Schema{AnyOf: []*Schema{s, {Type: "null"}}}
	}
	if s.Type != "" {
		s.Type, s.Types = "", []string{s.Type, "null"}
	}
	return s
}
