package routing

import (
	"slices"

	"github.com/kickgo/kickgo/internal/boot"
	"github.com/kickgo/kickgo/internal/pipeline"
)

// A Flag marks routes, for middleware, contributors and adapters to act on. It is both the
// [Option] that sets it and the [Test] that finds it. A route's setting beats its
// controller's, which beats its module's. Each call to NewFlag makes another flag, and two of
// one name in an app stop boot.
type Flag struct{ flag *pipeline.Flag }

// NewFlag returns a flag. Its name is for listings and messages.
// The name "auth.public" gives auth.Public itself, which opens a route to auth.Guard.
func NewFlag(name string) Flag {
	if name == pipeline.Public.Name {
		return Flag{pipeline.Public}
	}
	return Flag{&pipeline.Flag{Name: name, Site: boot.Caller()}}
}

// Flags that Kick itself acts on.
var (
	// IgnoreUnknown skips body members that the input lacks, instead of refusing them.
	IgnoreUnknown = Flag{pipeline.IgnoreUnknown}
	// Builtin marks a route that belongs to the framework or an adapter, such as the MCP
	// endpoint. It runs no contributors, takes no app-wide options, and is never a tool.
	Builtin = Flag{pipeline.Builtin}
	// SkipMiddleware keeps global middleware off a route that must stay reachable, such as
	// OAuth metadata.
	SkipMiddleware = Flag{pipeline.SkipMiddleware}
)

// AttachTo switches the flag on.
func (f Flag) AttachTo(m *Metadata) { m.Add(pipeline.Setting{Flag: f.flag, On: true}) }

// Off switches off a flag that a wider level has set.
func (f Flag) Off() Option { return attach{pipeline.Setting{Flag: f.flag}} }

// Match reports whether the flag is on for r.
func (f Flag) Match(r Route) bool { return r.inner().Has(f.flag) }

// A ValueFlag is a flag that carries a value.
type ValueFlag[T any] struct{ flag Flag }

// NewValueFlag returns a flag with values of type T.
func NewValueFlag[T any](name string) ValueFlag[T] {
	return ValueFlag[T]{Flag{&pipeline.Flag{Name: name, Site: boot.Caller()}}}
}

// Set switches the flag on, with a value.
func (f ValueFlag[T]) Set(value T) Option {
	return attach{pipeline.Setting{Flag: f.flag.flag, On: true, Value: value}}
}

// Off switches off a flag that a wider level has set.
func (f ValueFlag[T]) Off() Option { return f.flag.Off() }

// Match reports whether the flag is on for r.
func (f ValueFlag[T]) Match(r Route) bool { return f.flag.Match(r) }

// Get returns the flag's value on r, and whether it is on.
func (f ValueFlag[T]) Get(r Route) (T, bool) {
	setting := r.inner().Setting(f.flag.flag)
	value, _ := setting.Value.(T)
	return value, setting.On
}

// A Test picks routes, at boot.
type Test interface {
	Match(Route) bool
}

// TestFunc makes a function a [Test].
type TestFunc func(Route) bool

// Match calls f.
func (f TestFunc) Match(r Route) bool { return f(r) }

// Any matches the routes that at least one of tests matches.
func Any(tests ...Test) Test {
	return TestFunc(func(r Route) bool {
		return slices.ContainsFunc(tests, func(t Test) bool { return t.Match(r) })
	})
}

// All matches the routes that every one of tests matches.
func All(tests ...Test) Test {
	return TestFunc(func(r Route) bool {
		return !slices.ContainsFunc(tests, func(t Test) bool { return !t.Match(r) })
	})
}

// Not matches the routes that test does not.
func Not(test Test) Test { return TestFunc(func(r Route) bool { return !test.Match(r) }) }
