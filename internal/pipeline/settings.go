package pipeline

import (
	"slices"

	"github.com/kickgo/kickgo/kick/problem"
)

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

// A Flag is known by its address.
type Flag struct{ Name string }

// A Setting switches a flag on or off.
type Setting struct {
	Flag  *Flag
	On    bool
	Value any
}

// The flags that the pipeline itself reads.
var (
	Builtin        = &Flag{"kick.builtin"}
	SkipMiddleware = &Flag{"kick.skip-middleware"}
	IgnoreUnknown  = &Flag{"kick.ignore-unknown"}
)

// Setting returns the narrowest setting of flag on r, which is off if there is none.
func (r *Route) Setting(flag *Flag) Setting {
	for _, e := range slices.Backward(r.Meta.entries) {
		if s, ok := e.Value.(Setting); ok && s.Flag == flag {
			return s
		}
	}
	return Setting{}
}

// Has reports whether flag is on for r.
func (r *Route) Has(flag *Flag) bool { return r.Setting(flag).On }
