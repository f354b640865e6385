package rules

import (
	"fmt"
	"reflect"
	"strings"

	"github.com/kickgo/kickgo/internal/boot"
)

// A Relation is a rule that looks at other fields of the same struct. Validator would take
// a zero for an absent field, so Kick supplies the fields and it only compares values.
type Relation struct {
	Name   string
	Effect Effect
	Fields []string // Go names
	values []string // what each field is compared with, for _if and _unless
	when   condition
}

// Effect is what a relation asks of its own field.
type Effect uint8

// The effects.
const (
	Compares Effect = iota
	Requires
	Excludes
)

type condition struct {
	words  string
	byText bool // a field counts when it has the given value, not when it is sent
	negate bool
	all    bool
}

var conditions = map[string]condition{
	"with":        {words: "is sent"},
	"with_all":    {words: "is sent", all: true},
	"without":     {words: "is not sent", negate: true},
	"without_all": {words: "is not sent", negate: true, all: true},
	"if":          {words: "is", byText: true, all: true},
	"unless":      {words: "is not", byText: true, negate: true, all: true},
}

var comparisons = map[string]string{
	"eqfield": "must equal", "nefield": "must differ from",
	"gtfield": "must be greater than", "gtefield": "must not be less than",
	"ltfield": "must be less than", "ltefield": "must not be greater than",
	"fieldcontains": "must contain", "fieldexcludes": "must not contain",
}

func parseRelation(name, param string) (r Relation, ok bool, err error) {
	r = Relation{Name: name, Fields: words(param)}
	if _, ok = comparisons[name]; !ok {
		effect, suffix, _ := strings.Cut(name, "_")
		r.Effect = map[string]Effect{"required": Requires, "excluded": Excludes}[effect]
		if r.when, ok = conditions[suffix]; !ok || r.Effect == Compares {
			return Relation{}, false, nil
		}
	}
	if len(r.Fields) == 0 || r.when.byText && len(r.Fields)%2 != 0 {
		return Relation{}, true, boot.Faultf("has the rule %q without the field, or the field and value, that it needs", name)
	}
	if pairs := r.Fields; r.when.byText {
		r.Fields = nil
		for i := 0; i < len(pairs); i += 2 {
			r.Fields, r.values = append(r.Fields, pairs[i]), append(r.values, pairs[i+1])
		}
	}
	return r, true, nil
}

// Admit checks at boot that r, on a field of type own, can read its i-th field, of type other.
func (s *Set) Admit(r *Relation, i int, own, other reflect.Type) error {
	switch {
	case r.when.byText:
		return s.engine.admit("eq="+r.values[i], other)
	case r.Effect == Compares && own.Kind() != other.Kind():
		return boot.Faultf("is a %s, which the rule %q cannot compare with a %s", own, r.Name, other)
	case r.Effect == Compares && own.Kind() == reflect.String && (strings.HasPrefix(r.Name, "gt") || strings.HasPrefix(r.Name, "lt")):
		return boot.Faultf("is a %s, of which the rule %q would compare only the length", own, r.Name).
			Fixf("use a time.Time or a number, or a Check method: see validate.Checker")
	case r.Effect == Compares && own.Kind() == reflect.Array && (own != other || !hashable(own) || r.Name != "eqfield" && r.Name != "nefield"):
		return boot.Faultf("is a %s, which the rule %q cannot compare with a %s", own, r.Name, other).Fixf("use a Check method: see validate.Checker")
	case r.Effect == Compares:
		return s.engine.admit(r.Name, own)
	}
	return nil
}

// Message words r, given the names that callers use for its fields.
func (r *Relation) Message(names []string) string {
	if r.Effect == Compares {
		return comparisons[r.Name] + " " + strings.Join(names, " ")
	}
	clauses := make([]string, len(names))
	for i, name := range names {
		clauses[i] = name + " " + r.when.words
		if r.when.byText {
			clauses[i] += fmt.Sprintf(" %q", r.values[i])
		}
	}
	demand, joint := "is required when ", " or "
	if r.Effect == Excludes {
		demand = "must be left out when "
	}
	if r.when.all {
		joint = " and "
	}
	return demand + strings.Join(clauses, joint)
}

// An Operand is a field that a relation reads.
type Operand struct {
	Value reflect.Value // addressable; invalid behind a nil pointer or a null
	Given bool          // sent, and not as "" or null
}

// blank reports that o has no value, from the caller or from a default.
func (o Operand) blank() bool { return !o.Value.IsValid() || !o.Given && o.Value.IsZero() }

// Holds reports whether own and others satisfy r.
func (s *Set) Holds(r *Relation, own Operand, others []Operand) bool {
	if r.Effect == Compares {
		other := others[0]
		if !own.Given && (s.Optional || !own.Value.IsValid()) {
			return true
		}
		if r.Name != "eqfield" && (own.blank() || other.blank()) {
			return true // there is nothing to compare
		}
		if own.Value.Kind() == reflect.Array { // such as a UUID: validator would compare only the lengths
			return other.Value.IsValid() && own.Value.Equal(other.Value) == (r.Name == "eqfield")
		}
		return other.Value.IsValid() && s.engine.validator.VarWithValue(own.Value.Interface(), other.Value.Interface(), r.Name) == nil
	}
	count := 0
	for i, other := range others {
		counts := other.Given
		if r.when.byText {
			counts = other.Value.IsValid() && s.engine.validator.Var(other.Value.Interface(), "eq="+r.values[i]) == nil
		}
		if counts != r.when.negate {
			count++
		}
	}
	applies := count == len(others) || count > 0 && !r.when.all
	return !applies || own.Given == (r.Effect == Requires)
}
