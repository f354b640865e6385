package pipeline

import "github.com/kickgo/kickgo/kick/problem"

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
