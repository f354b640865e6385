package rules

import (
	"encoding"
	"encoding/json"
	"errors"
	"fmt"
	"maps"
	"reflect"
	"slices"
	"strings"
	"time"

	"github.com/kickgo/kickgo/internal/boot"
	"github.com/kickgo/kickgo/internal/suggest"
)

// admit refuses a rule that validator would panic on, skip, or fail whatever the value.
func (e *Engine) admit(tag string, t reflect.Type) error {
	name, param, _ := strings.Cut(tag, "=")
	if _, ok := e.custom[name]; ok {
		return boot.Faultf("joins the rule %q to another with |, which only built-in rules allow", name).Fixf("write one rule that allows both")
	}
	if errors.Is(e.try(name, reflect.TypeFor[string]()), errUnknown) {
		names := slices.Concat(slices.Sorted(maps.Keys(e.custom)), commonNames())
		return boot.Faultf("has the unknown rule %q", name).Fixf("%s", suggest.Hint(name, names))
	}
	if slices.Contains([]string{"structonly", "nostructlevel", "skip_unless", "dive", "keys", "endkeys"}, name) ||
		strings.HasSuffix(name, "csfield") || strings.HasSuffix(name, "_field") {
		return boot.Faultf("has the rule %q, which Kick does not support there", name).
			Fixf("a Check method can test several fields together: see validate.Checker")
	}
	if t.Kind() == reflect.Interface || t.Kind() == reflect.Struct && !t.ConvertibleTo(reflect.TypeFor[time.Time]()) {
		return boot.Faultf("is a %s, which the rule %q cannot check", t, name).Fixf("write a rule for that type with validate.NewRule")
	}
	err := e.try(tag, t)
	if err == nil {
		err = misfit(name, param, t)
	}
	if err != nil {
		return boot.Faultf("is a %s, which does not fit the rule %q: %w", t, tag, err)
	}
	return nil
}

var errUnknown = errors.New("unknown rule")

// try runs tag on a zero value, since a panic is validator's only way to refuse a tag.
func (e *Engine) try(tag string, t reflect.Type) (err error) {
	defer func() {
		if cause := recover(); cause != nil {
			if err = fmt.Errorf("%v", cause); strings.HasPrefix(err.Error(), "Undefined validation function") {
				err = errUnknown
			}
		}
	}()
	_ = e.validator.Var(reflect.New(t).Interface(), tag)
	return nil
}

// misfit finds the rules that validator runs on a t without complaint, but not as they read.
func misfit(name, param string, t reflect.Type) error {
	_, isBound := bounds[name]
	_, isForm := forms[name]
	switch {
	case name == "oneof":
		_, err := choices(param, t)
		return err
	case name == "unique":
		return comparesItems(t.Elem(), param)
	case isBound && t.Kind() == reflect.Struct && param != "":
		return errors.New("a time can only be compared with the present, by gt or lt without a parameter")
	case isBound && t == reflect.TypeFor[json.Number]():
		return errors.New("it would count characters; use an integer or a float")
	case (isBound || name == "eq" || name == "ne") && t.Kind() == reflect.Array && reflect.PointerTo(t).Implements(reflect.TypeFor[encoding.TextUnmarshaler]()):
		return errors.New("it would count the items of the Go array, which are always as many, and not the text")
	case !isForm || readsAsText(name, t):
		return nil
	case unit(t) == "item":
		return errors.New(`it checks text; put "dive" before it to check each item`)
	}
	return errors.New("it checks text")
}

// readsAsText reports whether validator can apply the named rule on text to a t.
func readsAsText(name string, t reflect.Type) bool {
	zero := reflect.Zero(t)
	switch {
	case t.Kind() == reflect.String:
		return true
	case name == "number", name == "numeric":
		return zero.CanInt() || zero.CanUint() || zero.CanFloat()
	case name == "json":
		return unit(t) == "byte"
	}
	return (strings.HasPrefix(name, "uuid") || name == "ulid") && t.Implements(reflect.TypeFor[fmt.Stringer]())
}

// comparesItems checks that unique can put items of type t, or the named field of them, in a
// Go map. If it cannot, validator panics on the first list that is not empty.
func comparesItems(t reflect.Type, field string) error {
	t = indirect(t)
	if field != "" {
		var f reflect.StructField
		if t.Kind() == reflect.Struct {
			f, _ = t.FieldByName(field)
		}
		if f.Type == nil || !f.IsExported() {
			return fmt.Errorf("its items have no exported field %s", field)
		}
		t = indirect(f.Type)
	}
	if !hashable(t) {
		return fmt.Errorf("it cannot compare values of type %s", t)
	}
	return nil
}

func indirect(t reflect.Type) reflect.Type {
	if t.Kind() == reflect.Pointer {
		return t.Elem()
	}
	return t
}

func hashable(t reflect.Type) bool {
	switch t.Kind() {
	case reflect.Array:
		return hashable(t.Elem())
	case reflect.Struct:
		for f := range t.Fields() {
			if !hashable(f.Type) {
				return false
			}
		}
	}
	return t.Comparable() && t.Kind() != reflect.Interface
}
