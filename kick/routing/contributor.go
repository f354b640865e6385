package routing

import (
	"context"
	"reflect"
	"slices"

	"github.com/kickgo/kickgo/internal/boot"
	"github.com/kickgo/kickgo/internal/inject"
	"github.com/kickgo/kickgo/internal/pipeline"
)

// A Contributor is an [Option] that gives a key its value on each request. Contributors run
// after global middleware and before route middleware: widest level first, and each after
// those that it needs. Of two for one key, the narrower runs. An error ends the request.
//
// Its methods return a changed copy.
type Contributor[T any] pipeline.Contributor

// Contribute returns a contributor that calls compute. D comes from the container: it is a
// service, a struct that embeds di.In for several, or [None].
func Contribute[T, D any](key Key[T], compute func(ctx context.Context, deps D) (T, error)) Contributor[T] {
	bind := func(c *inject.Container, site boot.Site) (pipeline.Compute, error) {
		var deps D
		if t := reflect.TypeFor[D](); t != reflect.TypeFor[None]() {
			value, err := c.Fill(site, "the contributor of "+key.key.Name, t)
			if err != nil {
				return nil, err
			}
			reflect.ValueOf(&deps).Elem().Set(value)
		}
		return func(ctx context.Context) (any, error) {
			value, err := compute(ctx, deps)
			return boxed[T]{value}, err
		}, nil
	}
	return Contributor[T](pipeline.NewContributor(pipeline.Source{Site: boot.Caller(), Key: key.key, Bind: bind}))
}

func (c *Contributor[T]) source() *pipeline.Source { return (*pipeline.Contributor)(c).Source() }

// AttachTo adds the contributor to a route.
func (c Contributor[T]) AttachTo(m *Metadata) { m.Add(c.source()) }

// Only keeps the contributor to the routes that test matches.
func (c Contributor[T]) Only(test Test) Contributor[T] {
	c.source().Tests = append(slices.Clip(c.source().Tests), func(r *pipeline.Route) bool { return test.Match(Route(r.Handle())) })
	return c
}

// Skip keeps the contributor off the routes that test matches.
func (c Contributor[T]) Skip(test Test) Contributor[T] { return c.Only(Not(test)) }

// Needs runs the contributor after those of keys. Boot fails on a route that lacks one.
func (c Contributor[T]) Needs(keys ...AnyKey) Contributor[T] {
	for _, key := range keys {
		c.source().Needs = append(slices.Clip(c.source().Needs), key.id())
	}
	return c
}

// AfterValidation waits until the input is valid, so that the contributor can read it with
// [Input], and does no work for a request that is refused.
func (c Contributor[T]) AfterValidation() Contributor[T] {
	c.source().Late = true
	return c
}

// Finish calls finish with the value before the response is sent, in the reverse of the
// order that contributors ran. This is where a transaction commits.
//
// Outcome is nil if the request has succeeded. It is not after an error, a panic, a status
// of 400 or more, a cancellation or timeout, a question to the user, or an earlier finish
// that failed. An error from finish replaces the response. Its context is never cancelled.
func (c Contributor[T]) Finish(finish func(ctx context.Context, value T, outcome error) error) Contributor[T] {
	c.source().Finish = func(ctx context.Context, value any, outcome error) error {
		return finish(ctx, value.(boxed[T]).value, outcome)
	}
	return c
}

// Input returns the request's valid input, for a contributor that runs after validation.
// T is the input's type, or an interface that it implements.
func Input[T any](ctx context.Context) (in T, ok bool) {
	x := pipeline.From(ctx)
	if x == nil || x.Input == nil {
		return in, false
	}
	if in, ok = reflect.TypeAssert[T](reflect.ValueOf(x.Input).Elem()); !ok {
		in, ok = x.Input.(T)
	}
	return in, ok
}
