package jsonx

import (
	stdv1 "encoding/json"
	stdtext "encoding/json/jsontext"
	std "encoding/json/v2"
	"errors"
	"io"
	"reflect"

	v1 "github.com/goccy/go-json"
	"github.com/goccy/go-json/jsontext"
	json "github.com/goccy/go-json/v2"
)

// Marshal returns v as JSON.
func Marshal(v any) ([]byte, error) { return json.Marshal(v, optionsFor[needOf(v, 0)]) }

// Write writes v as JSON in one call to w, or not at all.
func Write(w io.Writer, v any) error { return json.MarshalWrite(w, v, optionsFor[needOf(v, 0)]) }

// Output is encoding/json's, but nil slices and maps are [] and {}, and HTML characters are
// not escaped. Each library has its own type for options.
var (
	plain = json.JoinOptions(v1.DefaultOptionsV1(),
		json.FormatNilSliceAsNull(false), json.FormatNilMapAsNull(false),
		jsontext.EscapeForHTML(false), jsontext.EscapeForJS(false))
	standard = std.JoinOptions(stdv1.DefaultOptionsV1(),
		std.FormatNilSliceAsNull(false), std.FormatNilMapAsNull(false),
		stdtext.EscapeForHTML(false), stdtext.EscapeForJS(false))
	careful    = json.JoinOptions(plain, json.WithMarshalers(json.MarshalToFunc(bridgeIfNeeded)))
	optionsFor = [...]json.Options{
		nothing:   plain,
		methods:   json.JoinOptions(plain, json.WithMarshalers(json.JoinMarshalers(json.MarshalToFunc(lookInside), json.MarshalToFunc(bridge[std.MarshalerTo])))),
		eachValue: careful,
	}
)

// bridge has the standard library write a value. The JSON library knows neither the standard
// encoder nor the standard raw value, and would write a type with MarshalJSONTo field by field.
// Bridge also gets the values that have no address, so a method on a pointer runs for those too.
func bridge[Pointer any](enc *jsontext.Encoder, v Pointer) error {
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

// lookInside writes what an any holds, if its type turns out to need more care.
func lookInside(enc *jsontext.Encoder, held *any) error {
	if *held == nil || needsOf(reflect.TypeOf(*held)).whole != eachValue {
		return errors.ErrUnsupported
	}
	data, err := json.Marshal(*held, careful)
	if err != nil {
		return err
	}
	return enc.WriteValue(data)
}

func bridgeIfNeeded(enc *jsontext.Encoder, pointer any) error {
	if needsOf(reflect.TypeOf(pointer).Elem()).own == nothing {
		return errors.ErrUnsupported
	}
	return bridge(enc, pointer)
}
