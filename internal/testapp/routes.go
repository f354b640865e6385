// Package testapp holds the parts that tests build their apps from: a controller of given routes, and a log to read back.
package testapp

import (
	"github.com/kickgo/kickgo/kick"
	"github.com/kickgo/kickgo/kick/routing"
)

// Routes is a controller of given routes.
type Routes []routing.Route

// Routes returns r.
func (r Routes) Routes() []routing.Route { return r }

// Module has the routes under the app's prefix and version.
func (r Routes) Module(opts ...routing.Option) kick.Module {
	return kick.Module{Controllers: []kick.Mount{r.mount(opts)}}
}

// AtRoot mounts the routes at exactly their own paths.
func (r Routes) AtRoot(opts ...routing.Option) []kick.Mount {
	return []kick.Mount{r.mount(opts).Prefix(kick.NoPrefix).Version(kick.NoVersion)}
}

func (r Routes) mount(opts []routing.Option) kick.Mount {
	return kick.Controller("/", func() Routes { return r }, opts...)
}

// Modules returns those of an app that has only these routes, at exactly their own paths.
func Modules(routes ...routing.Route) []kick.Module {
	return []kick.Module{{Name: "test", Controllers: Routes(routes).AtRoot()}}
}
