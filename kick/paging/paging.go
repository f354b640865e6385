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
