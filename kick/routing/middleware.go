package routing

import (
	"reflect"

	"github.com/labstack/echo/v4"

	"github.com/kickgo/kickgo/internal/boot"
	"github.com/kickgo/kickgo/internal/inject"
	"github.com/kickgo/kickgo/internal/pipeline"
)

// Middleware is echo middleware, ready to attach. As an [Option] it runs after contributors
// and before the input is bound, widest level first. Given to kick.Use, it is global.
type Middleware pipeline.Middleware

// AttachTo adds the middleware to a route's chain.
func (mw *Middleware) AttachTo(m *Metadata) { m.Add((*pipeline.Middleware)(mw)) }

// Use runs the given middleware, the first outermost.
func Use(middleware ...echo.MiddlewareFunc) *Middleware {
	return (*Middleware)(pipeline.Fixed(boot.Caller(), middleware))
}

// UsePerRoute calls build once for each route, at boot. Where it returns nil, the route
// has nothing more to run.
func UsePerRoute(build func(Route) echo.MiddlewareFunc) *Middleware {
	return (*Middleware)(pipeline.NewMiddleware(func(*inject.Container) (pipeline.PerRoute, error) { return perRoute(build), nil }))
}

// UseFrom takes middleware from a constructor, whose parameters come from the container.
// It runs once, and returns an echo.MiddlewareFunc or a func(Route) echo.MiddlewareFunc,
// with or without an error.
func UseFrom(constructor any) *Middleware {
	site := boot.Caller()
	provider := inject.Construct(site, constructor, nil)
	return (*Middleware)(pipeline.NewMiddleware(func(c *inject.Container) (pipeline.PerRoute, error) {
		made, err := c.Call(provider)
		if err != nil {
			return nil, err
		}
		var fixed echo.MiddlewareFunc
		build := func(Route) echo.MiddlewareFunc { return fixed }
		for _, target := range []reflect.Value{reflect.ValueOf(&fixed).Elem(), reflect.ValueOf(&build).Elem()} {
			if made.CanConvert(target.Type()) && !made.IsNil() {
				target.Set(made.Convert(target.Type()))
				return perRoute(build), nil
			}
		}
		return nil, site.Faultf("the constructor for UseFrom returned %#v, which is not middleware", made).
			Fixf("return an echo.MiddlewareFunc, or a func(routing.Route) echo.MiddlewareFunc")
	}))
}

func perRoute(build func(Route) echo.MiddlewareFunc) pipeline.PerRoute {
	return func(r *pipeline.Route) []echo.MiddlewareFunc { return []echo.MiddlewareFunc{build(Route(r.Handle()))} }
}
