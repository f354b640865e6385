package jsonx

import (
	stdv1 "encoding/json"
	stdtext "encoding/json/jsontext"
	std "encoding/json/v2"
	"errors"
	"io"
	"reflect"
	"sync"

	v1 "github.com/goccy/go-json"
	"github.com/goccy/go-json/jsontext"
	json "github.com/goccy/go-json/v2"
)

// Marshal returns v as JSON.
func Marshal(v any) ([]byte, error) { return json.Marshal(v, optionsFor(v)) }

// Write writes v as JSON in one call to w, or not at all.
func Write(w io.Writer, v any) error { return json.MarshalWrite(w, v, optionsFor(v)) }

// Output is encoding/json's, but nil slices and maps are [] and {}, and HTML characters are
// not escaped. Each library has its own type for options.
var (
	plain = json.JoinOptions(v1.DefaultOptionsV1(),
		json.FormatNilSliceAsNull(false), json.FormatNilMapAsNull(false),
		jsontext.EscapeForHTML(false), jsontext.EscapeForJS(false))
	standard = std.JoinOptions(stdv1.DefaultOptionsV1(),
		std.FormatNilSliceAsNull(false), std.FormatNilMapAsNull(false),
		stdtext.EscapeForHTML(false), stdtext.EscapeForJS(false))
	bridged = json.JoinOptions(plain, json.WithMarshalers(json.MarshalToFunc(bridge)))
)

// bridge has the standard library write a value that has MarshalJSONTo. The JSON library does
// not call a method that takes the standard encoder, and would write the value field by field.
// Bridge also gets the values that have no address, so a method on a pointer runs for those too.
func bridge(enc *jsontext.Encoder, v std.MarshalerTo) error {
	if reflect.TypeOf(v).Elem() == numberType {
		return errors.ErrUnsupported
	}
	if kind, length := enc.StackIndex(enc.StackDepth()); kind == '{' && length%2 == 0 {
		return errors.ErrUnsupported // a map's key, for which encoding/json looks only at a text form
	}
	quoted, _ := json.GetOption(enc.Options(), json.StringifyNumbers)
	data, err := std.Marshal(v, standard, std.StringifyNumbers(quoted))
	if err != nil {
		return err
	}
	return enc.WriteValue(data)
}

var (
	numberType  = reflect.TypeFor[stdv1.Number]() // has MarshalJSONTo, but the JSON library knows it
	marshalerTo = reflect.TypeFor[std.MarshalerTo]()
	optionsOf   sync.Map // by reflect.Type
)

// optionsFor spares the types that cannot need the bridge its cost.
func optionsFor(v any) json.Options {
	t := reflect.TypeOf(v)
	if known, ok := optionsOf.Load(t); ok {
		return known.(json.Options)
	}
	options := plain
	if t != nil && mayNeedBridge(t, map[reflect.Type]bool{}) {
		options = bridged
	}
	optionsOf.Store(t, options)
	return options
}

func mayNeedBridge(t reflect.Type, seen map[reflect.Type]bool) bool {
	if seen[t] || t == numberType {
		return false
	}
	if seen[t] = true; t.Kind() == reflect.Interface || reflect.PointerTo(t).Implements(marshalerTo) {
		return true
	}
	switch t.Kind() {
	case reflect.Pointer, reflect.Slice, reflect.Array, reflect.Map:
		return mayNeedBridge(t.Elem(), seen)
	case reflect.Struct:
		for f := range t.Fields() {
			if (f.IsExported() || f.Anonymous) && mayNeedBridge(f.Type, seen) {
				return true
			}
		}
	}
	return false
}
