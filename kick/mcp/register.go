package mcp

import (
	"errors"
	"reflect"
	"slices"

	"github.com/kickgo/kickgo/internal/boot"
	"github.com/kickgo/kickgo/internal/pipeline"
	"github.com/kickgo/kickgo/kick/mcp/internal/catalog"
	"github.com/kickgo/kickgo/kick/routing"
)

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
	mark, ok := declared.Meta[custom]()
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
