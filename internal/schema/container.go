package schema

import (
	"slices"

	"github.com/kickgo/kickgo/internal/shape"
)

// recursiveNodes bounds the schema of types that refer to each other, whose inlined form
// grows with the number of paths between them.
const recursiveNodes = 1000

func (w *Writer) container(of *shape.Shape, r *shape.Rules) *Schema {
	repeats := of.Type.Name() != "" && slices.Contains(w.within, of)
	if w.Refer != nil && (repeats || of.Kind == shape.Struct && of.Type.Name() != "") {
		return w.Refer(of)
	}
	w.recursive = w.recursive || repeats
	if repeats || w.recursive && w.nodes > recursiveNodes && len(w.within) > 1 {
		s := &Schema{Type: "object"}
		if of.Kind == shape.List {
			s = &Schema{Type: "array", Items: &Schema{Description: anyValue}}
		}
		if repeats {
			s.Description = "Has the same form as the enclosing " + of.Type.Name() + ", to any depth."
		}
		return s
	}
	return w.contents(of, r)
}

// Define returns the schema of a shape that was given to Refer.
func (w *Writer) Define(of *shape.Shape) *Schema { return w.contents(of, nil) }

func (w *Writer) contents(of *shape.Shape, r *shape.Rules) *Schema {
	w.within = append(w.within, of)
	defer func() { w.within = w.within[:len(w.within)-1] }()

	switch of.Kind {
	case shape.List:
		s := &Schema{Type: "array", Items: w.Value(of.Elem, r.Inner())}
		if n, fixed := of.FixedLen(); fixed {
			s.MinItems, s.MaxItems = &n, &n
		}
		return s
	case shape.Map:
		s := &Schema{Type: "object", AdditionalProperties: w.Value(of.Elem, r.Inner())}
		if !w.Output {
			s.PropertyNames = w.names(of.Key, r)
		}
		return s
	default:
		s := w.Object()
		for _, f := range of.Fields {
			Add(s, f.Name, w.Field(f), f.Required)
		}
		return s
	}
}

// names returns the schema of the member names of a map with rules r, or nil if any will do.
func (w *Writer) names(key *shape.Shape, r *shape.Rules) *Schema {
	ruled := r != nil && r.Keys != nil
	pattern, integer := map[shape.Kind]string{shape.Int: `^-?[0-9]+$`, shape.Uint: `^[0-9]+$`}[key.Kind]
	switch {
	case integer:
		s := &Schema{Type: "string", Pattern: pattern}
		if ruled { // keywords on numbers do not apply to a name
			for _, rule := range r.Keys.Rules {
				Describe(s, rule.Message)
			}
		}
		return s
	case ruled:
		return w.Value(key, r.Keys)
	case isUUID(key):
		return w.Value(key, nil)
	}
	return nil
}
