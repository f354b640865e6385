package rules

import (
	"reflect"
	"regexp"
	"strconv"
	"strings"
	"time"

	"github.com/google/jsonschema-go/jsonschema"
)

// State adds the set to s, the schema of a value of type t, and returns the messages of the
// rules that JSON Schema cannot state. Validator sees the Go value, so its rules become
// keywords only if the wire shows that value directly.
func (set *Set) State(s *jsonschema.Schema, t reflect.Type, direct bool) (unstated []string) {
	if set.Required && s.Type == "string" && sentEmpty(reflect.Zero(t)) {
		raise(&s.MinLength, 1)
	}
	for _, rule := range set.Rules {
		switch {
		case rule.custom != nil && rule.custom.State != nil:
			rule.custom.State(s)
		case rule.custom != nil || !direct || set.OmitZero || !rule.state(s, t):
			unstated = append(unstated, rule.Message)
		}
	}
	return unstated
}

func (r Rule) state(s *jsonschema.Schema, t reflect.Type) bool {
	if b, ok := bounds[r.Name]; ok {
		return b.state(s, r.Param, t)
	}
	isText := t.Kind() == reflect.String
	switch f := forms[r.Name]; {
	case r.Name == "oneof" && s.Enum == nil:
		s.Enum, _ = choices(r.Param, t) // admit has checked them
	case r.Name == "eq" && isText && s.Enum == nil:
		s.Enum = []any{r.Param}
	case r.Name == "eq" && t.Kind() == reflect.Bool:
		want, _ := strconv.ParseBool(r.Param)
		s.Enum = []any{want}
	case r.Name == "eq" && !isText:
		return bounds["len"].state(s, r.Param, t)
	case r.Name == "unique" && r.Param == "" && s.Type == "array":
		s.UniqueItems = true
	case !isText:
		return false
	case r.Name == "datetime" && r.Param == time.DateOnly:
		s.Format = "date"
	case r.Name == "datetime" && r.Param == time.RFC3339:
		s.Format = "date-time"
	case f.format != "" && s.Format == "":
		s.Format = f.format
	case f.pattern != "" && s.Pattern == "":
		s.Pattern = strings.ReplaceAll(f.pattern, "%s", regexp.QuoteMeta(r.Param))
	default:
		return false
	}
	return true
}

func (b bound) state(s *jsonschema.Schema, param string, t reflect.Type) bool {
	n, err := strconv.ParseFloat(param, 64)
	if d, durationErr := time.ParseDuration(param); durationErr == nil {
		n, err = float64(d), nil
	}
	if err != nil {
		return false
	}
	switch s.Type {
	case "string":
		if t.Kind() != reflect.String {
			return false
		}
		b.count(&s.MinLength, &s.MaxLength, int(n))
	case "array":
		b.count(&s.MinItems, &s.MaxItems, int(n))
	case "object":
		b.count(&s.MinProperties, &s.MaxProperties, int(n))
	case "integer", "number":
		least, most := &s.Minimum, &s.Maximum
		if b.strict {
			least, most = &s.ExclusiveMinimum, &s.ExclusiveMaximum
		}
		if b.lower {
			raise(least, n)
		}
		if b.upper {
			lower(most, n)
		}
	default:
		return false
	}
	return true
}

func (b bound) count(least, most **int, n int) {
	step := 0
	if b.strict {
		step = 1
	}
	if b.lower {
		raise(least, max(0, n+step))
	}
	if b.upper {
		lower(most, max(0, n-step))
	}
}

func raise[N int | float64](limit **N, n N) {
	if *limit == nil || **limit < n {
		*limit = &n
	}
}

func lower[N int | float64](limit **N, n N) {
	if *limit == nil || **limit > n {
		*limit = &n
	}
}
