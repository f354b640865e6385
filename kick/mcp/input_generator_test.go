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

// A generatedKind is a generated type with its tags, and a source of values for it.
type generatedKind struct {
	typ   reflect.Type
	tags  string
	value func() any // as decoded JSON; now and then it breaks a rule
}

// A inputGenerator makes the same types and values for the same seed.
//
// Its values leave out the documented differences between a schema and a call: null and ""
// as absent, JSON inside a string, a broken format, and in a URL, a header or a form an
// empty list, or a number or a boolean for text.
type inputGenerator struct{ *rand.Rand }

func oneOf[T any](g inputGenerator, from ...T) T { return from[g.IntN(len(from))] }

func leafOf[T any](g inputGenerator, values []any, tags ...string) generatedKind {
	return generatedKind{reflect.TypeFor[T](), oneOf(g, append(tags, "", `validate:"required"`)...), func() any { return oneOf(g, values...) }}
}

func jsonNumbers(texts ...json.Number) (values []any) {
	for _, text := range texts {
		values = append(values, text)
	}
	return values
}

func (g inputGenerator) leaf(inBody bool) generatedKind {
	texts := []any{"a", "ab", "007", "true", "[1]", "a b+c", "a/b?c=d&e#f", "50%", "é😀", `"\`, "a,b"}
	leaves := []generatedKind{
		leafOf[bool](g, []any{true, false}, `default:"true"`, `validate:"eq=true"`),
		leafOf[string](g, texts, `validate:"max=4"`, `validate:"min=2"`, `validate:"omitempty,alphanum"`, `default:"ab" validate:"oneof=a ab 007"`),
		leafOf[string](g, texts),
		leafOf[int8](g, jsonNumbers("0", "1", "2.0", "5", "-3", "127", "128", "1e1"), `validate:"min=1"`, `default:"2" validate:"max=5"`),
		leafOf[int64](g, jsonNumbers("0", "7", "-1", "1234567", "9007199254740993", "1.5"), `validate:"omitempty,gt=0"`),
		leafOf[uint16](g, jsonNumbers("0", "2", "5", "65535", "-1"), `validate:"oneof=0 2 5"`),
		leafOf[float64](g, jsonNumbers("0", "0.5", "-1e-7", "2", "1e21"), `validate:"gte=0,lte=2"`),
		leafOf[time.Duration](g, jsonNumbers("0", "1000", "90000000000"), `validate:"max=1s"`),
		leafOf[time.Time](g, []any{"2027-01-02T03:04:05Z", "2027-01-02T03:04:05.5+05:30"}),
		leafOf[netip.Addr](g, []any{"192.0.2.1", "2001:db8::1"}),
		leafOf[cents](g, []any{"12.50", "0.07"}),
		leafOf[[]byte](g, []any{"aGk=", "+/8="}),
	}
	if inBody {
		leaves = append(leaves, leafOf[any](g, []any{"5", true, json.Number("9007199254740993"), []any{nil}, map[string]any{"a": nil}}))
	}
	return oneOf(g, leaves...)
}

// kind returns a type that nests at most depth deep.
func (g inputGenerator) kind(depth int, inBody bool) generatedKind {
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
		return generatedKind{reflect.PointerTo(elem.typ), elem.tags, elem.value}
	case 1:
		return generatedKind{reflect.SliceOf(elem.typ), oneOf(g, "", `validate:"max=2"`, `validate:"min=2"`), func() any {
			items := []any{}
			for n := g.IntN(4); len(items) < n || len(items) == 0 && !inBody; {
				items = append(items, elem.value())
			}
			return items
		}}
	}
	return generatedKind{reflect.MapOf(reflect.TypeFor[string](), elem.typ), oneOf(g, "", `validate:"max=1"`), func() any {
		entries := map[string]any{}
		for range g.IntN(3) {
			entries[oneOf(g, "k", "a.b", "é")] = elem.value()
		}
		return entries
	}}
}

// object returns a struct whose fields are f0, f1 and so on, each from its source.
func (g inputGenerator) object(fields, depth int, source func(int) string) generatedKind {
	var declared []reflect.StructField
	var kinds []generatedKind
	for i := range fields {
		kind, name := g.kind(depth, source(i) == "json"), fmt.Sprint("f", i)
		if source(i) == "path" {
			kind = g.leaf(false)
			kind.tags = oneOf(g, "", `validate:"required"`)
		}
		tag := fmt.Sprintf(`%s:%q %s`, source(i), name, kind.tags)
		if source(i) == "header" {
			tag += fmt.Sprintf(` tool:%q`, name)
		}
		declared, kinds = append(declared, reflect.StructField{Name: fmt.Sprint("F", i), Type: kind.typ, Tag: reflect.StructTag(tag)}), append(kinds, kind)
	}
	return generatedKind{reflect.StructOf(declared), "", func() any {
		members := map[string]any{}
		for i, kind := range kinds {
			switch name, roll := fmt.Sprint("f", i), g.IntN(24); {
			case roll < 4 && source(i) != "path":
			case roll == 4 && source(i) == "json":
				members[name] = oneOf[any](g, true, json.Number("3"), []any{true}, map[string]any{"z": true})
			case roll == 4 && slices.Contains([]reflect.Kind{reflect.Bool, reflect.Int8, reflect.Float64}, kind.typ.Kind()):
				members[name] = "many"
			default:
				members[name] = kind.value()
			}
		}
		return members
	}}
}
