package jsonx

import (
	stdv1 "encoding/json"
	stdtext "encoding/json/jsontext"
	std "encoding/json/v2"
	"reflect"
	"strings"
	"sync"
)

// A need says which parts of a value must be shown to [bridge]. Each costs more than the last.
type need int

const (
	nothing   need = iota
	methods        // those that have MarshalJSONTo
	eachValue      // all, since some that the JSON library would get wrong have no method to be known by
)

var (
	numberType  = reflect.TypeFor[stdv1.Number]() // has MarshalJSONTo, but the JSON library knows it
	marshalerTo = reflect.TypeFor[std.MarshalerTo]()
	needsByType sync.Map
)

// needOf looks inside only map[string]any and []any: another type may guard its parts with a lock.
func needOf(v any, depth int) (n need) {
	const mayBeCycle = 1000
	if depth == mayBeCycle {
		return eachValue // which ends the search, and leaves the error to the encoder
	}
	switch v := v.(type) {
	case nil, string, bool, int, float64:
	case *any: // a route's result comes by pointer
		return needAt(v, depth)
	case *map[string]any:
		return needAt(v, depth)
	case *[]any:
		return needAt(v, depth)
	case map[string]any:
		for _, member := range v {
			if n = max(n, needOf(member, depth+1)); n == eachValue {
				break
			}
		}
	case []any:
		for _, item := range v {
			if n = max(n, needOf(item, depth+1)); n == eachValue {
				break
			}
		}
	default:
		return needsOf(reflect.TypeOf(v)).whole
	}
	return n
}

func needAt[T any](p *T, depth int) need {
	if p == nil {
		return nothing
	}
	return needOf(*p, depth+1)
}

type needs struct{ own, whole need }

func needsOf(t reflect.Type) needs {
	if known, ok := needsByType.Load(t); ok {
		return known.(needs)
	}
	n := needs{ownNeed(t), wholeNeed(t, map[reflect.Type]bool{})}
	needsByType.Store(t, n)
	return n
}

func wholeNeed(t reflect.Type, seen map[reflect.Type]bool) need {
	if seen[t] {
		return nothing
	}
	seen[t] = true
	n := ownNeed(t)
	switch t.Kind() {
	case reflect.Interface:
		return methods
	case reflect.Pointer, reflect.Slice, reflect.Array, reflect.Map:
		return max(n, wholeNeed(t.Elem(), seen))
	case reflect.Struct:
		for f := range t.Fields() {
			if f.IsExported() || f.Anonymous {
				n = max(n, wholeNeed(f.Type, seen))
			}
		}
	}
	return n
}

// ownNeed is the need of t apart from that of its parts.
func ownNeed(t reflect.Type) need {
	switch {
	case t != numberType && reflect.PointerTo(t).Implements(marshalerTo):
		return methods
	case t.Kind() == reflect.Slice && t.Elem().Kind() == reflect.Uint8 && ownNeed(t.Elem()) == methods:
		return eachValue // it would be base64
	case t.Kind() == reflect.Struct:
		for _, f := range reflect.VisibleFields(t) {
			if f.Type == reflect.TypeFor[stdtext.Value]() && strings.Contains(f.Tag.Get("json"), ",embed") {
				return eachValue // the field would be written under its name
			}
		}
	}
	return nothing
}
