package middleware

import (
	"reflect"
	"slices"
	"time"

	"github.com/labstack/echo/v4"

	"github.com/kickgo/kickgo/internal/boot"
	"github.com/kickgo/kickgo/internal/inject"
	"github.com/kickgo/kickgo/internal/pipeline"
	"github.com/kickgo/kickgo/kick/routing"
)

// A Flag changes one piece for a module, a controller, a route or an MCP provider. The narrowest
// setting replaces all wider ones, and the field of the same name in [Options].
type Flag[T any] struct {
	name  string
	check func(T) error
}

// The flags, one for each piece.
var (
	Hosts       = Flag[[]string]{"Hosts", checkHosts}
	CORS        = Flag[CORSPolicy]{"CORS", CORSPolicy.check}
	CrossSite   = Flag[CrossSitePolicy]{"CrossSite", CrossSitePolicy.check}
	Compression = Flag[Compress]{"Compression", Compress.check}
	RateLimit   = Flag[Limits]{"RateLimit", Limits.check}
	Timeout     = Flag[time.Duration]{"Timeout", checkTimeout}
)

// Set gives the piece other settings. Boot fails if the app has no [Adapter].
func (f Flag[T]) Set(value T) Setting {
	site := boot.Caller()
	verify := pipeline.NewMiddleware(func(c *inject.Container) (pipeline.PerRoute, error) {
		if _, err := c.Fill(site, "middleware."+f.name, reflect.TypeFor[*stack]()); err != nil {
			return nil, site.Faultf("middleware.%s does nothing without its adapter", f.name).
				Fixf("give middleware.Adapter(middleware.Options{}) to Bootstrap")
		}
		return func(*pipeline.Route) []echo.MiddlewareFunc { return nil }, site.Within("middleware."+f.name, f.check(value))
	})
	return Setting{flag: f.name, value: &value, verify: verify}
}

// Off removes the piece.
func (f Flag[T]) Off() Setting { return Setting{flag: f.name, value: (*T)(nil)} }

// on returns what holds for r, which is nil if the piece is off.
func (f Flag[T]) on(r *pipeline.Route, appWide *T) *T {
	for _, entry := range slices.Backward(pipeline.All[Setting](r)) {
		if s := entry.Value; s.flag == f.name && routing.All(s.tests...).Match(routing.Route(r.Handle())) {
			if value := s.value.(*T); value == nil || f.check(*value) == nil { // a fault stops boot
				return value
			}
		}
	}
	return appWide
}

// A Setting is the routing.Option that a [Flag] gives.
type Setting struct {
	flag   string
	value  any
	tests  []routing.Test
	verify *pipeline.Middleware
}

// Only keeps the setting to the routes that test matches, such as those with a flag of your own.
func (s Setting) Only(test routing.Test) Setting {
	s.tests = append(slices.Clip(s.tests), test)
	return s
}

// AttachTo adds the setting to a route.
func (s Setting) AttachTo(m *routing.Metadata) {
	if m.Add(s); s.verify != nil {
		m.Add(s.verify)
	}
}
