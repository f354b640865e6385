package mcp_test

import (
	"encoding/json"
	"fmt"
	"math/rand/v2"
	"net/netip"
	"reflect"
	"slices"
	"time"
)

// A toolKind is a generated type with its tags, and a source of values for it.
type toolKind struct {
	typ   reflect.Type
	tags  string
	value func() any // as decoded JSON; now and then it breaks a rule
}

// A toolGenerator makes the same types and values for the same seed.
//
// Its values leave out the documented differences between a schema and a call: null and ""
// as absent, JSON inside a string, a broken format, and in a URL, a header or a form an
// empty list, or a number or a boolean for text.
type toolGenerator struct{ *rand.Rand }

func toolPick[T any](g toolGenerator, from ...T) T { return from[g.IntN(len(from))] }

func toolLeaf[T any](g toolGenerator, values []any, tags ...string) toolKind {
	return toolKind{reflect.TypeFor[T](), toolPick(g, append(tags, "", `validate:"required"`)...), func() any { return toolPick(g, values...) }}
}

func toolNumbers(texts ...json.Number) (values []any) {
	for _, text := range texts {
		values = append(values, text)
	}
	return values
}

func (g toolGenerator) leaf(inBody bool) toolKind {
	texts := []any{"a", "ab", "007", "true", "[1]", "a b+c", "a/b?c=d&e#f", "50%", "é😀", `"\`, "a,b"}
	leaves := []toolKind{
		toolLeaf[bool](g, []any{true, false}, `default:"true"`, `validate:"eq=true"`),
		toolLeaf[string](g, texts, `validate:"max=4"`, `validate:"min=2"`, `validate:"omitempty,alphanum"`, `default:"ab" validate:"oneof=a ab 007"`),
		toolLeaf[string](g, texts),
		toolLeaf[int8](g, toolNumbers("0", "1", "2.0", "5", "-3", "127", "128", "1e1"), `validate:"min=1"`, `default:"2" validate:"max=5"`),
		toolLeaf[int64](g, toolNumbers("0", "7", "-1", "1234567", "9007199254740993", "1.5"), `validate:"omitempty,gt=0"`),
		toolLeaf[uint16](g, toolNumbers("0", "2", "5", "65535", "-1"), `validate:"oneof=0 2 5"`),
		toolLeaf[float64](g, toolNumbers("0", "0.5", "-1e-7", "2", "1e21"), `validate:"gte=0,lte=2"`),
		toolLeaf[time.Duration](g, toolNumbers("0", "1000", "90000000000"), `validate:"max=1s"`),
		toolLeaf[time.Time](g, []any{"2027-01-02T03:04:05Z", "2027-01-02T03:04:05.5+05:30"}),
		toolLeaf[netip.Addr](g, []any{"192.0.2.1", "2001:db8::1"}),
		toolLeaf[toolCents](g, []any{"12.50", "0.07"}),
		toolLeaf[[]byte](g, []any{"aGk=", "+/8="}),
	}
	if inBody {
		leaves = append(leaves, toolLeaf[any](g, []any{"5", true, json.Number("9007199254740993"), []any{nil}, map[string]any{"a": nil}}))
	}
	return toolPick(g, leaves...)
}

// kind returns a type that nests at most depth deep.
func (g toolGenerator) kind(depth int, inBody bool) toolKind {
	if depth == 0 || g.IntN(2) == 0 {
		return g.leaf(inBody)
	}
	choice := g.IntN(4)
	if choice == 3 {
		return g.object(g.IntN(3), depth-1, func(int) string { return "json" })
	}
	elem := g.kind(depth-1, inBody || choice == 2)
	switch choice {
	case 0:
		return toolKind{reflect.PointerTo(elem.typ), elem.tags, elem.value}
	case 1:
		return toolKind{reflect.SliceOf(elem.typ), toolPick(g, "", `validate:"max=2"`, `validate:"min=2"`), func() any {
			items := []any{}
			for n := g.IntN(4); len(items) < n || len(items) == 0 && !inBody; {
				items = append(items, elem.value())
			}
			return items
		}}
	}
	return toolKind{reflect.MapOf(reflect.TypeFor[string](), elem.typ), toolPick(g, "", `validate:"max=1"`), func() any {
		entries := map[string]any{}
		for range g.IntN(3) {
			entries[toolPick(g, "k", "a.b", "é")] = elem.value()
		}
		return entries
	}}
}

// object returns a struct whose fields are f0, f1 and so on, each from its source.
func (g toolGenerator) object(fields, depth int, source func(int) string) toolKind {
	var declared []reflect.StructField
	var kinds []toolKind
	for i := range fields {
		kind, name := g.kind(depth, source(i) == "json"), fmt.Sprint("f", i)
		if source(i) == "path" {
			kind = g.leaf(false)
			kind.tags = toolPick(g, "", `validate:"required"`)
		}
		tag := fmt.Sprintf(`%s:%q %s`, source(i), name, kind.tags)
		if source(i) == "header" {
			tag += fmt.Sprintf(` tool:%q`, name)
		}
		declared, kinds = append(declared, reflect.StructField{Name: fmt.Sprint("F", i), Type: kind.typ, Tag: reflect.StructTag(tag)}), append(kinds, kind)
	}
	return toolKind{reflect.StructOf(declared), "", func() any {
		members := map[string]any{}
		for i, kind := range kinds {
			switch name, roll := fmt.Sprint("f", i), g.IntN(24); {
			case roll < 4 && source(i) != "path":
			case roll == 4 && source(i) == "json":
				members[name] = toolPick[any](g, true, json.Number("3"), []any{true}, map[string]any{"z": true})
			case roll == 4 && slices.Contains([]reflect.Kind{reflect.Bool, reflect.Int8, reflect.Float64}, kind.typ.Kind()):
				members[name] = "many"
			default:
				members[name] = kind.value()
			}
		}
		return members
	}}
}
