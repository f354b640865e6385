// Package middleware protects an app: allowed hosts, CORS, cross-site request protection,
// compression, rate limits and timeouts.
//
// Give [Adapter] to kick.Bootstrap. It puts each piece in its place, for HTTP requests and for
// tool calls. [Options] hold for the whole app, and a [Flag] of the same name changes or removes
// a piece for a module, a controller or a route. All of that is decided at boot.
//
// [Wrap] fits middleware that was written for net/http.
package middleware

import (
	"errors"
	"sync"
	"time"

	"github.com/labstack/echo/v4"

	"github.com/kickgo/kickgo/internal/boot"
	"github.com/kickgo/kickgo/internal/inject"
	"github.com/kickgo/kickgo/internal/pipeline"
	"github.com/kickgo/kickgo/kick"
	"github.com/kickgo/kickgo/kick/di"
	"github.com/kickgo/kickgo/kick/problem"
	"github.com/kickgo/kickgo/kick/routing"
)

// Options hold for every route that has no [Flag] of the same name. With the zero value, only
// cross-site request protection is on.
type Options struct {
	// Hosts are those that the app answers for: api.example.com on any port, api.example.com:8443
	// on that one, or *.example.com for all below it. Default: any host.
	Hosts []string
	// CORS lets pages on other origins read responses. Default: none can.
	CORS CORSPolicy
	// CrossSite refuses writes that a browser sends for a page on another origin.
	CrossSite CrossSitePolicy
	// Compression, if set, compresses responses. Default: off.
	Compression *Compress
	// RateLimit bounds how often a route is called. Default: no limit.
	RateLimit Limits
	// Store keeps the counts of all rate limits. Replicas can share one from package redis.
	// Default: MemoryStore(100_000).
	Store Store
	// Timeout is how long a request has to begin its response. Default: no limit.
	Timeout time.Duration
}

// Adapter returns the adapter that adds the middleware to an app.
func Adapter(options Options) kick.Adapter {
	return adapter(boot.Caller(), func(*inject.Container) (Options, error) { return options, nil })
}

// AdapterFrom is like [Adapter], with options from a constructor whose parameters come from
// the container. It returns Options, with or without an error.
func AdapterFrom(constructor any) kick.Adapter {
	site := boot.Caller()
	return adapter(site, inject.Maker[Options](site, constructor))
}

// A stack is the middleware of one app.
type stack struct {
	Options
	policies sync.Map // *pipeline.Route to its *cors, for preflights

	mu       sync.Mutex
	limiters map[*Limits]limiters
}

func adapter(site boot.Site, optionsFrom func(*inject.Container) (Options, error)) kick.Adapter {
	return kick.Hooks{Name: "middleware", BeforeMount: func(setup *kick.Setup) error {
		s := &stack{limiters: map[*Limits]limiters{}}
		setup.Provide(di.Provider(inject.Value(site, s))) // for flags to find, and so that a second adapter stops boot
		var configured bool
		var fault error
		phase := func(layers pipeline.PerRoute) *routing.Middleware {
			return (*routing.Middleware)(pipeline.NewMiddleware(func(c *inject.Container) (pipeline.PerRoute, error) {
				if !configured {
					s.Options, fault = optionsFrom(c)
					configured, fault = true, errors.Join(fault, site.Within("middleware.Options", s.complete()))
				}
				return layers, fault
			}))
		}
		setup.Use(kick.BeforeGlobal, phase(s.outer))
		setup.Use(kick.AfterContributors, phase(s.inner))
		return nil
	}}
}

func (o *Options) complete() error {
	if o.Store == nil {
		o.Store = MemoryStore(defaultKeys)
	}
	faults := []error{checkHosts(o.Hosts), o.CORS.check(), o.CrossSite.check(), o.RateLimit.check(), checkTimeout(o.Timeout)}
	if o.Compression != nil {
		faults = append(faults, o.Compression.check())
	}
	return errors.Join(faults...)
}

// outer is what runs before contributors, so that it also covers the guard.
func (s *stack) outer(r *pipeline.Route) []echo.MiddlewareFunc {
	hosts, compress := allowing(Hosts.on(r, &s.Hosts)), compressing(r, Compression.on(r, s.Compression))
	if r.Gateway { // the rest applies to the routes that it calls
		return []echo.MiddlewareFunc{hosts, compress, s.limitersOf(r).gateway(r)}
	}
	policy := newCORS(CORS.on(r, &s.CORS))
	return []echo.MiddlewareFunc{
		hosts, s.sharing(r, policy), protecting(r, CrossSite.on(r, &s.CrossSite), policy),
		s.limitersOf(r).address.requests(), compress, timing(r, Timeout.on(r, &s.Timeout)),
	}
}

// inner is what needs to know the caller. Custom MCP tools, resources and prompts skip global
// middleware, so they get here the pieces that do not concern browsers.
func (s *stack) inner(r *pipeline.Route) []echo.MiddlewareFunc {
	limit := s.limitersOf(r)
	if r.Routed() {
		return []echo.MiddlewareFunc{limit.caller.requests()}
	}
	return []echo.MiddlewareFunc{
		allowing(Hosts.on(r, &s.Hosts)), limit.address.requests(), timing(r, Timeout.on(r, &s.Timeout)), limit.caller.requests(),
	}
}

// refusal is a problem with a code.
func refusal(status int, code, format string, args ...any) *problem.Problem {
	p := problem.New(status, format, args...)
	p.Code = code
	return p
}
