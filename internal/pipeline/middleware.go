package pipeline

import (
	"errors"
	"slices"
	"sync"

	"github.com/labstack/echo/v4"

	"github.com/kickgo/kickgo/internal/boot"
	"github.com/kickgo/kickgo/internal/inject"
)

// A PerRoute returns a route's middleware, of which there may be none.
type PerRoute func(*Route) []echo.MiddlewareFunc

// Middleware is known by its address, so that its constructor runs once however many
// routes it is on.
type Middleware struct {
	make func(*inject.Container) (PerRoute, error)
}

// NewMiddleware returns middleware that is made from the container when first needed.
func NewMiddleware(construct func(*inject.Container) (PerRoute, error)) *Middleware {
	return &Middleware{construct}
}

// Fixed returns middleware that is the same on every route.
func Fixed(site boot.Site, all []echo.MiddlewareFunc) *Middleware {
	return NewMiddleware(func(*inject.Container) (PerRoute, error) {
		if slices.ContainsFunc(all, func(m echo.MiddlewareFunc) bool { return m == nil }) {
			return nil, site.Faultf("a middleware function is nil")
		}
		return func(*Route) []echo.MiddlewareFunc { return all }, nil
	})
}

// wrap puts middleware around next, the first outermost, and returns the layers that it used.
func (e *Engine) wrap(r *Route, next echo.HandlerFunc, all []*Middleware) (echo.HandlerFunc, []echo.MiddlewareFunc, error) {
	var layers []echo.MiddlewareFunc
	var faults []error
	for _, m := range all {
		if e.middleware[m] == nil {
			e.middleware[m] = sync.OnceValues(func() (PerRoute, error) { return m.make(e.Container) })
		}
		perRoute, err := e.middleware[m]()
		if err != nil {
			faults = append(faults, err)
			continue
		}
		layers = append(layers, perRoute(r)...)
	}
	layers = slices.DeleteFunc(layers, func(layer echo.MiddlewareFunc) bool { return layer == nil })
	for _, layer := range slices.Backward(layers) {
		next = layer(next)
	}
	return next, layers, errors.Join(faults...)
}
