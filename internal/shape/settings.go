package shape

import (
	"reflect"

	"github.com/kickgo/kickgo/internal/rules"
)

// Settings is like [Input], but env tags name the fields, and the rules on a type that hides
// its text, as config.Secret does, check that text.
func Settings(t reflect.Type, engine *rules.Engine) (*Shape, error) {
	b := builder{engine: engine, shapes: map[reflect.Type]*Shape{}, settings: true}
	return b.done(b.shape(t, t.String()))
}

type revealer interface{ Reveal() string }

// nameTag returns the tag that names a member. A json:"-" hides no setting.
func (b *builder) nameTag(tag reflect.StructTag) string {
	if name, ok := tag.Lookup("env"); b.settings && (ok || tag.Get("json") == "-") {
		return name
	}
	return tag.Get("json")
}

// checked returns the type of the value that rules on s are given.
func (s *Shape) checked() reflect.Type {
	if s.hidden {
		return reflect.TypeFor[string]()
	}
	return s.Type
}

func reveal(v reflect.Value) reflect.Value {
	return reflect.ValueOf(new(v.Interface().(revealer).Reveal())).Elem()
}
