package kick

import (
	"github.com/kickgo/kickgo/internal/boot"
	"github.com/kickgo/kickgo/internal/inject"
	"github.com/kickgo/kickgo/kick/di"
	"github.com/kickgo/kickgo/kick/routing"
	"github.com/kickgo/kickgo/kick/validate"
)

// A Module is one feature of an app. It is plain data, so any number of apps can share it.
type Module struct {
	// Name is for messages and listings.
	Name string
	// Providers make the module's services. Every module can depend on them.
	Providers []di.Provider
	// Controllers declare its routes.
	Controllers []Mount
	// Options apply to the routes of this module.
	Options []routing.Option
	// Global options apply to the routes of every module, and to custom MCP tools and
	// resources. This is where an app's guard goes.
	Global []routing.Option
	// Rules add words to validate tags, for every module.
	Rules []validate.Rule
}

// A Mount is a controller and its place in the app.
type Mount struct {
	site     boot.Site
	path     string
	provider inject.Provider
	options  []routing.Option
	prefix   string
	version  int
}

// Controller mounts a controller at path, under the app's prefix and version: /api/v1/path
// by default. The constructor's parameters come from the container, and its result has the
// method Routes() []routing.Route. The options apply to each of those routes.
func Controller(path string, constructor any, opts ...routing.Option) Mount {
	site := boot.Caller()
	return Mount{site: site, path: path, provider: inject.Construct(site, constructor, nil).Kept(), options: opts}
}

// Prefix gives this mount another prefix than the app's. [NoPrefix] drops it.
func (m Mount) Prefix(prefix string) Mount {
	m.prefix = prefix
	return m
}

// Version gives this mount another version than the app's. [NoVersion] drops it.
func (m Mount) Version(version int) Mount {
	m.version = version
	return m
}
