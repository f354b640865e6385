// Package rules compiles validate tags. go-playground/validator does the checking; this
// package decides at boot whether a rule exists and fits its field, what to tell a caller
// who breaks it, and how JSON Schema states it.
package rules

import (
	"errors"
	"reflect"
	"strings"

	"github.com/go-playground/validator/v10"
	"github.com/google/jsonschema-go/jsonschema"

	"github.com/kickgo/kickgo/internal/boot"
)

// A Custom is a rule that an app adds.
type Custom struct {
	Site    boot.Site
	Name    string
	Message string
	Type    reflect.Type
	Holds   func(reflect.Value) bool
	State   func(*jsonschema.Schema) // nil if JSON Schema cannot state the rule
}

// An Engine knows one app's rules.
type Engine struct {
	validator *validator.Validate
	custom    map[string]Custom
}

// NewEngine returns an engine with validator's rules and the given ones.
// It is usable even if it comes with an error.
func NewEngine(custom ...Custom) (*Engine, error) {
	e := &Engine{validator: validator.New(), custom: map[string]Custom{}}
	var faults []error
	for _, c := range custom {
		first, taken := e.custom[c.Name]
		switch {
		case c.Name == "" || strings.ContainsAny(c.Name, ",=| "):
			faults = append(faults, c.Site.Faultf("%q cannot name a rule", c.Name).Fixf("use letters, digits and underscores"))
		case c.Message == "" || c.Holds == nil:
			faults = append(faults, c.Site.Faultf("the rule %q needs both a message and a function", c.Name))
		case taken && first.Site != c.Site:
			faults = append(faults, c.Site.Faultf("the rule %q is already defined at %s", c.Name, first.Site))
		case !errors.Is(e.try(c.Name, reflect.TypeFor[string]()), errUnknown):
			faults = append(faults, c.Site.Faultf("the rule %q is built in", c.Name).Fixf("give yours another name"))
		default:
			e.custom[c.Name] = c
		}
	}
	return e, errors.Join(faults...)
}

// A Set is the rules on one value.
type Set struct {
	Required  bool // must be sent, and not as ""
	OmitEmpty bool // no check when absent or ""
	Optional  bool // no check when absent
	OmitZero  bool // no check on a zero value
	Rules     []Rule
	Relations []Relation

	engine  *Engine
	builtin string // all of validator's rules as one tag, so that a good value costs one call
	span    span
}

// A Rule is a check on a single value.
type Rule struct {
	Name, Param string
	Message     string
	tag         string
	custom      *Custom
	span        span
}

// Split parts a tag into the rules for the value, for its keys and for its elements.
func Split(tag string) (own, keys, each string, dives bool) {
	parts := strings.Split(tag, ",")
	for i, part := range parts {
		if parts[i] = strings.TrimLeft(part, " "); !strings.Contains(part, "=") { // a parameter may end in a space
			parts[i] = strings.TrimSpace(part)
		}
	}
	own, each, dives = strings.Cut(","+strings.Join(parts, ",")+",", ",dive,")
	if rest, ok := strings.CutPrefix(each, "keys,"); ok {
		keys, each, _ = strings.Cut(rest, "endkeys,")
	}
	return strings.Trim(own, ","), strings.Trim(keys, ","), strings.Trim(each, ","), dives
}

// Compile reads one of the parts that [Split] returns, for values of type t.
func (e *Engine) Compile(tag string, t reflect.Type) (*Set, error) {
	set := &Set{engine: e}
	var builtin []string
	var faults []error
	for part := range strings.SplitSeq(tag, ",") {
		name, param, _ := strings.Cut(part, "=")
		name = strings.TrimSpace(name)
		if set.modify(name) {
			continue
		}
		if relation, ok, err := parseRelation(name, param); ok {
			set.Relations, faults = append(set.Relations, relation), append(faults, err)
			continue
		}
		rule, err := e.rule(name, param, t)
		if err != nil {
			faults = append(faults, err)
			continue
		}
		rule.span = spanOf(t, rule)
		set.Rules = append(set.Rules, rule)
		if rule.custom == nil {
			builtin = append(builtin, rule.tag)
		}
	}
	set.builtin, set.span = strings.Join(builtin, ","), spanOf(t, set.Rules...)
	return set, errors.Join(faults...)
}

// modify applies a word that says when the other rules hold.
func (s *Set) modify(word string) bool {
	switch word {
	case "", "-":
	case "required":
		s.Required = true
	case "omitempty":
		s.Optional, s.OmitEmpty = true, true
	case "omitzero":
		s.Optional, s.OmitZero = true, true
	case "omitnil":
		s.Optional = true
	default:
		return false
	}
	return true
}

func (e *Engine) rule(name, param string, t reflect.Type) (Rule, error) {
	if c, ok := e.custom[name]; ok {
		switch {
		case param != "":
			return Rule{}, boot.Faultf("gives the rule %q a parameter, which it does not take", name)
		case !t.AssignableTo(c.Type) && (t.Kind() != c.Type.Kind() || !t.ConvertibleTo(c.Type)):
			return Rule{}, boot.Faultf("is a %s, but its rule %q is for %s", t, name, c.Type)
		}
		return Rule{Name: name, Message: c.Message, custom: &c}, nil
	}
	tag := name
	if param != "" {
		tag += "=" + param
	}
	var messages []string
	for choice := range strings.SplitSeq(tag, "|") {
		if err := e.admit(choice, t); err != nil {
			return Rule{}, err
		}
		messages = append(messages, message(choice, t))
	}
	if len(messages) > 1 {
		return Rule{Message: strings.Join(messages, ", or "), tag: tag}, nil
	}
	return Rule{Name: name, Param: unescape.Replace(param), Message: messages[0], tag: tag}, nil
}

// unescape undoes validator's way of writing a comma or a bar in a parameter.
var unescape = strings.NewReplacer("0x2C", ",", "0x7C", "|")

// Check returns the message of the first rule that the addressable value v breaks, or "".
func (s *Set) Check(v reflect.Value) string {
	if sentEmpty(v) {
		if s.Required {
			return "must not be empty"
		}
		if s.OmitEmpty {
			return ""
		}
	}
	if len(s.Rules) == 0 || s.OmitZero && v.IsZero() {
		return ""
	}
	broken := s.builtin != "" && !s.span.holds(v) && s.engine.validator.Var(v.Addr().Interface(), s.builtin) != nil
	for i := range s.Rules {
		switch rule := &s.Rules[i]; {
		case rule.custom != nil:
			if !rule.custom.Holds(v) {
				return rule.Message
			}
		case broken && s.engine.validator.Var(v.Addr().Interface(), rule.tag) != nil:
			return rule.Message
		}
	}
	return ""
}

// sentEmpty reports whether v is what "" decodes to.
func sentEmpty(v reflect.Value) bool {
	return (v.Kind() == reflect.String || v.Kind() == reflect.Slice && unit(v.Type()) == "byte") && v.Len() == 0
}
