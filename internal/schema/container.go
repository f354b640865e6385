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
		switch {
		case w.Output:
		case of.Key.Kind == shape.Int:
			s.PropertyNames = &Schema{Type: "string", Pattern: `^-?[0-9]+$`}
		case of.Key.Kind == shape.Uint:
			s.PropertyNames = &Schema{Type: "string", Pattern: `^[0-9]+$`}
		case r != nil && r.Keys != nil:
			s.PropertyNames = w.Value(of.Key, r.Keys)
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
