package input

import (
	"maps"
	"net/url"
	"reflect"
	"slices"

	"github.com/kickgo/kickgo/internal/shape"
)

// A Lister is the type of a field, at any depth of embedding, that makes an input a list's.
// Kick/paging has one.
type Lister interface {
	// PlanList is called at boot, on a zero value. The function that it returns checks each
	// bound input.
	PlanList(in reflect.Type) (func(*shape.Decoder, reflect.Value), error)
}

// planList lets a Lister in the input add its check.
func (p *Plan) planList() (err error) {
	if p.Shape.Type.Kind() != reflect.Struct {
		return nil
	}
	if lister := listerIn(p.Shape.Type, nil); lister != nil {
		p.checkList, err = lister.PlanList(p.Shape.Type)
	}
	return err
}

func listerIn(t reflect.Type, outer []reflect.Type) Lister {
	if t.Kind() == reflect.Pointer {
		t = t.Elem()
	}
	if t.Kind() != reflect.Struct || slices.Contains(outer, t) {
		return nil
	}
	for f := range t.Fields() {
		if f.Anonymous {
			if lister := listerIn(f.Type, append(outer, t)); lister != nil {
				return lister
			}
		} else if lister, ok := reflect.Zero(f.Type).Interface().(Lister); ok {
			return lister
		}
	}
	return nil
}

// finishList runs a list's own check. It also refuses query parameters that no field takes,
// since a misspelt filter would otherwise answer with rows that it was meant to leave out.
func (p *Plan) finishList(d shape.Decoder, v reflect.Value, query url.Values) error {
	p.checkList(&d, v) // this moves d to the heap, so it is a copy: other routes keep theirs on the stack
	taken := 0
	for _, t := range p.texts {
		if t.Source == shape.Query && query.Has(t.Name) {
			taken++
		}
	}
	if p.Open || taken == len(query) {
		return d.Err()
	}
	var names []string
	for _, t := range p.texts {
		if t.Source == shape.Query {
			names = append(names, t.Name)
		}
	}
	for _, name := range slices.Sorted(maps.Keys(query)) {
		if !d.Full() && !slices.Contains(names, name) {
			message := shape.Unknown("parameter", name, names)
			if name == "" {
				name = `""`
			}
			d.Fail(name, message)
		}
	}
	return d.Err()
}
