package routing

import (
	"github.com/kickgo/kickgo/internal/pipeline"
	"github.com/kickgo/kickgo/kick/problem"
)

// An Option attaches metadata to a route, or to all the routes of a controller, a module
// or the app. Where only one value can hold, the narrowest does.
//
// Any type can be an option: its AttachTo adds the value itself, and [Route.Meta] reads it back.
type Option interface {
	AttachTo(*Metadata)
}

// Metadata is where options leave their values.
type Metadata pipeline.Metadata

// Add attaches a value. It is found again by its type.
func (m *Metadata) Add(value any) { (*pipeline.Metadata)(m).Add(value) }

// Options is several options as one.
type Options []Option

// AttachTo attaches each option in turn.
func (opts Options) AttachTo(m *Metadata) {
	for _, opt := range opts {
		if opt != nil {
			opt.AttachTo(m)
		}
	}
}

// Meta returns the narrowest value of type T on r.
func (r Route) Meta[T any]() (T, bool) { return pipeline.Last[T](r.inner()) }

// AllMeta returns the values of type T on r: the app's, the module's, the controller's,
// then its own.
func (r Route) AllMeta[T any]() []T {
	var all []T
	for _, entry := range pipeline.All[T](r.inner()) {
		all = append(all, entry.Value)
	}
	return all
}

// attach is an option that adds its one value.
type attach struct{ value any }

func (a attach) AttachTo(m *Metadata) { m.Add(a.value) }

// Status sets the status of a successful response. Default: 200, or 204 for [None] and
// 303 for [Redirect].
func Status(code int) Option { return attach{pipeline.Status(code)} }

// Name names a route. A tool's default name is made from it.
func Name(name string) Option { return attach{pipeline.Name(name)} }

// Summary says in a line what a route does.
func Summary(text string) Option { return attach{pipeline.Summary(text)} }

// Tags groups routes. The tags of all levels add up.
func Tags(tags ...string) Option {
	var opts Options
	for _, tag := range tags {
		opts = append(opts, attach{pipeline.Tag(tag)})
	}
	return opts
}

// BodyLimit sets how many bytes a request's body may have, in place of the app's limit.
func BodyLimit(bytes int64) Option { return attach{pipeline.BodyLimit(bytes)} }

// MapError gives your own errors a meaning for callers. It is asked, narrowest first, about
// each error that is not a problem already, and returns nil for those that it does not know.
func MapError(mapper func(error) *problem.Problem) Option { return attach{pipeline.MapError(mapper)} }
