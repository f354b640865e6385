package validate

import (
	"reflect"

	"github.com/kickgo/kickgo/internal/boot"
	"github.com/kickgo/kickgo/internal/rules"
)

// A Rule is a word of your own for validate tags. List it in a module's Rules, and every
// route of the app can use it.
type Rule rules.Custom

// NewRule returns a rule for fields of type T, or of a type defined from T. The message
// completes a sentence about a field for which holds is false, such as "must be a slug".
func NewRule[T any](name, message string, holds func(T) bool) Rule {
	t := reflect.TypeFor[T]()
	rule := Rule{Site: boot.Caller(), Name: name, Message: message, Type: t}
	if holds == nil {
		return rule // boot reports it
	}
	rule.Holds = func(v reflect.Value) bool {
		if v.Type() != t {
			v = v.Convert(t)
		}
		value, _ := reflect.TypeAssert[T](v) // fails only for a nil interface
		return holds(value)
	}
	return rule
}

// WithSchema returns the rule with a JSON Schema form: state adds its keywords to a field's
// schema. Without one, the rule's message goes into the field's description.
func (r Rule) WithSchema(state func(*Schema)) Rule {
	r.State = state
	return r
}
