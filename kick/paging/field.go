package paging

import (
	"encoding"
	"reflect"
	"slices"
	"uuid"

	"github.com/kickgo/kickgo/internal/shape"
)

// scalar reports whether database/sql takes a t as it is.
func scalar(t reflect.Type) bool {
	zero := reflect.Zero(t)
	return zero.CanInt() || zero.CanUint() || zero.CanFloat() || t.Kind() == reflect.String || t.Kind() == reflect.Bool ||
		t == timeType || t == reflect.TypeFor[uuid.UUID]()
}

func hasText(t reflect.Type) bool {
	return t.Implements(reflect.TypeFor[encoding.TextMarshaler]()) && reflect.PointerTo(t).Implements(reflect.TypeFor[encoding.TextUnmarshaler]())
}

// fieldsOf lists the fields of a struct and of those that it embeds. Unlike
// reflect.VisibleFields it keeps two that share a Go name, since both can be bound.
func fieldsOf(t reflect.Type, index []int, outer []reflect.Type) (all []reflect.StructField) {
	if t.Kind() == reflect.Pointer {
		t = t.Elem()
	}
	if t.Kind() != reflect.Struct || slices.Contains(outer, t) {
		return nil
	}
	for f := range t.Fields() {
		f.Index = slices.Concat(index, f.Index)
		if all = append(all, f); shape.Embeds(f) {
			all = append(all, fieldsOf(f.Type, f.Index, append(outer, t))...)
		}
	}
	return all
}

// valueAt returns a field of v past any pointers. It is invalid if one of those is nil.
func valueAt(v reflect.Value, index []int) reflect.Value {
	if v = reflect.Indirect(v); v.IsValid() {
		v, _ = v.FieldByIndexErr(index)
	}
	return reflect.Indirect(v)
}
