package paging

import (
	"cmp"
	"fmt"
	"math"
	"reflect"
	"slices"

	"github.com/kickgo/kickgo/internal/shape"
)

// A Query is what a caller asks of a list, for a store that [Select] does not serve.
// Fetch up to Limit+1 rows that meet all of Where, in Order, skipping Offset rows or starting
// past After. Then call [Query.List].
type Query[T any] struct {
	Where []Condition
	// Order always ends with the unique column.
	Order []Order
	// After has a value for each of Order: those of the last row that the caller has. Each has
	// the type of its field, past a pointer, or is nil for NULL. It is nil unless the caller sent a cursor.
	After  []any
	Offset int64
	Limit  int
	// Page is 0 for a list by cursor, which needs no total.
	Page int

	row    reflect.Type
	stored []any // After, with its times as SQLite holds them
}

// QueryOf reads an input. For one that a route has bound, it does not fail. One that was made
// by hand gets the first page and 20 rows unless it says otherwise, and none of its default tags.
func QueryOf[T any](in Input[T]) (Query[T], error) {
	v := reflect.Indirect(reflect.ValueOf(in))
	p := in.binding().plan
	if p != nil && p.in != v.Type() && len(p.filters) > 0 && v.Type().PkgPath() == reflect.TypeFor[Meta]().PkgPath() {
		return Query[T]{}, fmt.Errorf("paging: pass the whole %s, not the %s in it, which lacks its filters", p.in, v.Type())
	}
	if p == nil || p.in != v.Type() {
		var err error
		if p, err = compile[T](v.Type()); err != nil {
			return Query[T]{}, fmt.Errorf("paging: %s: %w", v.Type(), err)
		}
	}
	var d shape.Decoder
	q := read[T](p, v, &d)
	if q.Limit < 1 || q.Limit >= math.MaxInt32 { // the rules of a route are narrower, unless its input replaces them
		d.Fail(p.limit.name, fmt.Sprintf("must be from 1 to %d", math.MaxInt32-1))
	}
	if q.Page < 0 || q.Page >= math.MaxInt32 {
		d.Fail(p.page.name, fmt.Sprintf("must be from 1 to %d", math.MaxInt32-1))
	}
	if err := d.Err(); err != nil {
		return Query[T]{}, err
	}
	q.Offset = int64(max(q.Page-1, 0)) * int64(q.Limit) // 31 bits each
	return q, nil
}

// read returns the query in the input v, and gives d the faults that tags cannot find.
func read[T any](p *plan, v reflect.Value, d *shape.Decoder) Query[T] {
	const defaultLimit = 20
	q := Query[T]{row: p.row, Limit: cmp.Or(int(valueAt(v, p.limit.index).Int()), defaultLimit)}
	if p.page.index != nil {
		q.Page = cmp.Or(int(valueAt(v, p.page.index).Int()), 1)
	}
	for i := range p.filters {
		f := &p.filters[i]
		if values, message := f.values(v); message != "" {
			d.Fail(f.name, message)
		} else if len(values) > 0 {
			q.Where = append(q.Where, Condition{slices.Clone(f.columns), f.op, values})
		}
	}
	var message string
	if q.Order, message = p.order(p.sorts(v)); message != "" {
		d.Fail(p.sort.name, message)
	} else if p.cursor.index != nil {
		if message = q.readCursor(valueAt(v, p.cursor.index).String()); message != "" {
			d.Fail(p.cursor.name, message)
		}
	}
	return q
}
