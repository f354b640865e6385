package paging

import (
	"database/sql/driver"
	"fmt"
	"math"
	"reflect"
	"slices"
	"strings"
	"unicode/utf8"

	"github.com/kickgo/kickgo/internal/boot"
)

// An Op is how a [Condition] tests its columns.
type Op string

// The operators. All but Contains are written so in a filter tag.
const (
	Equal    Op = "="  // to one of the values
	NotEqual Op = "!=" // to all of the values, or NULL
	Less     Op = "<"
	AtMost   Op = "<="
	Greater  Op = ">"
	AtLeast  Op = ">="
	Null     Op = "null"     // the value says whether the column is NULL
	Contains Op = "contains" // each value is somewhere in one of the columns, in any case
)

// A Condition is a filter or a search that a caller has used.
type Condition struct {
	// Columns come from a tag. Only Contains has more than one.
	Columns []string
	Op      Op
	// Values come from the caller, and have the type of the input's field, or of its items.
	// There is at least one.
	Values []any
}

// These keep a statement within what databases take.
const (
	mostValues = 500
	mostSearch = 200
)

// A filter is a field of the input with a filter or a search tag.
type filter struct {
	param
	columns []string
	op      Op
	pointer bool // so "" is a value
}

// filterOf reads f's tag. Its fault completes "field X".
func filterOf(f reflect.StructField) (filter, *boot.Fault) {
	made := filter{param: paramOf(f), pointer: f.Type.Kind() == reflect.Pointer, op: Equal}
	tag, search := f.Tag.Get("filter"), f.Tag.Get("search")
	if column, op, has := strings.Cut(tag, " "); search != "" {
		made.columns, made.op = strings.Split(strings.ReplaceAll(search, " ", ""), ","), Contains
	} else if made.columns = []string{column}; has {
		made.op = Op(op)
	}
	item := f.Type
	if made.pointer {
		item = item.Elem()
	}
	several := item.Kind() == reflect.Slice
	if several {
		item = item.Elem()
	}
	always := f.Tag.Get("default") != "" || f.Tag.Get("path") != "" || slices.Contains(strings.Split(f.Tag.Get("validate"), ","), "required")

	switch {
	case tag != "" && search != "":
		return made, boot.Faultf("has both a filter and a search tag").Fixf("keep one")
	case slices.ContainsFunc(made.columns, func(column string) bool { return !identifier.MatchString(column) }),
		search == "" && !slices.Contains([]Op{Equal, NotEqual, Less, AtMost, Greater, AtLeast, Null}, made.op):
		return made, boot.Faultf("has the tag %q, which is not a filter or a search", tag+search).
			Fixf(`write search:"column,column", filter:"column", or filter:"column op" with one of != < <= > >= null`)
	case !f.IsExported(), item.Kind() == reflect.Pointer, several && item.Kind() == reflect.Uint8,
		!scalar(item) && !item.Implements(reflect.TypeFor[driver.Valuer]()):
		return made, boot.Faultf("cannot be a filter").Fixf("use an exported number, string, bool, time, UUID or driver.Valuer, or a pointer to or a slice of one")
	case several && made.op != Equal && made.op != NotEqual, made.op == Null && item.Kind() != reflect.Bool, made.op == Contains && item.Kind() != reflect.String:
		return made, boot.Faultf("is a %s, which does not fit %q", f.Type, made.op).Fixf("a slice takes = or !=, null needs a *bool, and a search needs a string")
	case !made.pointer && !several && item.Kind() != reflect.String && !always:
		return made, boot.Faultf("is a %s, so leaving it out would filter by its zero value", f.Type).Fixf("make it a *%s, require it, or give it a default", f.Type)
	}
	return made, nil
}

// values returns what the input has for f, which is nothing if it was left out, or a fault.
func (f *filter) values(in reflect.Value) (values []any, message string) {
	v := valueAt(in, f.index)
	switch {
	case !v.IsValid(), v.Kind() == reflect.String && v.Len() == 0 && !f.pointer:
		return nil, ""
	case v.Kind() == reflect.Slice && v.Len() > mostValues:
		return nil, fmt.Sprintf("must have at most %d items", mostValues)
	case v.Kind() == reflect.Slice:
		values = make([]any, v.Len())
		for i := range values {
			if message = unstorable(v.Index(i)); message != "" {
				return nil, message
			}
			values[i] = v.Index(i).Interface()
		}
		return values, ""
	case f.op != Contains:
		return []any{v.Interface()}, unstorable(v)
	case utf8.RuneCountInString(v.String()) > mostSearch:
		return nil, fmt.Sprintf("must have at most %d characters", mostSearch)
	}
	for word := range strings.FieldsSeq(v.String()) {
		values = append(values, word)
	}
	return values, unstorable(v)
}

// unstorable words the fault of a value that a database would refuse, or would cut short.
func unstorable(v reflect.Value) string {
	switch {
	case v.Kind() == reflect.String && strings.Contains(v.String(), "\x00"):
		return "must not hold a NUL character"
	case v.CanUint() && v.Uint() > math.MaxInt64:
		return fmt.Sprintf("must be at most %d", int64(math.MaxInt64))
	}
	return ""
}
