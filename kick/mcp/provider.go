package mcp

import (
	"context"
	"errors"
	"net/url"
	"reflect"
	"slices"

	"github.com/kickgo/kickgo/internal/boot"
	"github.com/kickgo/kickgo/internal/pipeline"
	"github.com/kickgo/kickgo/kick/mcp/internal/catalog"
	"github.com/kickgo/kickgo/kick/routing"
)

// A ToolProvider is a named group of tools that are not routes.
type ToolProvider struct {
	Name  string
	Tools []CustomTool
	// Options apply to each of them, as a controller's do to its routes: flags, contributors,
	// middleware and scopes. The app's Global options apply as well, so its guard covers them.
	Options []routing.Option
}

// A CustomTool is made by [NewTool].
type CustomTool struct{ route routing.Route }

// NewTool returns a tool that is no route of the app, though its handler is written like
// one's: In is a struct of arguments with json tags and rules, and Out becomes the result.
// With tool.InputSchema, In can also be a map or a json.RawMessage.
func NewTool[In, Out any](tool Tool, handler func(context.Context, In) (Out, error), opts ...routing.Option) CustomTool {
	return CustomTool{unrouted(boot.Caller(), "tool", tool.Name, handler, routing.Options(opts), tool)}
}

// unrouted declares the route behind a custom item, which only the catalog can reach.
func unrouted[In, Out any](site boot.Site, kind, name string, handler func(context.Context, In) (Out, error), opts ...routing.Option) routing.Route {
	route := routing.Post("/mcp/"+kind+"/"+url.QueryEscape(name), handler, append(opts, custom{kind + " " + name})...)
	inner(route).Site = site
	return route
}

// custom marks such a route.
type custom struct{ subject string }

func (c custom) AttachTo(m *routing.Metadata) { m.Add(c) }

func isCustom(route routing.Route) bool {
	_, ok := routing.Meta[custom](route)
	return ok
}

// RegisterProvider adds a provider's tools, in place of any from a provider of the same name,
// and tells connected clients. It changes nothing if it returns an error. Called before the
// app has booted, as from a constructor, it returns nil, and a fault stops boot instead.
func (s *Server) RegisterProvider(p ToolProvider) error {
	return s.register(registration{boot.Caller(), catalog.Tool, p.Name, p.Options, routesOf(p.Tools), func(route routing.Route) (*catalog.Item, error) {
		tool, _ := ToolOf(route)
		if tool.Hidden {
			return nil, nil
		}
		item, _, err := s.toolItem(route, tool, p.Name)
		return item, err
	}})
}

// UnregisterProvider removes a provider's tools, and reports whether there was one.
// Calls that are running go on to their end.
func (s *Server) UnregisterProvider(name string) bool { return s.unregister(catalog.Tool, name) }

// A registration is a provider of any kind, before its items are compiled.
type registration struct {
	site    boot.Site
	kind    catalog.Kind
	name    string
	options []routing.Option
	routes  []routing.Route                            // as declared
	item    func(routing.Route) (*catalog.Item, error) // given one as compiled
}

func routesOf[T ~struct{ route routing.Route }](items []T) []routing.Route {
	routes := make([]routing.Route, len(items))
	for i, item := range items {
		routes[i] = struct{ route routing.Route }(item).route
	}
	return routes
}

func (s *Server) register(r registration) error {
	s.mu.Lock()
	engine := s.engine
	if engine == nil {
		s.forget(r.kind, r.name)
		s.early = append(s.early, r)
	}
	s.mu.Unlock()
	if engine == nil {
		return nil
	}
	return s.install(engine, r)
}

// registerEarly installs the last of the providers that came during boot. Those that come
// afterwards are installed at once.
func (s *Server) registerEarly(engine *pipeline.Engine) error {
	s.mu.Lock()
	s.engine = engine
	s.mu.Unlock()
	return s.installEarly(engine)
}

// installEarly installs the providers that are waiting for the app's pipeline.
func (s *Server) installEarly(engine *pipeline.Engine) error {
	s.mu.Lock()
	early := s.early
	s.early = nil
	s.mu.Unlock()
	var faults []error
	for _, r := range early {
		faults = append(faults, s.install(engine, r))
	}
	return errors.Join(faults...)
}

func (s *Server) install(engine *pipeline.Engine, r registration) error {
	if r.name == "" {
		return r.site.Faultf("a %s provider needs a Name", r.kind)
	}
	meta := engine.Meta.At(pipeline.ControllerLevel)
	routing.Options(r.options).AttachTo((*routing.Metadata)(&meta))
	var items []*catalog.Item
	var faults []error
	for _, declared := range r.routes {
		item, err := r.compile(engine, declared, meta)
		if faults = append(faults, err); item != nil {
			items = append(items, item)
		}
	}
	err := errors.Join(faults...)
	if err == nil {
		err = s.wire.Catalog.Replace(r.kind, r.name, items)
	}
	if err == nil {
		s.wire.Changed(r.kind)
	}
	return err
}

func (r registration) compile(engine *pipeline.Engine, declared routing.Route, meta pipeline.Metadata) (*catalog.Item, error) {
	d := inner(declared)
	mark, ok := routing.Meta[custom](declared)
	if !ok {
		return nil, r.site.Faultf("provider %s has a %s that was not made by its New function", r.name, r.kind)
	}
	if err := checkCustomInput(d.In); err != nil {
		return nil, d.Site.Within(mark.subject, err)
	}
	prepared, err := engine.Prepare(d, mark.subject, meta)
	if err != nil {
		return nil, err
	}
	item, err := r.item(routing.Route(prepared.Handle()))
	return item, d.Site.Within(mark.subject, err)
}

func checkCustomInput(t reflect.Type) error {
	if t.Kind() == reflect.Struct {
		for f := range t.Fields() {
			if name, ok := f.Tag.Lookup("path"); ok {
				return boot.Faultf("field %s has a path tag, but this is no route", f.Name).Fixf("write json:%q", name)
			}
		}
	}
	return nil
}

func (s *Server) unregister(kind catalog.Kind, name string) bool {
	s.mu.Lock()
	defer s.mu.Unlock()
	forgotten := s.forget(kind, name)
	if s.wire == nil || !s.wire.Catalog.Remove(kind, name) {
		return forgotten
	}
	s.wire.Changed(kind)
	return true
}

// forget drops an early registration.
func (s *Server) forget(kind catalog.Kind, name string) bool {
	before := len(s.early)
	s.early = slices.DeleteFunc(s.early, func(r registration) bool { return r.kind == kind && r.name == name })
	return len(s.early) < before
}
