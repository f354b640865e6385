package paging

import (
	"reflect"
	"strings"
	"time"
)

// A statement is SQL from FROM on. Its text is the developer's query, columns from tags and
// the constants in this file. A caller's value gets in only through arg.
type statement struct {
	strings.Builder
	dialect Dialect
	args    []any
	time    func(time.Time) any
	where   bool // WHERE has been written
}

func (s *statement) write(parts ...string) {
	for _, part := range parts {
		_, _ = s.WriteString(part) // it cannot fail
	}
}

// arg adds an argument, and returns its placeholder.
func (s *statement) arg(value any) string {
	if s.args = append(s.args, value); s.dialect == Postgres {
		return placeholder(len(s.args), value)
	}
	return "?"
}

// value is arg for a filter's value.
func (s *statement) value(value any) string {
	if t, ok := value.(time.Time); ok {
		if value = t.UTC(); s.time != nil {
			value = s.time(t.UTC())
		}
	}
	return s.arg(value)
}

// quote names the table too, without which SQLite takes an unknown column for a string.
func quote(column string) string { return `list."` + column + `"` }

func (s *statement) and() {
	if s.where {
		s.write(" AND ")
	} else {
		s.write(" WHERE ")
	}
	s.where = true
}

// source makes the developer's query a subquery, so that no filter can widen it.
func (s *statement) source(query string, where []Condition) {
	s.write(" FROM (", strings.TrimRight(query, "; \t\r\n"), "\n) AS list") // the query may end in a comment
	for _, c := range where {
		s.and()
		switch column := quote(c.Columns[0]); c.Op {
		case Equal:
			s.write(column, " IN ")
			s.set(c.Values)
		case NotEqual:
			s.write("(", column, " IS NULL OR ", column, " NOT IN ")
			s.set(c.Values)
			s.write(")")
		case Null:
			if s.write(column, " IS "); !reflect.ValueOf(c.Values[0]).Bool() {
				s.write("NOT ")
			}
			s.write("NULL")
		case Contains:
			s.search(c.Columns, c.Values)
		default:
			s.write(column, " ", string(c.Op), " ", s.value(c.Values[0]))
		}
	}
}

func (s *statement) set(values []any) {
	before := "("
	for _, value := range values {
		s.write(before, s.value(value))
		before = ", "
	}
	s.write(")")
}

var wildcards = strings.NewReplacer("!", "!!", "%", "!%", "_", "!_")

func (s *statement) search(columns []string, words []any) {
	like := " LIKE "
	if s.dialect == Postgres {
		like = " ILIKE "
	}
	before := "("
	for _, word := range words {
		pattern := "%" + wildcards.Replace(word.(string)) + "%"
		for _, column := range columns {
			s.write(before, quote(column), like, s.arg(pattern), " ESCAPE '!'")
			before = " OR "
		}
		before = ") AND ("
	}
	s.write(")")
}

func (s *statement) page(order []Order, after []any, limit, offset int64) {
	if after != nil {
		s.and()
		s.past(order, after)
	}
	before := " ORDER BY "
	for _, o := range order {
		if s.write(before, quote(o.Column)); o.Descending {
			s.write(" DESC")
		}
		if before = ", "; o.key.nullable {
			s.write(" NULLS LAST")
		}
	}
	if s.write(" LIMIT ", s.arg(limit)); offset > 0 {
		s.write(" OFFSET ", s.arg(offset))
	}
}

// past writes that a row sorts after the given values, as a >= x AND (a > x OR …), whose
// first part lets an index seek. Each key can have its own direction, unlike in (a, b) > (x, y).
func (s *statement) past(order []Order, values []any) {
	o, value := order[0], values[0]
	column, beyond := quote(o.Column), " >"
	if o.Descending {
		beyond = " <"
	}
	switch {
	case len(order) == 1:
		s.write(column, beyond, " ", s.arg(value))
	case value == nil:
		s.write("(", column, " IS NULL AND ")
		s.past(order[1:], values[1:])
		s.write(")")
	default:
		if s.write("("); o.key.nullable {
			s.write(column, " IS NULL OR ")
		}
		s.write(column, beyond, "= ", s.arg(value), " AND (", column, beyond, " ", s.arg(value), " OR ")
		s.past(order[1:], values[1:])
		s.write("))")
	}
}
