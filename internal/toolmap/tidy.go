package toolmap

import (
	"bytes"
	"slices"

	"github.com/kickgo/kickgo/internal/input"
	"github.com/kickgo/kickgo/internal/jsonx"
	"github.com/kickgo/kickgo/internal/shape"
)

// absent reports whether n is a way of leaving out a field of shape s, which may be nil.
func absent(s *shape.Shape, n jsonx.Node) bool {
	return n.Kind() == jsonx.Null || n.Kind() == jsonx.String && len(n.Raw()) == len(`""`) && s != nil && !s.TakesEmpty()
}

// tidy appends n to dst as a value of s, mending what models get wrong in ways that have
// only one reading. The rest is copied, for the route to refuse in its own words.
// Nulls holds the dotted paths below n that are to be null.
func tidy(dst []byte, s *shape.Shape, n jsonx.Node, nulls []string) []byte {
	return wraps(0).tidy(dst, s, n, nulls)
}

// Wraps counts the strings that a value has been taken out of. Each holds a copy of all
// that is inside it, and a recursive type would allow any number.
type wraps int

const mostWraps wraps = 4

func (w wraps) tidy(dst []byte, s *shape.Shape, n jsonx.Node, nulls []string) []byte {
	if s == nil {
		return append(dst, n.Raw()...)
	}
	switch s, kind := s.Value(), n.Kind(); {
	case kind == jsonx.String && !s.MayBeString() && w < mostWraps:
		if tree := unwrap(n, s.Kind == shape.Bool); tree != nil {
			defer tree.Release()
			return (w + 1).tidy(dst, s, tree.Root(), nulls)
		}
	case s.Kind == shape.Quoted && (kind == jsonx.Number || kind == jsonx.True || kind == jsonx.False):
		return jsonx.AppendQuote(dst, n.Raw())
	case s.Kind == shape.List && kind == jsonx.Array:
		dst = append(dst, '[')
		for _, item := range n.Children() {
			dst = w.tidy(comma(dst), s.Elem, item, nil)
		}
		return append(dst, ']')
	case s.Kind == shape.Map && kind == jsonx.Object:
		dst = append(dst, '{')
		for _, member := range n.Children() {
			if s.Elem.Kind == shape.Any || s.Elem.Kind == shape.Custom || !absent(s.Elem, member) {
				dst = w.tidy(append(append(comma(dst), member.RawName()...), ':'), s.Elem, member, nil)
			}
		}
		return append(dst, '}')
	case s.Kind == shape.Struct && kind == jsonx.Object:
		return w.tidyStruct(dst, s, n, nulls)
	}
	return append(dst, n.Raw()...)
}

// unwrap parses the JSON in a string that stands where no string can. It returns nil if
// there is none, or if that is null or a string again.
func unwrap(n jsonx.Node, anyCase bool) *jsonx.Tree {
	text := n.Text()
	if anyCase {
		text = bytes.ToLower(text)
	}
	tree, err := jsonx.Parse(text, input.MaxValues(int64(len(text))))
	if err != nil {
		return nil
	}
	if kind := tree.Root().Kind(); kind == jsonx.String || kind == jsonx.Null {
		tree.Release()
		return nil
	}
	return tree
}

func (w wraps) tidyStruct(dst []byte, s *shape.Shape, n jsonx.Node, nulls []string) []byte {
	dst = append(dst, '{')
	for _, member := range n.Children() {
		var of *shape.Shape
		var inner []string
		if f := s.Member(member.Name()); f != nil {
			if of = f.Shape; absent(of, member) || slices.Contains(nulls, f.Name) {
				continue
			}
			inner, nulls = below(nulls, f.Name)
		}
		dst = w.tidy(append(append(comma(dst), member.RawName()...), ':'), of, member, inner)
	}
	return append(appendNulls(dst, nulls), '}')
}
