// Package ai lets a model call an app's routes, in process, on behalf of a user.
//
// Mark a route with [Tool], give [Adapter] to kick.Bootstrap, and take *[Agent] as a dependency.
// [Agent.Run] gives a prompt to a [Provider], and runs the calls that it makes until it answers.
// A call is a request to the route, with the credentials, host and address of the request that
// started the run, so the route's guards, validation and rate limits decide what happens.
//
// Packages openai and anthropic hold providers, and aitest has a scripted one for tests.
package ai

import (
	"errors"
	"slices"
	"sync"

	"github.com/kickgo/kickgo/internal/boot"
	"github.com/kickgo/kickgo/internal/inject"
	"github.com/kickgo/kickgo/internal/pipeline"
	"github.com/kickgo/kickgo/internal/toolmap"
	"github.com/kickgo/kickgo/kick"
	"github.com/kickgo/kickgo/kick/di"
	"github.com/kickgo/kickgo/kick/routing"
)

// An Agent is the AI adapter of one app. It is in that app's container, so a service can take
// *ai.Agent as a dependency. Once the app has booted, its methods are safe for concurrent use.
type Agent struct {
	site        boot.Site
	options     Options
	constructor func(*inject.Container) (Options, error) // nil unless the options come from the container
	used        bool
	configured  bool
	ownHeaders  bool // the options name the ForwardHeaders

	waiting []routing.Route // until every adapter has seen them
	started bool
	engine  *pipeline.Engine
	tools   toolset
	answers sync.Map // reflect.Type to its *toolmap.Answer
}

// Adapter returns the adapter that gives an app its agent.
func Adapter(options Options) *Agent { return &Agent{site: boot.Caller(), options: options} }

// AdapterFrom is like [Adapter], with options from a constructor whose parameters come from
// the container. It returns Options, with or without an error.
func AdapterFrom(constructor any) *Agent {
	site := boot.Caller()
	return &Agent{site: site, constructor: inject.Maker[Options](site, constructor)}
}

// Lifecycle makes a a kick.Adapter, named "ai".
func (a *Agent) Lifecycle() kick.Hooks {
	if a.used {
		return kick.Hooks{Name: "ai", BeforeMount: func(*kick.Setup) error {
			return a.site.Faultf("this ai adapter already serves an app").Fixf("call ai.Adapter once for each")
		}}
	}
	return kick.Hooks{
		Name: "ai",
		BeforeMount: func(setup *kick.Setup) error {
			a.used = true
			setup.Provide(di.Provider(inject.Value(a.site, a)))
			return nil
		},
		OnRouteMount: func(h *kick.Host, m kick.Mounted) error {
			faults := []error{a.configure(h)}
			for _, route := range m.Routes {
				if a.engine = inner(route).Engine; a.options.ReuseMCP && !a.started {
					a.waiting = append(a.waiting, route) // the MCP adapter may come after this one
				} else {
					faults = append(faults, a.discover(route))
				}
			}
			return errors.Join(faults...)
		},
		BeforeStart: a.start,
	}
}

// configure reads the options, once.
func (a *Agent) configure(h *kick.Host) error {
	if a.configured {
		return nil
	}
	a.configured = true
	if a.constructor != nil {
		options, err := a.constructor((*inject.Container)(h.Container()))
		if err != nil {
			_ = a.options.complete() // so that routes can still be looked at
			return a.site.Within("ai.Options", err)
		}
		a.options = options
	}
	a.ownHeaders = a.options.ForwardHeaders != nil
	return a.site.Within("ai.Options", a.options.complete())
}

func (a *Agent) start(h *kick.Host) error {
	faults, offered := []error{a.configure(h)}, false
	for _, route := range a.waiting {
		var offer toolmap.Offer
		if offer, offered = offerOf(route); offered {
			if !a.ownHeaders { // or a call would lose a header that narrows it, such as its tenant's
				a.options.ForwardHeaders = slices.Concat(a.options.ForwardHeaders, offer.Forwarded)
			}
			break
		}
	}
	for _, route := range a.waiting {
		faults = append(faults, a.discover(route))
	}
	switch {
	case a.engine == nil:
		faults = append(faults, a.site.Faultf("the app has an agent, but no routes"))
	case a.options.ReuseMCP && !offered:
		faults = append(faults, a.site.Faultf("ai.Options: ReuseMCP is set, but no route is served as an MCP tool").
			Fixf("add mcp.Adapter, or mark routes with ai.Tool instead"))
	}
	a.waiting, a.started = nil, true
	return errors.Join(faults...)
}

func inner(route routing.Route) *pipeline.Route { return pipeline.Handle(route).Route() }
