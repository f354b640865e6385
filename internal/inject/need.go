package inject

import (
	"reflect"
	"slices"

	"go.uber.org/dig"
)

// A need is one dependency.
type need struct {
	key
	optional bool
	index    []int // within a di.In struct
}

// parameters lists what a constructor must be given: a variadic tail is left empty.
func parameters(t reflect.Type) []reflect.Type {
	all := slices.Collect(t.Ins())
	if t.IsVariadic() {
		return all[:len(all)-1]
	}
	return all
}

// needsOf lists what a parameter asks for: itself, or the fields of a di.In struct.
func needsOf(t reflect.Type) []need {
	if t.Kind() != reflect.Struct || !dig.IsIn(t) {
		return []need{{typ: t}}
	}
	var all []need
	for _, f := range reflect.VisibleFields(t) {
		if f.IsExported() && (!f.Anonymous || !dig.IsIn(f.Type)) {
			all = append(all, need{key{f.Type, f.Tag.Get("name")}, f.Tag.Get("optional") == "true", f.Index})
		}
	}
	return all
}

func (p Provider) needs() []need {
	var all []need
	if p.fault == nil {
		for _, t := range parameters(p.constructor.Type()) {
			all = append(all, needsOf(t)...)
		}
	}
	return all
}
