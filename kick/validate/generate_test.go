package validate_test

import (
	"encoding/json"
	"encoding/json/jsontext"
	jsonv2 "encoding/json/v2"
	"errors"
	"fmt"
	"math"
	"math/rand/v2"
	"net/netip"
	"reflect"
	"strings"
	"time"
	"uuid"

	"github.com/kickgo/kickgo/kick/routing"
)

// A cents is a decimal with its own JSON form.
type cents int64

func (c cents) MarshalJSON() ([]byte, error) { return fmt.Appendf(nil, `"%dc"`, int64(c)), nil }

func (c *cents) UnmarshalJSON(data []byte) error {
	_, err := fmt.Sscanf(string(data), `"%dc"`, (*int64)(c))
	return err
}

// A byPointer has its own JSON form only where it has an address.
type byPointer struct{ N int }

func (b *byPointer) MarshalJSON() ([]byte, error) { return fmt.Appendf(nil, "[%d]", b.N), nil }

// A point has its own JSON form by the methods of encoding/json/v2, which come before its others.
type point struct{ X, Y int8 }

func (p point) MarshalJSONTo(enc *jsontext.Encoder) error {
	return jsonv2.MarshalEncode(enc, []int8{p.X, p.Y})
}

func (p *point) UnmarshalJSONFrom(dec *jsontext.Decoder) error {
	return jsonv2.UnmarshalDecode(dec, &[2]*int8{&p.X, &p.Y})
}

func (point) MarshalJSON() ([]byte, error) { return []byte(`"unused"`), nil }

func (*point) UnmarshalJSON([]byte) error { return errors.New("unused") }

// A declining leaves its JSON form to its fields.
type declining struct{ Text string }

func (declining) MarshalJSONTo(*jsontext.Encoder) error { return errors.ErrUnsupported }

func (*declining) UnmarshalJSONFrom(*jsontext.Decoder) error { return errors.ErrUnsupported }

// A level has a JSON form that a map's key does not use.
type level int8

func (l level) MarshalJSONTo(enc *jsontext.Encoder) error {
	return jsonv2.MarshalEncode(enc, int(l)+1000)
}

// A code has a text form, without MarshalText.
type code struct{ N uint8 }

func (c code) AppendText(b []byte) ([]byte, error) { return fmt.Appendf(b, "#%d", c.N), nil }

func (c *code) UnmarshalText(text []byte) error {
	_, err := fmt.Sscanf(string(text), "#%d", &c.N)
	return err
}

type Stamp struct {
	At     time.Time `json:"at"`
	Hidden string    `json:"text"`
}

type Extra struct{ Note string }

type tree struct {
	Name string `json:"name,omitempty"`
	Kids []tree `json:"kids"`
	Next *tree  `json:"next"`
}

// everything has a field of each kind that can be both written and read.
type everything struct {
	Stamp
	*Extra
	Text      string `json:"text"`
	Untagged  bool
	Skipped   int                       `json:"-"`
	Small     int8                      `json:"small"`
	Big       int64                     `json:"big"`
	Unsigned  uint64                    `json:"unsigned,omitempty"`
	Single    float32                   `json:"single"`
	Double    float64                   `json:"double,omitzero"`
	Quoted    int64                     `json:"quoted,string"`
	QuotedP   *bool                     `json:"quoted_p,string"`
	QuotedS   string                    `json:"quoted_s,string"`
	Number    json.Number               `json:"number"`
	Wait      time.Duration             `json:"wait"`
	Bytes     []byte                    `json:"bytes"`
	Array     [3]byte                   `json:"array"`
	Raw       json.RawMessage           `json:"raw"`
	Any       any                       `json:"any"`
	Addr      netip.Addr                `json:"addr"`
	Price     cents                     `json:"price"`
	Maybe     *string                   `json:"maybe"`
	Omitted   *int                      `json:"omitted,omitempty"`
	Clear     routing.Nullable[int]     `json:"clear"`
	Cleared   routing.Nullable[[]int]   `json:"cleared,omitzero"`
	Grid      [][]uint16                `json:"grid"`
	ByName    map[string]Stamp          `json:"by_name"`
	ByNumber  map[int]string            `json:"by_number,omitempty"`
	ByAddr    map[netip.Addr]bool       `json:"by_addr"`
	Tree      tree                      `json:"tree"`
	Promoted  *struct{ Inner int8 }     `json:",embed"`
	Strict    int8                      `json:"strict,case:strict"`
	QuotedN   json.Number               `json:"quoted_n,string"`
	Point     point                     `json:"point,omitzero"`
	Points    map[string][]point        `json:"points"`
	Declining declining                 `json:"declining"`
	ByLevel   map[level]point           `json:"by_level"`
	Code      code                      `json:"code"`
	ID        uuid.UUID                 `json:"id,omitzero"`
	ByID      map[uuid.UUID][]uuid.UUID `json:"by_id"`
}

