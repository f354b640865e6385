package paging

import (
	"reflect"
)

// A List is the answer of a list route.
type List[T any] struct {
	Data []T  `json:"data"`
	Meta Meta `json:"meta"`
}

// Meta says where in the whole a [List] is.
type Meta struct {
	Limit      int    `json:"limit"`
	HasMore    bool   `json:"has_more" doc:"Whether more items follow these"`
	NextCursor string `json:"next_cursor,omitempty" doc:"Send this as cursor for the items that follow"`
	Page       int    `json:"page,omitempty"`
	Pages      *int64 `json:"pages,omitempty"`
	Total      *int64 `json:"total,omitempty" doc:"How many items match, on all pages"`
}

// Map returns l with each row converted, for a route that sends another type than it stores.
func Map[T, U any](l List[T], convert func(T) U) List[U] {
	data := make([]U, len(l.Data))
	for i, row := range l.Data {
		data[i] = convert(row)
	}
	return List[U]{data, l.Meta}
}

// List makes the answer from up to Limit+1 rows, of which the extra one only shows that there
// are more. Total is how many rows meet Where, and is not used in a list by cursor.
func (q Query[T]) List(rows []T, total int64) (List[T], error) { return q.list(rows, total, nil) }

// list is List, where stored holds the times of the last row as the database has them.
func (q Query[T]) list(rows []T, total int64, stored []any) (l List[T], err error) {
	l.Data, l.Meta = rows[:min(len(rows), q.Limit)], Meta{Limit: q.Limit, HasMore: len(rows) > q.Limit, Page: q.Page}
	if l.Data == nil {
		l.Data = []T{}
	}
	switch {
	case q.Page > 0:
		l.Meta.Total, l.Meta.Pages = &total, new((total+int64(q.Limit)-1)/int64(q.Limit))
	case l.Meta.HasMore:
		l.Meta.NextCursor, err = q.cursorAt(reflect.ValueOf(&rows[q.Limit-1]).Elem(), stored)
	}
	return l, err
}
