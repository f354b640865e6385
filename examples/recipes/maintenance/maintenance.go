// Package maintenance is an adapter that can make an app read-only while it runs.
package maintenance

import (
	"context"
	"errors"
	"net/http"
	"sync/atomic"

	"github.com/labstack/echo/v4"

	"github.com/kickgo/kickgo/kick"
	"github.com/kickgo/kickgo/kick/di"
	"github.com/kickgo/kickgo/kick/problem"
	"github.com/kickgo/kickgo/kick/routing"
)

// A Switch is in the container. While it is true, writes are refused.
type Switch struct{ atomic.Bool }

// Exempt marks a write that goes on working, such as signing in.
var Exempt = routing.NewFlag("maintenance.exempt")

// Adapter returns the adapter, for one app.
func Adapter() kick.Adapter {
	on := &Switch{}
	return kick.Hooks{
		Name: "maintenance",
		BeforeMount: func(setup *kick.Setup) error {
			setup.Provide(di.Value(on))
			setup.Use(kick.AfterContributors, routing.UsePerRoute(on.refuseWrites))
			return nil
		},
		OnRouteMount: func(_ *kick.Host, mounted kick.Mounted) error {
			var faults []error
			for _, route := range mounted.Routes {
				if Exempt.Match(route) && route.Method() == http.MethodGet {
					faults = append(faults, route.Errorf("maintenance.Exempt does nothing on a GET"))
				}
			}
			return errors.Join(faults...)
		},
		BeforeStart: func(host *kick.Host) error {
			_, err := host.Mount(routing.Get("/maintenance", on.report, routing.Builtin))
			return err
		},
	}
}

func (s *Switch) refuseWrites(route routing.Route) echo.MiddlewareFunc {
	if route.Method() == http.MethodGet || Exempt.Match(route) {
		return nil // this route pays nothing
	}
	return func(next echo.HandlerFunc) echo.HandlerFunc {
		return func(c echo.Context) error {
			if s.Load() {
				return problem.New(http.StatusServiceUnavailable, "the service is read-only for now")
			}
			return next(c)
		}
	}
}

func (s *Switch) report(context.Context, routing.None) (bool, error) { return s.Load(), nil }