// onlyWritten has the forms that cannot be read back.
type onlyWritten struct {
	Level  level  `json:"level,omitempty"`
	Quoted *level `json:"quoted,string"`
	Stray  int8   `json:"stray,omitempty;"` //nolint:staticcheck // malformed, but encoding/json reads the word
	ByCode map[code]*code
	Points []*point
	Rest   map[string]point `json:",embed"`
}

// A generator makes the same values on every run.
type generator struct {
	*rand.Rand
	nils bool // slices and maps may be nil
}

func newGenerator(seed uint64) *generator { return &generator{Rand: rand.New(rand.NewPCG(seed, 0))} }

func pick[T any](g *generator, from ...T) T { return from[g.IntN(len(from))] }

func generate[T any](g *generator) (value T) {
	g.fill(reflect.ValueOf(&value).Elem(), 0)
	return value
}

func (g *generator) text() string {
	var b strings.Builder
	for range g.IntN(4) {
		b.WriteString(pick(g, "a", "Z9", " ", `"`, `\`, "/", "<&>", "\n", "\x00", "\x7f", "é", "😀"))
	}
	return b.String()
}

func (g *generator) special(t reflect.Type) any {
	switch t {
	case reflect.TypeFor[time.Time]():
		return time.Unix(g.Int64N(1<<33), pick(g, 0, g.Int64N(1e9))).In(pick(g, time.UTC, time.FixedZone("", 19800)))
	case reflect.TypeFor[json.Number]():
		return pick[json.Number](g, "0", "-1.50", "1e400", "9007199254740993")
	case reflect.TypeFor[json.RawMessage]():
		return json.RawMessage(pick(g, `1.0`, `"x"`, `[{"a":null}]`))
	case reflect.TypeFor[netip.Addr]():
		return netip.MustParseAddr(pick(g, "192.0.2.1", "2001:db8::1"))
	case reflect.TypeFor[any]():
		return pick[any](g, nil, true, g.text(), float64(g.IntN(1e6))/64, []any{nil, 1.5}, map[string]any{g.text(): []any{}})
	}
	return nil
}

func (g *generator) fill(v reflect.Value, depth int) {
	if special := g.special(v.Type()); special != nil {
		v.Set(reflect.ValueOf(special))
		return
	}
	size := g.IntN(max(1, 4-depth/2))
	switch kind := v.Kind(); {
	case !v.CanSet(), size == 0 && (kind == reflect.Pointer || g.nils && (kind == reflect.Slice || kind == reflect.Map)):
	case kind == reflect.Bool:
		v.SetBool(g.IntN(2) == 0)
	case v.CanInt():
		v.SetInt(pick(g, 0, -1, math.MaxInt64, math.MinInt64, g.Int64()))
	case v.CanUint():
		v.SetUint(pick(g, 0, math.MaxUint64, g.Uint64()))
	case v.CanFloat():
		v.SetFloat(pick(g, 0, 1e21, 1e-7, g.NormFloat64()*math.Pow10(g.IntN(60)-30)))
	case kind == reflect.String:
		v.SetString(g.text())
	case kind == reflect.Pointer:
		v.Set(reflect.New(v.Type().Elem()))
		g.fill(v.Elem(), depth+1)
	case kind == reflect.Slice, kind == reflect.Array:
		if kind == reflect.Slice {
			v.Set(reflect.MakeSlice(v.Type(), size, size))
		}
		for i := range v.Len() {
			g.fill(v.Index(i), depth+1)
		}
	case kind == reflect.Map:
		v.Set(reflect.MakeMap(v.Type()))
		for range size {
			key, elem := reflect.New(v.Type().Key()).Elem(), reflect.New(v.Type().Elem()).Elem()
			g.fill(key, depth+1)
			g.fill(elem, depth+1)
			v.SetMapIndex(key, elem)
		}
	case kind == reflect.Struct:
		for _, field := range v.Fields() {
			g.fill(field, depth+1)
		}
	}
}

// mutate changes one place in a decoded document. The new value may well be right too.
func (g *generator) mutate(doc any) any {
	switch doc := doc.(type) {
	case map[string]any:
		name := pick(g, append(sortedKeys(doc), "other")...)
		if doc[name] = g.mutate(doc[name]); g.IntN(5) == 0 {
			delete(doc, name)
		}
		if g.IntN(10) > 0 {
			return doc
		}
	case []any:
		if len(doc) > 0 && g.IntN(4) > 0 {
			at := g.IntN(len(doc))
			doc[at] = g.mutate(doc[at])
			return pick(g, doc, doc, doc[1:], append(doc[:len(doc):len(doc)], doc[0]))
		}
	}
	return pick[any](g, true, false, "a", "ab", "abc", "abcde", "ééé", "A1", "a.b", "axb", "red", "12", "-3", []any{}, map[string]any{},
		json.Number(pick(g, "0", "1", "2", "3", "5", "6")), json.Number(pick(g, "-1", "0.5", "2.0", "1e1", "127", "128", "256", "1e9", "2e9")))
}
