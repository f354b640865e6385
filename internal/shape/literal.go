package shape

import (
	"cmp"
	"reflect"
	"strconv"
	"strings"
	"time"

	"github.com/kickgo/kickgo/internal/boot"
	"github.com/kickgo/kickgo/internal/jsonx"
)

// literal reads the value in a tag, and checks it as if a caller had sent it.
func (b *builder) literal(f *Field, key, name string) ([]byte, reflect.Value) {
	text, ok := f.Tag.Lookup(key)
	if !ok {
		return nil, reflect.Value{}
	}
	if f.Shape.hasFile() {
		b.fault(name, boot.Faultf("is a file, which cannot have the %s tag", key))
		return nil, reflect.Value{}
	}
	var d Decoder
	data, value := f.Shape.Literal(text), reflect.New(f.Shape.Type).Elem()
	if d.document(f.Shape, f.Rules, value, data) {
		d.check(f.Shape, f.Rules, value)
	}
	if len(d.faults) > 0 {
		first := d.faults[0]
		b.fault(name, boot.Faultf("has the %s %q, but %s %s", key, text, cmp.Or(first.Field, "it"), first.Message))
		return nil, value
	}
	return data, value
}

// Literal turns the text of a tag into JSON. A list can also be written as a,b,c.
func (s *Shape) Literal(text string) []byte {
	s = s.Value()
	valid := jsonx.Valid([]byte(text))
	switch d, err := time.ParseDuration(text); {
	case s.Kind == Duration && err == nil:
		return strconv.AppendInt(nil, int64(d), 10)
	case s.Kind == List && (!valid || jsonx.KindOf([]byte(text)) != jsonx.Array):
		var items []string
		for item := range strings.FieldsFuncSeq(text, func(r rune) bool { return r == ',' }) {
			items = append(items, string(s.Elem.Literal(strings.TrimSpace(item))))
		}
		return []byte("[" + strings.Join(items, ",") + "]")
	case valid && (!s.MayBeString() || s.Kind == Any || s.Kind == Custom && s.Wire == 0):
		return []byte(text)
	}
	return jsonx.AppendQuote(nil, text)
}
