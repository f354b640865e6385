package shape

import (
	"encoding"
	"encoding/base64"
	"encoding/json"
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
		if err != nil && s.Kind == Time {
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
	if mismatch, ok := errors.AsType[*json.UnmarshalTypeError](err); ok {
		return d.fail("is not valid: a JSON " + mismatch.Value + " does not fit there") // its own text names Go types
	}
	if parse, ok := errors.AsType[*time.ParseError](err); ok && parse.Layout != "" { // its own text is in Go's layout language
		sample := time.Date(2027, time.January, 31, 15, 4, 5, 0, time.UTC)
		return d.fail("must be a date or time such as " + sample.Format(strings.Trim(parse.Layout, `"`)))
	}
	return d.fail("is not valid: " + Clip(err.Error()))
}

// anyOf decodes n as encoding/json would, but keeps a number as json.Number where a float64
// would change its digits.
func anyOf(n jsonx.Node) any {
	switch n.Kind() {
	case jsonx.Object:
		members := make(map[string]any, n.Len())
		for _, member := range n.Children() {
			members[string(member.Name())] = anyOf(member)
		}
		return members
	case jsonx.Array:
		items := make([]any, n.Len())
		for i, item := range n.Children() {
			items[i] = anyOf(item)
		}
		return items
	case jsonx.String:
		return string(n.Text())
	case jsonx.Number:
		const exactDigits = 15
		text := string(n.Raw())
		f, err := strconv.ParseFloat(text, 64)
		if err != nil || len(text) > exactDigits && (math.Abs(f) >= 1<<53 || strconv.FormatFloat(f, 'f', -1, 64) != text) {
			return json.Number(text)
		}
		return f
	case jsonx.Null:
		return nil
	default:
		return n.Kind() == jsonx.True
	}
}

// noun names a value of s in a message.
func (s *Shape) noun() string {
	switch s = s.Value(); s.Kind {
	case Bool:
		return "true or false"
	case Int, Uint:
		return "an integer"
	case Duration:
		return "an integer number of nanoseconds"
	case Float, Number:
		return "a number"
	case String, Text:
		return "a string"
	case Bytes:
		return "a base64 string"
	case Time:
		return "an RFC 3339 time such as 2027-01-31T15:04:05Z"
	case Quoted:
		return "a string that holds " + s.Elem.noun()
	case List:
		return "an array"
	case Map, Struct:
		return "an object"
	default:
		return "a value"
	}
}
