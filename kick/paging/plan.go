package paging

import (
	"errors"
	"reflect"
	"strings"

	"github.com/kickgo/kickgo/internal/boot"
	"github.com/kickgo/kickgo/internal/shape"
)

// A plan is what the tags of one input and its row allow.
type plan struct {
	in, row reflect.Type
	keys    []*key
	unique  *key
	filters []filter

	page, cursor, limit, sort param
}

// A param is a field of the input. Its index is nil if the input has none such.
type param struct {
	name  string // as callers write it
	index []int
}

func paramOf(f reflect.StructField) param {
	for _, source := range []string{"query", "path", "header", "cookie", "form", "json"} {
		if name, _, _ := strings.Cut(f.Tag.Get(source), ","); name != "" && name != "-" {
			return param{name, f.Index}
		}
	}
	return param{f.Name, f.Index}
}

// bound carries a route's plan from boot to the handler, inside the input. Its type is how
// internal/input knows a list.
type bound[T any] struct{ plan *plan }

// PlanList is input.Lister.
func (bound[T]) PlanList(in reflect.Type) (func(*shape.Decoder, reflect.Value), error) {
	p, err := compile[T](in)
	return func(d *shape.Decoder, v reflect.Value) {
		v.Addr().Interface().(binder[T]).bind(bound[T]{p})
		read[T](p, v, d) // for its faults: the handler may yet change the input, so QueryOf reads it again
	}, err
}

type binder[T any] interface{ bind(bound[T]) }

func compile[T any](in reflect.Type) (*plan, error) {
	p := &plan{in: in, row: reflect.TypeFor[T]()}
	if !reflect.PointerTo(in).Implements(reflect.TypeFor[binder[T]]()) {
		return nil, boot.Faultf("%s embeds more than one paging.ByPage or paging.ByCursor", in).Fixf("keep one")
	}
	var err error
	p.keys, err = keysOf(p.row)
	for _, k := range p.keys {
		if k.unique {
			p.unique = k
		}
	}
	faults := []error{err}
	for _, f := range fieldsOf(in, nil, nil) {
		if f.Anonymous && f.Type.Kind() == reflect.Pointer && f.Type.Implements(reflect.TypeFor[Input[T]]()) {
			faults = append(faults, boot.Faultf("field %s is an embedded pointer", f.Name).Fixf("embed it by value"))
		} else if fault := p.add(f); fault != nil {
			faults = append(faults, boot.Faultf("field %s %w", f.Name, fault.Err).Fixf("%s", fault.Fix))
		}
	}
	if p.page.index != nil && p.cursor.index != nil {
		faults = append(faults, boot.Faultf("%s takes both page and cursor", in).Fixf("keep one"))
	}
	return p, errors.Join(faults...)
}

// add gives a field of the input its part. Its fault completes "field X".
func (p *plan) add(f reflect.StructField) *boot.Fault {
	name, inQuery := f.Tag.Lookup("query")
	item := f.Type
	for item.Kind() == reflect.Slice || item.Kind() == reflect.Pointer {
		item = item.Elem()
	}
	switch sort, isSort := reflect.Zero(item).Interface().(interface{ row() reflect.Type }); {
	case f.Tag.Get("filter") == "-":
	case f.Tag.Get("filter") != "" || f.Tag.Get("search") != "":
		added, fault := filterOf(f)
		p.filters = append(p.filters, added)
		return fault
	case isSort:
		return p.addSort(f, sort.row())
	case name == "page":
		return p.page.take(f, reflect.Int)
	case name == "limit":
		return p.limit.take(f, reflect.Int)
	case name == "cursor":
		return p.cursor.take(f, reflect.String)
	case inQuery:
		return boot.Faultf("is a query parameter of a list, but filters nothing").
			Fixf(`give it a filter or a search tag, or filter:"-" if the handler applies it`)
	}
	return nil
}

// take makes f the parameter, unless a shallower field already is.
func (p *param) take(f reflect.StructField, kind reflect.Kind) *boot.Fault {
	if f.Type.Kind() != kind {
		return boot.Faultf("is a %s, but a list's %s must be of type %s", f.Type, f.Tag.Get("query"), kind)
	}
	if p.index == nil || len(f.Index) < len(p.index) {
		*p = paramOf(f)
	}
	return nil
}

func (p *plan) addSort(f reflect.StructField, row reflect.Type) *boot.Fault {
	switch {
	case row != p.row:
		return boot.Faultf("sorts %s, but the list is of %s", row, p.row)
	case p.sort.index != nil:
		return boot.Faultf("is a second paging.Sort").Fixf("for several keys, make one field a slice")
	case f.Type.Kind() != reflect.String && (f.Type.Kind() != reflect.Slice || f.Type.Elem().Kind() != reflect.String):
		return boot.Faultf("is a %s", f.Type).Fixf("use a paging.Sort, or a slice of them")
	}
	p.sort = paramOf(f)
	for _, tag := range []string{"default", "example"} {
		words := strings.FieldsFunc(f.Tag.Get(tag), func(r rune) bool { return strings.ContainsRune(`, []"`, r) })
		if _, message := p.order(words); message != "" {
			return boot.Faultf("has the %s %q, but it %s", tag, f.Tag.Get(tag), message)
		}
	}
	return nil
}
