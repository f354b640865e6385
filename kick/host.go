package kick

import (
	"context"
	"errors"

	"github.com/kickgo/kickgo/internal/boot"
	"github.com/kickgo/kickgo/internal/pipeline"
	"github.com/kickgo/kickgo/kick/routing"
)

// A Host is an app that is booting, as adapters see it. Its container is built and Fetch
// works, but services have not started.
type Host struct {
	*App
	site   boot.Site // of the call to Bootstrap
	booted bool
}

var errBooted = errors.New("kick: the app has finished booting")

// Mount adds routes at exactly their own paths, and returns them as mounted. They take the
// app-wide options, unless they are flagged routing.Builtin.
func (h *Host) Mount(routes ...routing.Route) ([]routing.Route, error) {
	if h.booted {
		return nil, errBooted
	}
	return h.mount(Mounted{Path: "/", Routes: routes}, "", h.engine.Meta)
}

// ServeWith has Run call serve instead of listening on a port. The app shuts down when serve
// returns. Its context ends when shutdown begins for another reason.
func (h *Host) ServeWith(serve func(context.Context) error) error {
	switch {
	case h.booted:
		return errBooted
	case h.standIn != nil:
		return errors.New("another adapter already stands in for the listener")
	}
	h.standIn = serve
	return nil
}

// mount completes the declared routes in m, and shows them to the adapters.
func (h *Host) mount(m Mounted, controller string, outer pipeline.Metadata) ([]routing.Route, error) {
	var faults []error
	declared := m.Routes
	m.Routes = nil
	for _, d := range declared {
		r, err := h.engine.Mount(pipeline.Handle(d).Route(), m.Path, controller, outer)
		r.Module = m.Module
		m.Routes, faults = append(m.Routes, routing.Route(r.Handle())), append(faults, err)
	}
	for _, hooks := range h.adapters {
		if hooks.OnRouteMount != nil {
			faults = append(faults, h.call(hooks, func() error { return hooks.OnRouteMount(h, m) }))
		}
	}
	return m.Routes, errors.Join(faults...)
}

// call runs a boot hook, and says whose errors they are.
func (h *Host) call(hooks Hooks, run func() error) error {
	return h.site.Within(hooks.label(), boot.Try(run))
}
