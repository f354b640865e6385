package paging

import (
	"cmp"
	"errors"
	"reflect"
	"regexp"
	"strings"
	"time"

	"github.com/kickgo/kickgo/internal/boot"
)

// A key is a field of a row that the list can be sorted by.
type key struct {
	name     string // as callers write it; empty if they never see it
	column   string
	index    []int
	typ      reflect.Type // past a pointer
	nullable bool
	unique   bool
}

var (
	identifier = regexp.MustCompile(`^[A-Za-z_]\w*$`)
	timeType   = reflect.TypeFor[time.Time]()
)

// keysOf reads the sort tags of a row.
func keysOf(row reflect.Type) ([]*key, error) {
	var keys []*key
	var faults []error
	unique := 0
	for _, f := range fieldsOf(row, nil, nil) {
		tag, ok := f.Tag.Lookup("sort")
		if !ok {
			continue
		}
		column, option, _ := strings.Cut(tag, ",")
		name, _, _ := strings.Cut(f.Tag.Get("json"), ",")
		k := &key{name: cmp.Or(name, f.Name), column: column, index: f.Index, typ: f.Type, unique: option == "unique"}
		if k.nullable = k.typ.Kind() == reflect.Pointer; k.nullable {
			k.typ = k.typ.Elem()
		}
		if k.name == "-" {
			k.name = ""
		}
		if k.unique {
			unique++
		}
		switch label := row.String() + "." + f.Name; {
		case !identifier.MatchString(column) || option != "" && !k.unique:
			faults = append(faults, boot.Faultf("field %s has the sort tag %q", label, tag).Fixf(`write sort:"column" or sort:"column,unique"; give an expression a name in the query`))
		case !f.IsExported() || !scalar(k.typ) && !hasText(k.typ):
			faults = append(faults, boot.Faultf("field %s cannot be sorted by", label).Fixf("use an exported number, string, bool, time or type with a text form; for NULL, a pointer to one"))
		case k.unique && k.nullable:
			faults = append(faults, boot.Faultf("field %s is a pointer, but a unique column that is NULL breaks no ties", label))
		default:
			keys = append(keys, k)
		}
	}
	if unique != 1 {
		faults = append(faults, boot.Faultf("%s has %d unique sort fields, and a list needs one to break ties", row, unique).Fixf(`tag its id with sort:"id,unique"`))
	}
	return keys, errors.Join(faults...)
}
