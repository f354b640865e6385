package rules

import (
	"math"
	"reflect"
	"strconv"
	"unicode/utf8"

	"github.com/go-playground/validator/v10"
)

// A span is the sizes that pass a set whose built-in rules are all plain bounds, as most are.
// Validator reads a rule's parameter anew for each value, so it is asked only about the rest.
type span struct {
	least, most float64
	known       bool
}

func spanOf(t reflect.Type, all ...Rule) span {
	if reflect.PointerTo(t).Implements(reflect.TypeFor[validator.Valuer]()) { // it has another value checked in its place
		return span{}
	}
	const exact = 1 << 24 // up to here every kind of number compares alike
	s := span{math.Inf(-1), math.Inf(1), true}
	for _, rule := range all {
		if rule.custom != nil {
			continue
		}
		b, isBound := bounds[rule.Name]
		n, err := strconv.Atoi(rule.Param)
		if !isBound || err != nil || strconv.Itoa(n) != rule.Param || n < -exact || n > exact {
			return span{}
		}
		least, most := float64(n), float64(n)
		if b.strict {
			least, most = math.Nextafter(least, math.Inf(1)), math.Nextafter(most, math.Inf(-1))
		}
		if b.lower {
			s.least = max(s.least, least)
		}
		if b.upper {
			s.most = min(s.most, most)
		}
	}
	return s
}

// TooMany returns the message of a bound that a list or a map of n items is over, or "".
// It lets a decoder refuse the items before it makes room for them.
func (s *Set) TooMany(n int) string {
	for i := range s.Rules {
		if rule := &s.Rules[i]; rule.span.known && float64(n) > rule.span.most {
			return rule.Message
		}
	}
	return ""
}

// holds reports that v is known to pass.
func (s span) holds(v reflect.Value) bool {
	var size float64
	switch kind := v.Kind(); {
	case !s.known:
		return false
	case kind == reflect.String:
		size = float64(utf8.RuneCountInString(v.String()))
	case kind == reflect.Slice || kind == reflect.Map || kind == reflect.Array:
		size = float64(v.Len())
	case v.CanInt():
		size = float64(v.Int())
	case v.CanUint():
		size = float64(v.Uint())
	case v.CanFloat():
		size = v.Float()
	default:
		return false
	}
	return s.least <= size && size <= s.most
}
