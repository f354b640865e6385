package paging

import (
	"reflect"
	"slices"
	"strings"

	"github.com/kickgo/kickgo/internal/suggest"
	"github.com/kickgo/kickgo/kick/validate"
)

// A Sort is the JSON name of a field of T that has a sort tag, with - before it for descending
// order. An input takes one as a Sort[T] field, or several as a []Sort[T]. With none, a list is
// in the order of its unique column.
type Sort[T any] string

// UnmarshalText keeps text, for the route to check. It makes an empty sort= count as absent.
func (s *Sort[T]) UnmarshalText(text []byte) error {
	*s = Sort[T](text)
	return nil
}

// JSONSchema lists the sorts that T allows.
func (Sort[T]) JSONSchema() *validate.Schema {
	s := &validate.Schema{Type: "string", Description: "A field to sort by, with - before it for descending order."}
	keys, _ := keysOf(reflect.TypeFor[T]()) // the list's plan reports the faults
	for _, name := range sortNames(keys) {
		s.Enum = append(s.Enum, name)
	}
	return s
}

func (Sort[T]) row() reflect.Type { return reflect.TypeFor[T]() }

// An Order is one column of a sort. NULLs come last, in either direction.
type Order struct {
	Column     string
	Descending bool

	key *key
}

func (p *plan) sorts(in reflect.Value) (words []string) {
	if p.sort.index == nil {
		return nil
	}
	switch v := valueAt(in, p.sort.index); {
	case v.Kind() == reflect.Slice:
		for i := range v.Len() {
			words = append(words, v.Index(i).String())
		}
	case v.IsValid() && v.Len() > 0:
		words = []string{v.String()}
	}
	return words
}

// order picks the keys that words name, or words a fault. The unique key ends it, in the
// direction of the key before, so that one index serves both directions.
func (p *plan) order(words []string) (order []Order, message string) {
	order = make([]Order, 0, min(len(words), len(p.keys))+1)
	descending := false
	for _, word := range words {
		var name string
		name, descending = strings.CutPrefix(word, "-")
		at := slices.IndexFunc(p.keys, func(k *key) bool { return k.name == name && name != "" })
		if at < 0 {
			return nil, p.unknownSort(word)
		}
		if slices.ContainsFunc(order, func(o Order) bool { return o.key == p.keys[at] }) {
			return nil, "names " + name + " twice"
		}
		order = append(order, Order{p.keys[at].column, descending, p.keys[at]})
	}
	if at := slices.IndexFunc(order, func(o Order) bool { return o.key.unique }); at >= 0 {
		return order[:at+1], ""
	}
	if p.unique == nil { // boot is failing
		return order, ""
	}
	return append(order, Order{p.unique.column, descending, p.unique}), ""
}

func (p *plan) unknownSort(word string) string {
	names := sortNames(p.keys)
	message := "must be one of " + strings.Join(names, ", ")
	if strings.Contains(word, ",") {
		return message + ", with no commas between keys"
	}
	alike := slices.DeleteFunc(names, func(name string) bool { return strings.HasPrefix(name, "-") != strings.HasPrefix(word, "-") })
	if hint := suggest.Hint(word, alike); hint != "" {
		return message + "; " + hint
	}
	return message
}

func sortNames(keys []*key) (names []string) {
	for _, k := range keys {
		if k.name != "" {
			names = append(names, k.name, "-"+k.name)
		}
	}
	return names
}
