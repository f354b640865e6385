package shape

import (
	"bytes"
	"encoding"
	"encoding/json"
	jsonv2 "encoding/json/v2"
	"reflect"
	"slices"

	"github.com/kickgo/kickgo/internal/jsonx"
)

// A form is the methods that give a type its own JSON or text, in one direction. One is enough.
type form []reflect.Type

var (
	fromDecoder = reflect.TypeFor[jsonv2.UnmarshalerFrom]()

	readsJSON  = form{fromDecoder, reflect.TypeFor[json.Unmarshaler]()}
	writesJSON = form{reflect.TypeFor[jsonv2.MarshalerTo](), reflect.TypeFor[json.Marshaler]()}
	readsText  = form{reflect.TypeFor[encoding.TextUnmarshaler]()}
	writesText = form{reflect.TypeFor[encoding.TextAppender](), reflect.TypeFor[encoding.TextMarshaler]()}
	anyForm    = slices.Concat(readsJSON, writesJSON, readsText, writesText)
)

// of reports whether a value of t has the form, even with no address.
func (f form) of(t reflect.Type) bool { return slices.ContainsFunc(f, t.Implements) }

// at reports whether a value of t has the form where it has an address.
func (f form) at(t reflect.Type) bool { return f.of(reflect.PointerTo(t)) }

// WritesText reports whether a value of s has a text form, whatever its JSON form.
func (s *Shape) WritesText() bool { return writesText.of(s.Type) }

// zeroKind learns a type's own JSON form from how its zero value is written.
func zeroKind(t reflect.Type) (kind jsonx.Kind) {
	defer func() { _ = recover() }() // a zero value need not be usable
	if writesJSON.at(t) {
		if data, err := jsonx.Marshal(reflect.New(t).Interface()); err == nil && jsonx.KindOf(data) != jsonx.Null {
			return jsonx.KindOf(data)
		}
	}
	return 0
}

// unmarshal has the Custom value v read a copy of data, since it may keep what it is given.
func unmarshal(v reflect.Value, data []byte) error {
	reader, data := v.Addr().Interface(), bytes.Clone(data)
	if _, ok := reader.(jsonv2.UnmarshalerFrom); ok {
		return json.Unmarshal(data, reader) // which knows what follows if the method declines
	}
	return reader.(json.Unmarshaler).UnmarshalJSON(data)
}
