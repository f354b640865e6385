package kick

import (
	"cmp"
	"reflect"
	"strconv"
	"strings"

	"github.com/kickgo/kickgo/internal/boot"
	"github.com/kickgo/kickgo/internal/pipeline"
	"github.com/kickgo/kickgo/kick/routing"
)

// A controller is a mount within one app.
type controller struct {
	Mount
	module *Module
}

type router interface{ Routes() []routing.Route }

// controllersOf lists the mounts of modules at their full paths. A type that is mounted
// again, as for a second version, is built again under a name.
func (h *Host) controllersOf(modules []Module) []controller {
	var all []controller
	mounts := map[reflect.Type]int{}
	for i := range modules {
		for _, m := range modules[i].Controllers {
			if mounts[m.provider.Type()]++; mounts[m.provider.Type()] > 1 {
				m.provider = m.provider.Named("mount " + strconv.Itoa(mounts[m.provider.Type()]))
			}
			version := ""
			if n := cmp.Or(m.version, h.config.Version); n > 0 {
				version = "v" + strconv.Itoa(n)
			}
			m.path = pipeline.JoinPath(cmp.Or(m.prefix, h.config.Prefix), version, m.path)
			all = append(all, controller{m, &modules[i]})
		}
	}
	return all
}

func (h *Host) mountController(c controller) error {
	t := c.provider.Type()
	if t == nil {
		return nil // the container has said what is wrong with the constructor
	}
	if !t.Implements(reflect.TypeFor[router]()) {
		fault := c.site.Faultf("%s is not a controller", t).Fixf("give it the method Routes() []routing.Route")
		if reflect.PointerTo(t).Implements(reflect.TypeFor[router]()) {
			fault.Fix = "its Routes method is on the pointer: return that"
		}
		return fault
	}
	named := t
	if t.Kind() == reflect.Pointer {
		named = t.Elem()
	}
	mounted := Mounted{Module: c.module.Name, Path: c.path}
	value, built := h.container.Of(c.provider)
	if built {
		mounted.Controller = value.Interface()
	} else if value = reflect.New(named); t == named {
		value = value.Elem()
	}
	// A controller that could not be built can usually still list its routes from its zero
	// value, so that their mistakes join the same report.
	err := boot.Try(func() error {
		mounted.Routes = value.Interface().(router).Routes()
		return nil
	})
	if err != nil && built {
		return c.site.Faultf("the Routes method of %s failed: %w", t, err)
	}

	meta := h.engine.Meta.At(pipeline.ModuleLevel)
	routing.Options(c.module.Options).AttachTo((*routing.Metadata)(&meta))
	meta = meta.At(pipeline.ControllerLevel)
	routing.Options(c.options).AttachTo((*routing.Metadata)(&meta))
	name, _, _ := strings.Cut(named.Name(), "[")
	_, err = h.mount(mounted, name, meta)
	return err
}
