package shape

import (
	"cmp"
	"encoding"
	"encoding/base64"
	"encoding/json"
	"encoding/json/jsontext"
	jsonv2 "encoding/json/v2"
	"errors"
	"fmt"
	"math"
	"reflect"
	"strconv"
	"strings"
	"time"

	"github.com/kickgo/kickgo/internal/jsonx"
)

// scalar fills v from the text of a single value, whether it came in JSON or in a URL.
func scalar[T string | []byte](d *Decoder, s *Shape, v reflect.Value, text T) bool {
	switch s.Kind {
	case String, Number:
		v.SetString(string(text))
	case Bool:
		v.SetBool(string(text) == "true")
	case Int, Duration:
		n, err := strconv.ParseInt(string(text), 10, s.Type.Bits())
		if err != nil {
			return d.unusualInteger(s, v, string(text))
		}
		v.SetInt(n)
	case Uint:
		n, err := strconv.ParseUint(string(text), 10, s.Type.Bits())
		if err != nil {
			return d.unusualInteger(s, v, string(text))
		}
		v.SetUint(n)
	case Float:
		n, err := strconv.ParseFloat(string(text), s.Type.Bits())
		if err != nil {
			return d.fail("is too large a number")
		}
		v.SetFloat(n)
	case Bytes:
		data, err := base64.StdEncoding.DecodeString(string(text))
		if err != nil {
			return d.fail("must be " + s.noun())
		}
		v.SetBytes(data)
	default:
		// The method gets a copy, since it may keep what it is given.
		err := v.Addr().Interface().(encoding.TextUnmarshaler).UnmarshalText(append([]byte{}, text...))
		if err != nil && (s.Kind == Time || s.Type == uuidType) {
			return d.fail("must be " + s.noun())
		} else if err != nil {
			return d.refusedBy(err)
		}
	}
	return true
}

// unusualInteger takes 5.0 and 1e3, which JSON Schema counts as integers, and explains the rest.
func (d *Decoder) unusualInteger(s *Shape, v reflect.Value, text string) bool {
	digits, whole := jsonx.Integer(text)
	switch {
	case !isNumber(text) || !whole && !strings.ContainsAny(text, "eE"):
		return d.fail("must be " + s.noun())
	case whole && digits != text:
		return scalar(d, s, v, digits)
	}
	least, most := s.Range()
	return d.fail(fmt.Sprintf("must be an integer from %d to %d", least, most))
}

// Range returns the least and the greatest value of an integer shape.
func (s *Shape) Range() (least int64, most uint64) {
	if most = math.MaxUint64 >> (64 - s.Type.Bits()); s.Kind == Uint {
		return 0, most
	}
	return -1 << (s.Type.Bits() - 1), most >> 1
}

func isNumber(text string) bool {
	return jsonx.KindOf([]byte(text)) == jsonx.Number && jsonx.Valid([]byte(text)) && text == strings.TrimSpace(text)
}

// refusedBy reports the verdict of a type's own unmarshaller.
func (d *Decoder) refusedBy(err error) bool {
	if sent := misfit(err); sent != "" {
		return d.fail("is not valid: a JSON " + Clip(sent) + " does not fit there") // its own text names Go types
	}
	if wrapped, ok := errors.AsType[*jsonv2.SemanticError](err); ok && wrapped.Err != nil { // and so does this one's
		return d.refusedBy(wrapped.Err)
	}
	if parse, ok := errors.AsType[*time.ParseError](err); ok && parse.Layout != "" { // its own text is in Go's layout language
		sample := time.Date(2027, time.January, 31, 15, 4, 5, 0, time.UTC)
		return d.fail("must be a date or time such as " + sample.Format(strings.Trim(parse.Layout, `"`)))
	}
	return d.fail("is not valid: " + Clip(err.Error()))
}

// misfit names the JSON value that encoding/json found of the wrong type, if err is about one.
func misfit(err error) string {
	if mismatch, ok := errors.AsType[*json.UnmarshalTypeError](err); ok {
		return mismatch.Value
	}
	if mismatch, ok := errors.AsType[*jsonv2.SemanticError](err); ok && mismatch.Err == nil {
		words := map[jsontext.Kind]string{'"': "string", '0': "number", '{': "object", '[': "array", 't': "bool", 'f': "bool"}
		return cmp.Or(words[mismatch.JSONKind], "value")
	}
	return ""
}
