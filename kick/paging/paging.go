// Package paging gives list routes pages or cursors, sorting, filters and search.
//
// A list's input embeds [ByPage] or [ByCursor]. Tags say what else a caller may ask for, and
// nothing else is allowed. On the type of a row:
//
//	sort:"priority"      a [Sort] may name this field; priority is its column
//	sort:"id,unique"     the same, and this column breaks ties; a row has exactly one
//
// On the input, beside a field's query tag:
//
//	filter:"status"      the column equals the value, or one of a slice's
//	filter:"due <"       compares by !=, <, <=, > or >=
//	filter:"due null"    on a *bool: whether the column is NULL
//	search:"title,notes" each word is in one of these columns
//	filter:"-"           the handler applies this field itself
//
// These are ordinary input fields, so they have rules and appear in OpenAPI and tool schemas.
// [Select] answers from a SQL database, and [QueryOf] describes the request to any other store.
// A caller's words only choose among the columns in the tags, and its values travel as arguments.
package paging

import (
	"reflect"

	"github.com/kickgo/kickgo/kick/validate"
)

// ByPage is embedded in the input of a list of T in numbered pages, with a total.
// For other limits, give the input a Limit field of its own, with the same query tag.
type ByPage[T any] struct {
	Page  int `query:"page" default:"1" validate:"min=1,max=1000000" doc:"Which page to return, from 1"`
	Limit int `query:"limit" default:"20" validate:"min=1,max=100" doc:"The most items to return"`

	bound bound[T]
}

// ByCursor is embedded in the input of a list of T that is read from where the
// last answer ended. Rows that come and go meanwhile cause no other to be skipped or repeated.
// For other limits, give the input a Limit field of its own, with the same query tag.
type ByCursor[T any] struct {
	Cursor string `query:"cursor" doc:"The meta.next_cursor of the previous answer, sent with the same sort and filters. Leave it out to start"`
	Limit  int    `query:"limit" default:"20" validate:"min=1,max=100" doc:"The most items to return"`

	bound bound[T]
}

// An Input is a struct that embeds [ByPage] or [ByCursor].
type Input[T any] interface{ binding() bound[T] }

func (p ByPage[T]) binding() bound[T]   { return p.bound }
func (c ByCursor[T]) binding() bound[T] { return c.bound }

func (p *ByPage[T]) bind(b bound[T])   { p.bound = b }
func (c *ByCursor[T]) bind(b bound[T]) { c.bound = b }

// A Sort is the JSON name of a field of T that has a sort tag, with - before it for descending
// order. An input takes one as a Sort[T] field, or several as a []Sort[T]. With none, a list is
// in the order of its unique column.
type Sort[T any] string

// UnmarshalText keeps text, for the route to check. It makes an empty sort= count as absent.
func (s *Sort[T]) UnmarshalText(text []byte) error {
	*s = Sort[T](text)
	return nil
}

// JSONSchema lists the sorts that T allows.
func (Sort[T]) JSONSchema() *validate.Schema {
	s := &validate.Schema{Type: "string", Description: "A field to sort by, with - before it for descending order."}
	keys, _ := keysOf(reflect.TypeFor[T]()) // the list's plan reports the faults
	for _, name := range sortNames(keys) {
		s.Enum = append(s.Enum, name)
	}
	return s
}

func (Sort[T]) row() reflect.Type { return reflect.TypeFor[T]() }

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
