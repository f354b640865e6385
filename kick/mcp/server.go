// Package mcp serves an app's routes as tools of the Model Context Protocol.
//
// A tool call is a request to the route. It runs the same middleware, guards, contributors
// and validation, with the caller's credentials, host and address, so each action and each
// permission is written once. Mark a route with [Tool] or [Resource], and give [Adapter] to
// kick.Bootstrap. One endpoint serves protocol 2026-07-28 and the 2025 revisions.
//
// Tools, resources and prompts that are not routes come from providers: see
// [Server.RegisterProvider]. Any handler can ask its user a question with [Elicit].
package mcp

import (
	"context"
	"errors"
	"net"
	"net/http"
	"slices"
	"sync"

	"github.com/kickgo/kickgo/internal/boot"
	"github.com/kickgo/kickgo/internal/inject"
	"github.com/kickgo/kickgo/internal/inspect"
	"github.com/kickgo/kickgo/internal/jsonx"
	"github.com/kickgo/kickgo/internal/pipeline"
	"github.com/kickgo/kickgo/internal/toolmap"
	"github.com/kickgo/kickgo/kick"
	"github.com/kickgo/kickgo/kick/auth"
	"github.com/kickgo/kickgo/kick/di"
	"github.com/kickgo/kickgo/kick/mcp/internal/ask"
	"github.com/kickgo/kickgo/kick/mcp/internal/catalog"
	"github.com/kickgo/kickgo/kick/mcp/internal/gate"
	"github.com/kickgo/kickgo/kick/mcp/internal/wire"
	"github.com/kickgo/kickgo/kick/routing"
)

// A Server is the MCP adapter of one app. It is in that app's container, so a service can
// take *mcp.Server as a dependency. Its methods are safe for concurrent use.
type Server struct {
	site        boot.Site
	options     Options
	constructor func(*inject.Container) (Options, error) // nil unless the options come from the container
	used        bool
	configured  bool
	noDirect    bool

	mu     sync.Mutex
	wire   *wire.Server     // nil until the options are known and sound
	engine *pipeline.Engine // nil until the endpoint is mounted
	early  []registration   // made before that
	tools  []ToolDefinition

	exclude exclusions
	stdio   stdio
	forms   sync.Map // reflect.Type of an answer to its *form
}

// Adapter returns the adapter that serves an app over MCP.
func Adapter(options Options) *Server { return &Server{site: boot.Caller(), options: options} }

// AdapterFrom is like [Adapter], with options from a constructor whose parameters come from
// the container. It returns Options, with or without an error.
func AdapterFrom(constructor any) *Server {
	site := boot.Caller()
	return &Server{site: site, constructor: inject.Maker[Options](site, constructor)}
}

// Lifecycle makes s a kick.Adapter, named "mcp".
func (s *Server) Lifecycle() kick.Hooks {
	if s.used {
		return kick.Hooks{Name: "mcp", BeforeMount: func(*kick.Setup) error {
			return s.site.Faultf("this mcp adapter already serves an app").Fixf("call mcp.Adapter once for each")
		}}
	}
	return kick.Hooks{
		Name: "mcp",
		BeforeMount: func(setup *kick.Setup) error {
			s.used = true
			setup.OnFailure(s.stdio.restore)
			s.stdio.claim(s.options.Transport) // before any constructor can print
			setup.Provide(di.Provider(inject.Value(s.site, s)))
			return nil
		},
		OnRouteMount: func(h *kick.Host, m kick.Mounted) error {
			faults := []error{s.configure(h)}
			for _, route := range m.Routes {
				faults = append(faults, s.discover(route))
			}
			return errors.Join(faults...)
		},
		BeforeStart:    s.mount,
		AfterStart:     s.warnIfOpen,
		BeforeShutdown: s.stdio.drain,
		Shutdown: func(context.Context) error {
			defer s.stdio.restore()
			s.wire.Close()
			return nil
		},
	}
}

