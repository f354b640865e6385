// Package validate checks input against the rules in its struct tags, and states the same
// rules as JSON Schema.
//
// Routes do this by themselves. Come here to add a rule ([NewRule]), to check several
// fields together ([Checker]), to give a type its own schema ([Schemer]), or to read JSON
// that does not arrive through a route ([For]).
//
// The rules are those of go-playground/validator, with one difference: Kick knows what was
// sent, so absent, zero and null are three things.
//
//   - required accepts a sent 0 or false, but not "".
//   - omitempty skips an absent value or "", but checks a sent 0.
//   - A default fills only what is absent.
//   - A pointer takes null as absent, and has no rules to meet when absent, apart from required.
//   - Any other field is required exactly when its zero value would break a rule.
//   - Rules on nested structs run without dive.
package validate

import (
	"math"
	"net/http"
	"reflect"

	"github.com/google/jsonschema-go/jsonschema"

	"github.com/kickgo/kickgo/internal/boot"
	"github.com/kickgo/kickgo/internal/jsonx"
	"github.com/kickgo/kickgo/internal/rules"
	"github.com/kickgo/kickgo/internal/schema"
	"github.com/kickgo/kickgo/internal/shape"
	"github.com/kickgo/kickgo/kick/problem"
)

// Schema is a JSON Schema.
type Schema = jsonschema.Schema

// A Checker is a struct with a check that spans its fields. Check runs after each field has
// passed its own rules, and names fields as callers do, relative to the struct. It is also
// called at boot, to learn whether a nested struct can be left out.
type Checker interface {
	Check() []problem.FieldError
}

// A Schemer is a type that states its own schema, usually because it has its own JSON form.
// JSONSchema is called at boot, on a zero value.
type Schemer interface {
	JSONSchema() *Schema
}

// A Plan reads and checks values of type T. It is safe for concurrent use.
type Plan[T any] struct{ shape *shape.Shape }

// For compiles the tags of T. Its error lists every mistake in them.
func For[T any](custom ...Rule) (*Plan[T], error) {
	site, t := boot.Caller(), reflect.TypeFor[T]()
	all := make([]rules.Custom, len(custom))
	for i, rule := range custom {
		all[i] = rules.Custom(rule)
	}
	engine, err := rules.NewEngine(all...)
	if err != nil {
		return nil, err
	}
	s, err := shape.Input(t, engine)
	if err != nil {
		return nil, site.Within(t.String(), err)
	}
	return &Plan[T]{s}, nil
}

// Decode reads JSON as a route reads its body. The error is a [*problem.Problem]: 400 for
// bad syntax, or 422 with every broken rule. It sets no limit on the size of data.
func (p *Plan[T]) Decode(data []byte) (T, error) {
	var value, none T
	tree, err := jsonx.Parse(jsonx.TrimBOM(data), math.MaxInt)
	if err != nil {
		return none, problem.New(http.StatusBadRequest, "the input is not valid JSON: %v", err)
	}
	defer tree.Release()
	var d shape.Decoder
	d.Decode(p.shape, reflect.ValueOf(&value).Elem(), tree.Root())
	if err := d.Err(); err != nil {
		return none, err
	}
	return value, nil
}

// Schema returns the JSON Schema of what Decode accepts. A rule that has no JSON Schema
// form is stated in its field's description.
func (p *Plan[T]) Schema() *Schema {
	return (&schema.Writer{Nulls: true}).Value(p.shape, nil)
}
