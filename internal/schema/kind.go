package schema

import (
	"reflect"

	"github.com/kickgo/kickgo/internal/jsonx"
	"github.com/kickgo/kickgo/internal/shape"
)

// anyValue keeps an unconstrained schema from being written as a bare true.
const anyValue = "Any JSON value."

type stater interface{ JSONSchema() *Schema }

// bare returns the schema of a type before its rules, and without null.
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
		if isUUID(of) {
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

// isUUID goes by the name, to know the standard library's type and those of other packages.
func isUUID(of *shape.Shape) bool { return of.Kind == shape.Text && of.Type.Name() == "UUID" }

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
	isText := of.Wire == jsonx.String && of.WritesText()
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