// configure reads the options, once. Faults in them do not stop routes from being looked at.
func (s *Server) configure(h *kick.Host) error {
	if s.configured {
		return nil
	}
	s.configured = true
	var faults []error
	if s.constructor != nil {
		options, err := s.constructor((*inject.Container)(h.Container()))
		if faults = append(faults, err); err == nil {
			s.options = options
		} else {
			s.options.Name = "unknown"
		}
	}
	o := &s.options
	s.stdio.claim(o.Transport)
	faults = append(faults, o.complete(), checkStdioSettings(o.Transport))
	s.exclude = compileExclusions(o.Exclude)
	g, err := s.newGate(h)
	info, _ := jsonx.Marshal(struct { // strings always encode
		Name        string `json:"name"`
		Version     string `json:"version"`
		Description string `json:"description,omitempty"`
	}{o.Name, o.Version, o.Description})

	s.mu.Lock()
	defer s.mu.Unlock()
	s.wire = wire.New(wire.Config{
		Name: o.Name, Version: o.Version, Description: o.Description, Instructions: o.Instructions,
		Gate: g, Stateless: o.Stateless, NoDirectPath: s.noDirect,
		Sessions:  &gate.Sessions{Slots: o.slots("session"), Idle: o.SessionIdleTimeout},
		Listeners: o.slots("listener"),
		Catalog: catalog.New(catalog.Config{
			Logger: h.Logger(), ServerInfo: info, Forward: o.ForwardHeaders, Cache: catalog.Cache(o.Cache), ToolError: toolErrorText,
			Limits: toolmap.Limits{Timeout: o.ToolTimeout, Result: o.MaxResultBytes},
			Signer: ask.Signer{Key: slices.Clone(o.RequestStateKey), TTL: o.QuestionTimeout},
		}),
	})
	return s.site.Within("mcp.Options", errors.Join(append(faults, err, o.Search.addTo(s.wire.Catalog, s.site))...))
}

// mount adds the endpoint and its metadata to the app, then the providers that were waiting.
func (s *Server) mount(h *kick.Host) error {
	if err := s.configure(h); err != nil {
		return err
	}
	var routes []routing.Route
	for _, method := range []string{http.MethodPost, http.MethodGet, http.MethodDelete, http.MethodOptions} {
		route := s.declared(routing.Handle(method, s.options.Path, pipeline.Step(s.wire.ServeHTTP), routing.Builtin, routing.Name("mcp")))
		inner(route).LimitNow, inner(route).Gateway = s.wire.Catalog.MessageLimit, true
		routes = append(routes, route)
	}
	if g := s.wire.Gate; g.Metadata != nil {
		for _, path := range slices.Compact([]string{gate.WellKnown, pipeline.JoinPath(gate.WellKnown, s.options.Path)}) {
			for _, method := range []string{http.MethodGet, http.MethodOptions} {
				routes = append(routes, s.declared(routing.Handle(method, path, pipeline.Step(g.ServeMetadata), routing.Builtin, routing.SkipMiddleware, routing.Name("mcp.metadata"))))
			}
		}
	}
	mounted, err := h.Mount(routes...)
	if err != nil {
		return err
	}
	engine := inner(mounted[0]).Engine
	s.wire.Closing, s.wire.Catalog.Observer, s.wire.Catalog.Meter = engine.Closing(), engine.Observer, inner(mounted[0]).Meter
	if err := s.registerEarly(engine); err != nil {
		return err
	}
	s.listen()
	inspect.Extend(h, s.describeIn)
	return s.stdio.offer(h, s.wire)
}

// declared places one of the adapter's own routes at the user's call to Adapter.
func (s *Server) declared(route routing.Route) routing.Route {
	inner(route).Site = s.site
	return route
}

func inner(route routing.Route) *pipeline.Route { return pipeline.Handle(route).Route() }

func (s *Server) warnIfOpen(_ context.Context, app *kick.App) error {
	addr, listening := app.Addr().(*net.TCPAddr)
	_, unguarded := di.Resolve[auth.Verifier](app.Container())
	if listening && !addr.IP.IsLoopback() && s.options.Auth == nil && unguarded != nil && s.wire.Catalog.Len(catalog.Tool) > 0 {
		app.Logger().Warn("anyone who can reach this address can call its MCP tools; set mcp.Options.Auth", "addr", addr.String(), "path", s.options.Path)
	}
	return nil
}

// Path returns the endpoint's path, once the app has booted.
func (s *Server) Path() string { return s.options.Path }
