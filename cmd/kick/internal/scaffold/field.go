package scaffold

import (
	"fmt"
	"maps"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"github.com/kickgo/kickgo/cmd/kick/internal/names"
	"github.com/kickgo/kickgo/internal/suggest"
)

// A fieldType is how a kind of value is held, checked and tested. Its samples are Go literals.
type fieldType struct {
	Go, SQL, rules     string
	Sample, Other, Bad string
	Searched           bool
}

var fieldTypes = map[string]fieldType{
	"string": {"string", "TEXT", "min=1,max=200", `"first"`, `"second"`, `""`, true},
	"text":   {"string", "TEXT", "min=1,max=10000", `"Some text"`, `"Other text"`, `""`, true},
	"email":  {"string", "TEXT", "email,max=254", `"ada@example.com"`, `"bob@example.com"`, `"ada"`, true},
	"url":    {"string", "TEXT", "http_url,max=2000", `"https://example.com/a"`, `"https://example.com/b"`, `"nowhere"`, false},
	"int":    {"int64", "INTEGER", "", `1.0`, `0.0`, `1.5`, false},
	"float":  {"float64", "REAL", "", `1.5`, `0.0`, `"many"`, false},
	"bool":   {"bool", "INTEGER", "", `true`, `false`, `"perhaps"`, false},
	"date":   {"string", "TEXT", "datetime=2006-01-02", `"2030-01-31"`, `"2030-02-28"`, `"2030-02-30"`, false},
	"time":   {"time.Time", "DATETIME", "", `"2030-01-31T09:00:00Z"`, `"2030-02-28T17:30:00Z"`, `"noon"`, false},
	"enum":   {Go: "string", SQL: "TEXT", Bad: `"none of them"`},
}

// A field is a column of a resource.
type field struct {
	names.Name
	fieldType
	Kind     string
	Optional bool
}

// enumValue leaves out all that a struct tag, a rule or JSON would read as syntax.
var enumValue = regexp.MustCompile(`^[\pL\pN_.+/-]+$`)

// parseField reads name, name:type or name:type:optional.
func parseField(text string) (f field, err error) {
	name, rest, typed := strings.Cut(text, ":")
	if f.Name, err = names.Parse(name); err != nil {
		return f, err
	}
	if !typed {
		rest = "string"
	}
	rest, f.Optional = strings.CutSuffix(rest, ":optional")
	kind, values, hasValues := strings.Cut(rest, "=")
	var known bool
	f.Kind = kind
	switch f.fieldType, known = fieldTypes[kind]; {
	case strings.Contains(rest, ":"):
		return f, fmt.Errorf("field %q: write name:type, or name:type:optional", text)
	case !known:
		kinds := slices.Sorted(maps.Keys(fieldTypes))
		return f, fmt.Errorf("field %s has the unknown type %q; the types are %s", name, kind, strings.TrimSpace(strings.Join(kinds, ", ")+"\n"+suggest.Hint(kind, kinds)))
	case hasValues != (kind == "enum"):
		return f, fmt.Errorf("field %q: an enum, and no other type, has values, as in status:enum=draft,sent", text)
	case hasValues:
		choices := strings.Split(values, ",")
		for i, choice := range choices {
			// Validator reads 0x2C and 0x7C in a rule as a comma and a bar.
			if !enumValue.MatchString(choice) || strings.Contains(choice, "0x2C") || strings.Contains(choice, "0x7C") || slices.Contains(choices[:i], choice) {
				return f, fmt.Errorf("field %s cannot have the value %q: give each once, in letters, digits and _ . + / -", name, choice)
			}
		}
		f.rules, f.Sample, f.Other = "oneof="+strings.Join(choices, " "), strconv.Quote(choices[0]), strconv.Quote(choices[len(choices)-1])
	}
	return f, nil
}

// Required reports whether a new record must have the field. A bool is false unless it is sent.
func (f field) Required() bool { return !f.Optional && f.Kind != "bool" }

// Stored is its type in a record, and in the input that creates one.
func (f field) Stored() string {
	if f.Optional {
		return "*" + f.Go
	}
	return f.Go
}

// Rules is its validate tag, with a space before it, if it has one.
func (f field) Rules(creating bool) string {
	rules := f.rules
	if creating && f.Required() {
		rules = strings.TrimSuffix("required,"+strings.TrimPrefix(rules, "min=1,"), ",")
	}
	if rules == "" {
		return ""
	}
	return " validate:" + strconv.Quote(rules)
}

// Filtered reports whether a list can be filtered by it, under a name that lists do not use.
func (f field) Filtered() bool {
	return (f.Kind == "bool" || f.Kind == "enum") && !slices.Contains([]string{"Page", "Limit", "Sort", "Search", "Q", "ByPage"}, f.Pascal())
}

// Sorted reports whether a list can be sorted by it.
func (f field) Sorted() bool { return f.Kind != "text" }

// Doc is its description, for people and models.
func (f field) Doc(of names.Name) string {
	hint := map[string]string{"date": ", as YYYY-MM-DD", "time": ", such as 2030-01-31T09:00:00Z"}[f.Kind]
	if f.Kind == "bool" {
		return fmt.Sprintf("The %s flag of the %s", f.Name, of)
	}
	return fmt.Sprintf("The %s of the %s%s", f.Name, of, hint)
}
