package shape

import (
	"fmt"
	"reflect"

	"github.com/kickgo/kickgo/internal/jsonx"
)

// LeastValues is how many JSON values any document may hold. A large body may hold more.
const LeastValues = 1 << 17

// State is what became of a field.
type State uint8

// The states.
const (
	Absent State = iota
	Sent
	Refused // sent, and at fault
)

// States returns an Absent for each field of s. It is inlined, so most stay on the caller's stack.
func (s *Shape) States() []State {
	const few = 32
	if len(s.Fields) <= few {
		return make([]State, few)[:len(s.Fields)]
	}
	return make([]State, len(s.Fields))
}

func stateOf(ok bool) State {
	if ok {
		return Sent
	}
	return Refused
}

// Decode fills v from n and checks it.
func (d *Decoder) Decode(s *Shape, v reflect.Value, n jsonx.Node) { d.value(s, nil, v, n) }

// Members fills the fields of the struct v from the members of n, and notes which were sent.
func (d *Decoder) Members(s *Shape, v reflect.Value, n jsonx.Node, states []State) bool {
	if n.Kind() != jsonx.Object {
		return d.mismatch(s, n)
	}
	d.notice(n)
	for _, member := range n.Children() {
		switch f := s.Member(member.Name()); {
		case d.Full():
			return false
		case f != nil:
			states[f.Pos] = d.Field(f, v, member)
		case !d.IgnoreUnknown:
			d.unknown(s, string(member.Name()))
		}
	}
	return true
}

func (d *Decoder) unknown(s *Shape, name string) {
	for _, f := range s.Fields {
		if f.Name == name {
			d.Fail(name, fmt.Sprintf("belongs in the %s, not in the body", f.Source))
			return
		}
	}
	d.enter(name, -1)
	d.fail(Unknown("field", name, s.memberNames()))
	d.leave()
}

// Field fills f, in the struct v, from n.
func (d *Decoder) Field(f *Field, v reflect.Value, n jsonx.Node) State {
	if n.Kind() == jsonx.Null {
		switch f.Shape.Kind {
		case Pointer, List, Map, Bytes, Any:
			return Absent
		case Custom:
			if f.Required {
				return Absent
			}
		}
	}
	if f.Source == Body {
		return stateOf(d.value(f.Shape, f.Rules, f.In(v), n))
	}
	d.enter(f.Name, -1)
	ok := d.value(f.Shape, f.Rules, f.In(v), n)
	d.leave()
	return stateOf(ok)
}

// value fills v from n, and checks all that is inside it. The rules on v itself are left
// to the caller, who may have to wait for its neighbours.
func (d *Decoder) value(s *Shape, r *Rules, v reflect.Value, n jsonx.Node) bool {
	before, kind := d.count, n.Kind()
	switch {
	case s.Kind == Pointer:
		if d.afford(1, s.Elem.Type.Size()) {
			d.value(s.Elem, r, settle(v), n)
		}
	case s.Kind == Nullable:
		v.Field(nullableSent).SetBool(true)
		if v.Field(nullableNull).SetBool(kind == jsonx.Null); kind != jsonx.Null {
			d.value(s.Elem, r, v.Field(nullableValue), n)
		}
	case s.Kind == Struct:
		if states := s.States(); d.afford(1, s.embedded) && d.Members(s, v, n, states) {
			d.Finish(s, v, states)
		}
	case s.Kind == List && kind == jsonx.Array:
		d.list(s, r, v, n)
	case s.Kind == Map && kind == jsonx.Object:
		d.entries(s, r, v, n)
	case s.Kind == Any:
		if kind != jsonx.Null {
			v.Set(reflect.ValueOf(anyOf(n)))
		}
	case s.Kind == Custom:
		if err := unmarshal(v, n.Raw()); err != nil {
			d.refusedBy(err)
		}
	case s.Kind == Quoted && kind == jsonx.String:
		d.document(s.Elem, nil, v, n.Text())
	case kind == jsonx.String && s.MayBeString() && s.Kind != Upload,
		kind == jsonx.Number && s.numeric(),
		(kind == jsonx.True || kind == jsonx.False) && s.Kind == Bool:
		scalar(d, s, v, n.Text())
	default:
		d.mismatch(s, n)
	}
	return d.count == before
}

// document fills v from JSON that came inside other text.
func (d *Decoder) document(s *Shape, r *Rules, v reflect.Value, data []byte) bool {
	tree, err := jsonx.Parse(data, LeastValues)
	if err != nil {
		return d.fail("must be " + s.noun() + ", written as JSON: " + err.Error())
	}
	defer tree.Release()
	return d.value(s, r, v, tree.Root())
}

func (d *Decoder) list(s *Shape, r *Rules, v reflect.Value, n jsonx.Node) {
	if d.notice(n); !d.size(r, v, n.Len()) {
		return
	}
	each := r.Inner()
	for i, item := range n.Children() {
		if d.Full() {
			return
		}
		d.enter("", i)
		if elem := v.Index(i); d.value(s.Elem, each, elem, item) {
			d.check(s.Elem, each, elem)
		}
		d.leave()
	}
}

// size makes room in the slice or array v for exactly n items.
func (d *Decoder) size(r *Rules, v reflect.Value, n int) bool {
	switch {
	case v.Kind() == reflect.Array:
		return v.Len() == n || d.fail(fmt.Sprintf("must have exactly %d items", v.Len()))
	case n == 0:
		v.Set(reflect.MakeSlice(v.Type(), 0, 0))
	case !d.admits(r, n, v.Type().Elem().Size()):
		return false
	default:
		v.Grow(n)
		v.SetLen(n)
	}
	return true
}

func (d *Decoder) entries(s *Shape, r *Rules, v reflect.Value, n jsonx.Node) {
	if d.notice(n); !d.admits(r, n.Len(), s.Key.Type.Size()+s.Elem.Type.Size()) {
		return
	}
	if v.Set(reflect.MakeMapWithSize(s.Type, n.Len())); n.Len() == 0 {
		return
	}
	key, elem := reflect.New(s.Key.Type).Elem(), reflect.New(s.Elem.Type).Elem()
	for _, member := range n.Children() {
		if d.Full() {
			return
		}
		name := string(member.Name())
		key.SetZero()
		elem.SetZero()
		d.enter(name, -1)
		named := scalar(d, s.Key, key, name) && (r == nil || d.check(s.Key, r.Keys, key))
		if !named && !d.Full() {
			last := &d.faults[len(d.faults)-1]
			last.Message = "has a name that " + last.Message
		}
		if d.value(s.Elem, r.Inner(), elem, member) {
			d.check(s.Elem, r.Inner(), elem)
		}
		if had := v.Len(); named {
			if v.SetMapIndex(key, elem); v.Len() == had {
				d.fail("names the same key as an earlier member")
			}
		}
		d.leave()
	}
}

func (d *Decoder) mismatch(s *Shape, n jsonx.Node) bool {
	sent := map[jsonx.Kind]string{jsonx.String: "a string", jsonx.Number: "a number", jsonx.Object: "an object", jsonx.Array: "an array"}[n.Kind()]
	if sent == "" {
		sent = string(n.Raw())
	}
	return d.fail("must be " + s.noun() + ", not " + sent)
}
