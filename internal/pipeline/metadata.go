package pipeline

import (
	"slices"

	"github.com/kickgo/kickgo/kick/problem"
)

// Level is how wide an option reaches.
type Level uint8

// The levels, widest first.
const (
	AppLevel Level = iota
	ModuleLevel
	ControllerLevel
	RouteLevel
)

// Metadata is what options have attached, widest first.
type Metadata struct {
	level   Level
	entries []Entry[any]
}

// An Entry is a value and where it was attached.
type Entry[T any] struct {
	Value T
	Level Level
}

// At returns a copy of m to which values are added at the given level.
func (m Metadata) At(level Level) Metadata { return Metadata{level, slices.Clip(m.entries)} }

// Add attaches a value.
func (m *Metadata) Add(value any) { m.entries = append(m.entries, Entry[any]{value, m.level}) }

// All returns the values of type T on r, widest first.
func All[T any](r *Route) []Entry[T] {
	var all []Entry[T]
	for _, e := range r.Meta.entries {
		if value, ok := e.Value.(T); ok {
			all = append(all, Entry[T]{value, e.Level})
		}
	}
	return all
}

// Last returns the narrowest value of type T on r.
func Last[T any](r *Route) (value T, ok bool) {
	for _, e := range slices.Backward(r.Meta.entries) {
		if value, ok = e.Value.(T); ok {
			break
		}
	}
	return value, ok
}

// The metadata that Kick's own options attach.
type (
	// Name replaces a route's default name.
	Name string
	// Summary says in a line what a route does.
	Summary string
	// Tag groups routes.
	Tag string
	// Status is a route's status on success.
	Status int
	// BodyLimit is the most bytes that a route's body may have.
	BodyLimit int64
	// MapError turns an app's own errors into problems.
	MapError func(error) *problem.Problem
)

// A Need says that a route reads a request value.
type Need struct{ Key *Key }
