// Package di wires an app's services together.
//
// A constructor is a function whose parameters are its dependencies and which returns T or
// (T, error). Each runs once, at boot, after those that it depends on. Constructors do no
// I/O: connecting, migrating and background work belong in [Lifecycle] hooks. What differs
// per request is a request value, not a service: see routing.Key.
//
// Every app provides *slog.Logger, *kick.App and [*Lifecycle].
package di

import (
	"context"
	"reflect"

	"go.uber.org/dig"

	"github.com/kickgo/kickgo/internal/boot"
	"github.com/kickgo/kickgo/internal/inject"
)

// A Provider says how to make one value. List it in a module's Providers.
type Provider inject.Provider

// Provide makes what constructor returns available under that type.
func Provide(constructor any) Provider {
	return Provider(inject.Construct(boot.Caller(), constructor, nil))
}

// Bind makes what constructor returns available as the interface I, and only as that.
func Bind[I any](constructor any) Provider {
	return Provider(inject.Construct(boot.Caller(), constructor, reflect.TypeFor[I]()))
}

// Value makes v available as a T.
func Value[T any](v T) Provider { return Provider(inject.Value(boot.Caller(), v)) }

// Named tells p apart from other providers of its type. Ask for it through [In].
func (p Provider) Named(name string) Provider { return Provider(inject.Provider(p).Named(name)) }

// In is embedded in a struct to make each of its exported fields a dependency.
// The tag name:"replica" asks for a named provider, and optional:"true" leaves the field
// zero if there is no provider.
type In = dig.In

// A Container holds an app's services.
type Container inject.Container

// Resolve returns the service of type T. It is safe from any goroutine.
func Resolve[T any](c *Container) (T, error) { return ResolveNamed[T](c, "") }

// ResolveNamed returns the service of type T that was given a name by [Provider.Named].
func ResolveNamed[T any](c *Container, name string) (service T, err error) {
	value, err := (*inject.Container)(c).Resolve(reflect.TypeFor[T](), name)
	if err == nil {
		service, _ = reflect.TypeAssert[T](value) // fails only for a nil interface
	}
	return service, err
}

// Health runs the health hooks of services and adapters side by side, and joins their errors.
// One that outlasts ctx is given up on, and fails without being run again until it returns.
func (c *Container) Health(ctx context.Context) error {
	return (*inject.Container)(c).Lifecycle().Health(ctx)
}
