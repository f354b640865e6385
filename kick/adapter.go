package kick

import (
	"context"
	"errors"
	"slices"

	"github.com/kickgo/kickgo/internal/boot"
	"github.com/kickgo/kickgo/internal/suggest"
	"github.com/kickgo/kickgo/kick/routing"
)

// An Adapter joins an app through its lifecycle.
type Adapter interface {
	Lifecycle() Hooks
}

// Hooks are the moments at which an adapter acts, in the order that they come. All are
// optional. Adapters take each turn in the order given to Bootstrap, and stop in reverse.
// An error from a boot hook stops boot.
type Hooks struct {
	// Name is for messages, and for other adapters' After.
	Name string
	// After names adapters that must take each turn before this one.
	After []string

	// BeforeMount runs before any service is built. It adds providers, middleware and
	// app-wide options.
	BeforeMount func(*Setup) error
	// OnRouteMount runs for each controller once its routes are mounted. It also runs on a
	// boot that is going to fail, so that all mistakes are reported together.
	OnRouteMount func(*Host, Mounted) error
	// BeforeStart runs when all controllers are mounted, before services start. It runs even if
	// another adapter's has failed, unless After names that adapter.
	BeforeStart func(*Host) error
	// AfterStart runs in Run, once the app is listening. An error shuts the app down.
	AfterStart func(context.Context, *App) error
	// Health says whether the adapter can serve. It runs with the services' health hooks,
	// for each readiness probe of package health.
	Health func(context.Context) error
	// BeforeShutdown runs before requests drain. It ends streams that would hold them up.
	BeforeShutdown func(context.Context) error
	// Shutdown runs when requests have drained, before services stop. It also runs if boot
	// fails after this adapter's turn at BeforeStart.
	Shutdown func(context.Context) error
}

// Lifecycle returns h, which makes Hooks an [Adapter].
func (h Hooks) Lifecycle() Hooks { return h }

// Mounted is a controller with its routes in place.
type Mounted struct {
	// Module is the name of its module.
	Module string
	// Controller is what its constructor returned. It is nil for routes from [Host.Mount],
	// and on a failing boot in which the controller could not be built.
	Controller any
	// Path is where it is mounted, such as /api/v1/tasks.
	Path string
	// Routes have their full paths and metadata.
	Routes []routing.Route
}

// Use returns an adapter that adds global middleware in a phase. Unlike Config.Middleware,
// it can come from the container and vary by route.
func Use(phase Phase, middleware ...*routing.Middleware) Adapter {
	return Hooks{BeforeMount: func(s *Setup) error {
		s.Use(phase, middleware...)
		return nil
	}}
}

func (h Hooks) label() string {
	if h.Name == "" {
		return "an adapter"
	}
	return "adapter " + h.Name
}

// order sorts adapters by After, and otherwise keeps the order that they came in.
func order(adapters []Adapter) ([]Hooks, error) {
	var waiting, sorted []Hooks
	var names []string
	var faults []error
	for _, adapter := range adapters {
		if adapter == nil {
			faults = append(faults, boot.Faultf("an adapter is nil"))
			continue
		}
		waiting = append(waiting, adapter.Lifecycle())
		names = append(names, waiting[len(waiting)-1].Name)
	}
	for _, h := range waiting {
		for _, name := range h.After {
			if !slices.Contains(names, name) {
				faults = append(faults, boot.Faultf("%s comes after %q, which is not among the adapters", h.label(), name).Fixf("%s", suggest.Hint(name, names)))
			}
		}
	}
	for len(waiting) > 0 {
		next := slices.IndexFunc(waiting, func(h Hooks) bool {
			return !slices.ContainsFunc(waiting, func(other Hooks) bool { return slices.Contains(h.After, other.Name) })
		})
		if next < 0 {
			faults = append(faults, boot.Faultf("%s waits for a cycle of adapters that each come After another", waiting[0].label()))
			return append(sorted, waiting...), errors.Join(faults...)
		}
		sorted = append(sorted, waiting[next])
		waiting = slices.Delete(waiting, next, next+1)
	}
	return sorted, errors.Join(faults...)
}
