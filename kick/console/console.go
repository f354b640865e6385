// Package console serves a page at /_kick for looking into an app while you build it: its routes
// and their pipelines, its tools as a model sees them, a form that calls them, the calls that
// come in, and the graph of its services.
//
// The page exists only in development mode (KICK_ENV=development), and answers only a caller on
// this machine who names a loopback host. In production the adapter adds nothing to any route.
package console

import (
	"cmp"
	"context"
	"net/http"

	"github.com/labstack/echo/v4"

	"github.com/kickgo/kickgo/internal/boot"
	"github.com/kickgo/kickgo/internal/pipeline"
	"github.com/kickgo/kickgo/kick"
	"github.com/kickgo/kickgo/kick/routing"
)

// Path is where the page is served.
const Path = "/_kick"

// Options are the settings of the console. The zero value is ready to use.
type Options struct {
	// Calls is how many of the latest requests are kept, inner ones included. Default: 500.
	Calls int
}

// A console is the adapter's state in one app that is in development mode.
type console struct {
	app     *kick.App
	history *history
}

// Adapter returns the adapter that serves the console. Give it to Bootstrap first, so that it
// also lists the requests that other adapters' middleware refuses.
func Adapter(options Options) kick.Adapter { return adapter{boot.Caller(), options} }

type adapter struct {
	site boot.Site
	Options
}

// Lifecycle is called once for each app, so apps that share an adapter share no calls.
func (a adapter) Lifecycle() kick.Hooks {
	c := &console{history: newHistory(cmp.Or(a.Calls, 500))}
	return kick.Hooks{
		Name: "console",
		BeforeMount: func(setup *kick.Setup) error {
			if a.Calls < 0 {
				return a.site.Faultf("Calls is %d, so no call could be kept", a.Calls).Fixf("leave it out, or make it positive")
			}
			// A custom tool skips global middleware, so it is met further in.
			setup.Use(kick.BeforeGlobal, c.recording(true))
			setup.Use(kick.AfterContributors, c.recording(false))
			return nil
		},
		BeforeStart: func(host *kick.Host) error {
			if !host.Development() {
				return nil
			}
			c.app = host.App
			_, err := host.Mount(
				a.route(http.MethodGet, "", servePage, localOnly),
				a.route(http.MethodGet, "/page/:file", servePage, localOnly),
				a.route(http.MethodGet, "/api/app", c.describe, localOnly, ownPageOnly),
				a.route(http.MethodGet, "/api/calls", c.follow, localOnly, ownPageOnly),
				a.route(http.MethodPost, "/api/mcp", c.relay, localOnly, ownPageOnly))
			return err
		},
		AfterStart: func(_ context.Context, app *kick.App) error {
			if app.Development() && app.URL() != "" {
				app.Logger().Info("the console is on", "url", app.URL()+Path)
			}
			return nil
		},
	}
}

func (a adapter) route(method, under string, handle echo.HandlerFunc, guards ...echo.MiddlewareFunc) routing.Route {
	route := routing.Handle(method, Path+under, handle, routing.Builtin, routing.SkipMiddleware, routing.Name("console"), routing.Use(guards...))
	inner(route).Site = a.site // a clash with one of the app's routes is mended there
	return route
}

func inner(route routing.Route) *pipeline.Route { return pipeline.Handle(route).Route() }
