package routing

import (
	"context"
	"fmt"
	"slices"

	"github.com/kickgo/kickgo/internal/boot"
	"github.com/kickgo/kickgo/internal/inject"
	"github.com/kickgo/kickgo/internal/pipeline"
	"github.com/kickgo/kickgo/kick/di"
)

// A Key names a value that each request has, such as its user or its transaction.
// A [Contributor] computes the value, and any code with the request's context reads it.
type Key[T any] struct{ key *pipeline.Key }

// AnyKey is a [Key] of any type.
type AnyKey interface{ id() *pipeline.Key }

// NewKey returns a key. Its name is for messages.
func NewKey[T any](name string) Key[T] { return Key[T]{&pipeline.Key{Name: name}} }

func (k Key[T]) id() *pipeline.Key { return k.key }

// On reports whether the mounted route r has a contributor for the key.
func (k Key[T]) On(r Route) bool { return slices.Contains(r.inner().Keys, k.key) }

// boxed lets a nil interface count as a value.
type boxed[T any] struct{ value T }

// Get returns the request's value. If it has none, Get panics and so fails the request,
// rather than let it go on as nobody. [Needs] finds that mistake at boot.
func (k Key[T]) Get(ctx context.Context) T {
	value, ok := k.Lookup(ctx)
	if !ok {
		panic(fmt.Sprintf("routing: nothing has contributed %q to this request", k.key.Name))
	}
	return value
}

// Lookup returns the value, if ctx has one.
func (k Key[T]) Lookup(ctx context.Context) (T, bool) {
	box, ok := ctx.Value(k.key).(boxed[T])
	return box.value, ok
}

// With returns a context that has the value, for jobs and for tests that call a handler
// directly. It does not pass into a request made from that context.
func (k Key[T]) With(ctx context.Context, value T) context.Context {
	return context.WithValue(ctx, k.key, boxed[T]{value})
}

// Override makes every contributor of the key give value, with nothing to finish.
// It goes in a test's Config.Overrides.
func (k Key[T]) Override(value T) di.Provider {
	site := boot.Caller()
	return di.Provider(inject.Carry(site, &pipeline.Override{Site: site, Key: k.key,
		Compute: func(context.Context) (any, error) { return boxed[T]{value}, nil }}))
}

// Needs declares the keys that a route reads, so that boot fails if one has no contributor.
func Needs(keys ...AnyKey) Option {
	var opts Options
	for _, key := range keys {
		opts = append(opts, attach{pipeline.Need{Key: key.id()}})
	}
	return opts
}
