package shape

import (
	"encoding"
	"reflect"
	"slices"
	"strconv"
	"strings"
	"time"
	"unicode/utf8"

	"github.com/kickgo/kickgo/internal/jsonx"
)

// Texts fills f, in the struct v, from the values that a path, query, header, cookie or
// form has for it. A list takes one item from each; an object is written as JSON.
func (d *Decoder) Texts(f *Field, v reflect.Value, texts []string) State {
	s := f.Shape.Value()
	item := s
	if s.Kind == List {
		item = s.Elem
	}
	if !item.TakesEmpty() && slices.Contains(texts, "") {
		texts = slices.DeleteFunc(slices.Clone(texts), func(text string) bool { return text == "" })
	}
	if len(texts) == 0 || s.Kind == List && len(texts) == 1 && texts[0] == "" { // how a form says "none chosen"
		return Absent
	}
	before := d.count
	d.enter(f.Name, -1)
	switch v = f.Shape.reach(f.In(v)); {
	case s.Kind != List && slices.ContainsFunc(texts, func(text string) bool { return text != texts[0] }):
		d.fail("is given more than once, with different values")
	case s.Kind != List:
		d.text(s, f.Rules, v, texts[0])
	case slices.ContainsFunc(texts, s.JoinsNumbers):
		d.fail("must be repeated for each item, not joined by commas")
	case d.size(f.Rules, v, len(texts)):
		for i, text := range texts {
			d.enter("", i)
			if d.text(item.Value(), f.Rules.Inner(), item.reach(v.Index(i)), text) {
				d.check(item, f.Rules.Inner(), v.Index(i))
			}
			d.leave()
		}
	}
	d.leave()
	return stateOf(d.count == before)
}

// JoinsNumbers reports whether s is a list of numbers, and text has them between commas.
func (s *Shape) JoinsNumbers(text string) bool {
	return s.Kind == List && s.Elem.Value().numeric() && strings.Contains(text, ",")
}

// reach returns the place in v for a value of s.Value().
func (s *Shape) reach(v reflect.Value) reflect.Value {
	for ; s.Kind == Pointer || s.Kind == Nullable; s = s.Elem {
		if s.Kind == Pointer {
			v = settle(v)
		} else {
			v.Field(nullableSent).SetBool(true)
			v = v.Field(nullableValue)
		}
	}
	return v
}

func (d *Decoder) text(s *Shape, r *Rules, v reflect.Value, text string) bool {
	if !utf8.ValidString(text) {
		return d.fail("must be UTF-8 text")
	}
	switch s.Kind {
	case Any:
		v.Set(reflect.ValueOf(text))
		return true
	case List, Map, Struct:
		return d.document(s, r, v, []byte(text))
	case Custom:
		if reader, ok := v.Addr().Interface().(encoding.TextUnmarshaler); ok {
			return d.eitherForm(s, v, reader, text)
		}
		return d.document(s, r, v, s.Literal(text))
	case Bool:
		switch strings.ToLower(strings.TrimSpace(text)) {
		case "true", "1", "on", "yes":
			text = "true"
		case "false", "0", "off", "no":
		default:
			return d.fail("must be " + s.noun())
		}
	case Duration:
		if duration, err := time.ParseDuration(text); err == nil {
			text = strconv.FormatInt(int64(duration), 10)
		} else if !isNumber(text) {
			return d.fail("must be a duration such as 90s or 1h30m")
		}
	case Time:
		// In a query an unescaped + arrives as a space, and before an offset it can be nothing else.
		if at := len(text) - len("+01:00"); at > len(time.DateOnly) && text[at] == ' ' {
			text = text[:at] + "+" + text[at+1:]
		}
	case Int, Uint:
		text = strings.TrimSpace(text)
	case Float, Number:
		if text = strings.TrimSpace(text); !isNumber(text) && (s.Kind == Number || !isDecimal(text)) {
			return d.fail("must be " + s.noun())
		}
	}
	return scalar(d, s, v, text)
}

// eitherForm reads a type that has both a text form and a JSON form. The JSON form counts too,
// since the schema describes that one, and the other may only come from an embedded field.
func (d *Decoder) eitherForm(s *Shape, v reflect.Value, reader encoding.TextUnmarshaler, text string) bool {
	err := reader.UnmarshalText([]byte(text))
	if err == nil {
		return true
	}
	literal := s.Literal(text)
	if jsonx.KindOf(literal) == jsonx.Null { // most unmarshallers take it, and do nothing
		return d.refusedBy(err)
	}
	v.SetZero()
	jsonErr := unmarshal(v, literal)
	if misfit(jsonErr) != "" || jsonErr != nil && !s.MayBeString() {
		return d.refusedBy(err) // the other speaks of a form that the caller did not use
	}
	return jsonErr == nil || d.refusedBy(jsonErr)
}

// isDecimal accepts what people type and JSON does not, such as .5 and +1, but not NaN or 0x10.
func isDecimal(text string) bool {
	_, err := strconv.ParseFloat(text, 64)
	return err == nil && strings.Trim(text, "+-.0123456789") == ""
}
