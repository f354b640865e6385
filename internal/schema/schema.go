// Package schema writes shapes as JSON Schema.
//
// Input schemas suit the strictest clients: everything is inlined, a node has one type, and
// an array has items. Output schemas admit all that the type can be written as, nulls included.
package schema

import (
	"encoding"
	"encoding/json"
	"reflect"
	"slices"
	"strings"
	"unicode"
	"unicode/utf8"

	"github.com/google/jsonschema-go/jsonschema"

	"github.com/kickgo/kickgo/internal/jsonx"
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

// anyValue keeps an unconstrained schema from being written as a bare true.
const anyValue = "Any JSON value."

type stater interface{ JSONSchema() *Schema }

func (w *Writer) bare(of *shape.Shape, r *shape.Rules) *Schema {
	w.nodes++
	if own, ok := reflect.New(of.Type).Interface().(stater); ok && of.Kind != shape.Quoted && !promoted(of) {
		if s := own.JSONSchema(); s != nil {
			return s.CloneSchemas()
		}
	}
	switch of.Kind {
	case shape.Bool:
		return &Schema{Type: "boolean"}
	case shape.Int, shape.Uint:
		return w.integer(of)
	case shape.Duration:
		return &Schema{Type: "integer", Description: "A duration in nanoseconds."}
	case shape.Float, shape.Number:
		return &Schema{Type: "number"}
	case shape.String:
		return &Schema{Type: "string"}
	case shape.Text:
		if of.Type.Name() == "UUID" {
			return &Schema{Type: "string", Format: "uuid"}
		}
		return &Schema{Type: "string"}
	case shape.Bytes:
		return &Schema{Type: "string", ContentEncoding: "base64"}
	case shape.Upload:
		return w.file()
	case shape.Time:
		return &Schema{Type: "string", Format: "date-time"}
	case shape.Quoted:
		return &Schema{Type: "string", Description: "A JSON " + w.bare(of.Elem, nil).Type + " inside a string."}
	case shape.Custom:
		return w.custom(of)
	case shape.List, shape.Map, shape.Struct:
		return w.container(of, r)
	default:
		return &Schema{Description: anyValue}
	}
}

// promoted reports that a struct has its JSONSchema method from a struct that it embeds,
// whose schema does not describe the outer one.
func promoted(of *shape.Shape) bool {
	if of.Kind == shape.Struct {
		for f := range of.Type.Fields() {
			if stater := reflect.TypeFor[stater](); f.Anonymous && (f.Type.Implements(stater) || reflect.PointerTo(f.Type).Implements(stater)) {
				return true
			}
		}
	}
	return false
}

func (w *Writer) integer(of *shape.Shape) *Schema {
	s := &Schema{Type: "integer"}
	least, most := of.Range()
	narrow := of.Type.Bits() < 64
	if !w.Output && (narrow || least == 0) {
		s.Minimum = new(float64(least))
	}
	if !w.Output && narrow {
		s.Maximum = new(float64(most))
	}
	return s
}

// custom describes a type that writes its own JSON and states no schema. Its zero value
// shows a form that it takes, but only a type that is also text is known to keep to it.
func (w *Writer) custom(of *shape.Shape) *Schema {
	isText := of.Wire == jsonx.String && of.Type.Implements(reflect.TypeFor[encoding.TextMarshaler]())
	if w.Output && !isText {
		return &Schema{Description: anyValue}
	}
	switch of.Wire {
	case jsonx.String:
		return &Schema{Type: "string"}
	case jsonx.Number:
		return &Schema{Type: "number"}
	case jsonx.True, jsonx.False:
		return &Schema{Type: "boolean"}
	case jsonx.Object:
		return &Schema{Type: "object"}
	case jsonx.Array:
		return &Schema{Type: "array", Items: &Schema{Description: anyValue}}
	default:
		return &Schema{Description: anyValue}
	}
}
