package shape

import (
	"reflect"

	"github.com/kickgo/kickgo/internal/rules"
)

// Finish completes the struct v once everything that was sent is in it: it fills in
// defaults, then runs each field's rules, then the struct's own Check.
func (d *Decoder) Finish(s *Shape, v reflect.Value, states []State) {
	before, related := d.count, false
	for i, f := range s.Fields {
		related = related || f.relations != nil
		switch state := states[i]; {
		case state == Refused:
			before = -1
		case state == Sent && f.Rules != nil:
			d.enter(f.Name, -1)
			states[i] = stateOf(d.check(f.Shape, f.Rules, f.In(v)))
			d.leave()
		case state == Sent:
		case f.Required:
			d.Fail(f.Name, "is required")
			states[i] = Refused
		case f.fallback.IsValid():
			f.In(v).Set(f.fallback)
		case f.Default != nil:
			d.document(f.Shape, nil, f.In(v), f.Default)
		case f.inner:
			d.enter(f.Name, -1)
			d.absent(f.Shape, f.Rules, f.In(v))
			d.leave()
		}
	}
	if related {
		d.relations(s, v, states)
	}
	if s.checks && d.count == before {
		for _, fault := range v.Addr().Interface().(selfChecker).Check() {
			d.Fail(fault.Field, fault.Message)
		}
	}
}

// absent completes and checks what the zero value v holds: a struct's fields, an array's items.
func (d *Decoder) absent(s *Shape, r *Rules, v reflect.Value) {
	if s.Kind == Struct {
		d.Finish(s, v, s.States())
	} else if n, fixed := s.FixedLen(); fixed && s.Kind == List {
		for i := range n {
			d.enter("", i)
			d.absent(s.Elem, r.Inner(), v.Index(i))
			d.check(s.Elem, r.Inner(), v.Index(i))
			d.leave()
		}
	}
}

// check runs the rules on v itself.
func (d *Decoder) check(s *Shape, r *Rules, v reflect.Value) bool {
	if r == nil {
		return true
	}
	if v = s.unwrap(v); !v.IsValid() {
		return true
	}
	message := r.Check(v)
	return message == "" || d.fail(message)
}

// unwrap returns the value that v holds, which is invalid if it holds none.
func (s *Shape) unwrap(v reflect.Value) reflect.Value {
	for ; v.IsValid(); s = s.Elem {
		switch {
		case s.Kind == Pointer:
			v = v.Elem()
		case s.hidden:
			return reveal(v)
		case s.Kind != Nullable:
			return v
		case v.Field(nullableSent).Bool() && !v.Field(nullableNull).Bool():
			v = v.Field(nullableValue)
		default:
			return reflect.Value{}
		}
	}
	return v
}

func (d *Decoder) relations(s *Shape, v reflect.Value, states []State) {
	operand := func(f *Field) rules.Operand {
		value := f.Shape.unwrap(f.In(v))
		given := states[f.Pos] == Sent && value.IsValid() && (value.Kind() != reflect.String || value.Len() > 0)
		return rules.Operand{Value: value, Given: given}
	}
	for _, f := range s.Fields {
		for _, r := range f.relations {
			known := states[f.Pos] != Refused
			others := make([]rules.Operand, len(r.others))
			for i, other := range r.others {
				others[i], known = operand(other), known && states[other.Pos] != Refused
			}
			if known && !f.Rules.Holds(r.Relation, operand(f), others) {
				d.Fail(f.Name, r.message)
				break
			}
		}
	}
}
