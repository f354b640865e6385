package shape

import (
	"reflect"
	"slices"
	"strings"

	"github.com/kickgo/kickgo/internal/boot"
	"github.com/kickgo/kickgo/internal/rules"
	"github.com/kickgo/kickgo/internal/suggest"
)

// A relation is a rule over several fields, with those fields found.
type relation struct {
	*rules.Relation
	others  []*Field
	message string
}

// RelationMessages words the rules of f that look at other fields.
func (f *Field) RelationMessages() []string {
	var messages []string
	for _, r := range f.relations {
		messages = append(messages, r.message)
	}
	return messages
}

// constrainAll reads the tags of a struct, after those of the structs that it holds by value.
func (b *builder) constrainAll(s *Shape) {
	at := slices.Index(b.later, s)
	if at < 0 {
		return
	}
	b.later = slices.Delete(b.later, at, at+1)
	for _, f := range s.Fields {
		held := f.Shape
		for held.Kind == List && held.Type.Kind() == reflect.Array {
			held = held.Elem
		}
		b.constrainAll(held)
		b.constrain(s, f, f.label)
	}
}

// constrain reads the upload, validate, default and example tags of a field of owner.
func (b *builder) constrain(owner *Shape, f *Field, name string) {
	b.files(f, name)
	if tag := f.Tag.Get("validate"); tag != "" {
		f.Rules = b.rules(tag, f.Shape, name)
		for i := range f.Rules.Relations {
			b.relate(owner, f, &f.Rules.Relations[i], name)
		}
	}
	f.Example, _ = b.literal(f, "example", name)
	var value reflect.Value
	if f.Default, value = b.literal(f, "default", name); f.Default != nil {
		switch {
		case f.Shape.Kind >= Bool && f.Shape.Kind <= String:
			f.fallback = value
		case f.Shape.holds(owner, map[*Shape]bool{}) && strings.Contains(string(f.Default), "{"):
			b.fault(name, boot.Faultf("has a default, but holds the type that it is part of, so filling it in might never end"))
			f.Default = nil
		}
		return
	}
	f.Required = f.Source == Path || f.Rules != nil && f.Rules.Required || f.Shape.Kind == Upload && !f.optional()
	if f.Required || f.Shape.Kind == Pointer || f.Shape.Kind == Nullable || f.optional() {
		return
	}

	// An absent field leaves its zero value, and a handler never gets a value that breaks a rule.
	defer func() {
		if cause := recover(); cause != nil {
			b.fault(name, boot.Faultf("has a check that panics on the zero value: %v", cause))
		}
	}()
	var d Decoder
	zero := reflect.New(f.Shape.Type).Elem()
	_, fixed := f.Shape.FixedLen()
	f.inner = f.Shape.Kind == Struct || f.Shape.Kind == List && fixed
	d.absent(f.Shape, f.Rules, zero)
	d.check(f.Shape, f.Rules, zero)
	f.Required = len(d.faults) > 0
}

// holds reports whether a value of s can be, or contain, one of other.
func (s *Shape) holds(other *Shape, seen map[*Shape]bool) bool {
	if s == other || s == nil || seen[s] {
		return s == other
	}
	seen[s] = true
	return s.Elem.holds(other, seen) || slices.ContainsFunc(s.Fields, func(f *Field) bool { return f.Shape.holds(other, seen) })
}

// optional reports whether the rules of f allow it to be left out, always or at times.
func (f *Field) optional() bool {
	return f.Rules != nil && f.Rules.Optional ||
		slices.ContainsFunc(f.relations, func(r relation) bool { return r.Effect != rules.Compares })
}

func (b *builder) rules(tag string, s *Shape, name string) *Rules {
	s = s.Value()
	own, keys, each, dives := rules.Split(tag)
	set, err := b.engine.Compile(own, s.checked())
	b.fault(name, err)
	r := &Rules{Set: set}
	switch {
	case !dives:
		return r
	case s.Kind != Map && (s.Kind != List || keys != ""):
		b.fault(name, boot.Faultf("is a %s, so it has no elements or keys for \"dive\" to reach", s.Type))
		return r
	case keys != "":
		r.Keys = b.rules(keys, s.Key, name)
	}
	if r.Each = b.rules(each, s.Elem, name); len(r.Each.Relations) > 0 || r.Keys != nil && len(r.Keys.Relations) > 0 {
		b.fault(name, boot.Faultf("has a rule about other fields after \"dive\"").Fixf("use a Check method: see validate.Checker"))
	}
	return r
}

func (b *builder) relate(owner *Shape, f *Field, r *rules.Relation, name string) {
	found := relation{Relation: r}
	var names []string
	for i, goName := range r.Fields {
		at := slices.IndexFunc(owner.Fields, func(other *Field) bool { return other.GoName == goName })
		if at < 0 {
			var known []string
			for _, other := range owner.Fields {
				known = append(known, other.GoName)
			}
			b.fault(name, boot.Faultf("has the rule %q on %s, which is not a field beside it", r.Name, goName).Fixf("%s", suggest.Hint(goName, known)))
			return
		}
		other := owner.Fields[at]
		b.fault(name, f.Rules.Admit(r, i, f.Shape.Value().checked(), other.Shape.Value().checked()))
		found.others, names = append(found.others, other), append(names, other.Name)
	}
	found.message = r.Message(names)
	f.relations = append(f.relations, found)
}
