package mcp

import (
	"slices"

	"github.com/kickgo/kickgo/internal/inspect"
	"github.com/kickgo/kickgo/kick/routing"
)

// describeIn adds the server and its tools to the description of its app.
func (s *Server) describeIn(app *inspect.App) {
	app.MCP = &inspect.MCP{Name: s.options.Name, Path: s.options.Path, Auth: s.options.Auth != nil, Tools: []inspect.Tool{}}
	for _, item := range s.wire.Catalog.Tools() {
		r := item.Action.Route
		route := inspect.RouteOf(routing.Route(r.Handle()))
		route.Tool = item.Key
		app.MCP.Tools = append(app.MCP.Tools, inspect.Tool{
			Name: item.Key, Definition: slices.Clone(item.Listing), ReadOnly: item.ReadOnly,
			Scopes: append([]string{}, union(item.Scopes, route.Scopes)...), Custom: !r.Routed(), Route: route,
		})
		at := slices.IndexFunc(app.Routes, func(other inspect.Route) bool { return other.Method == r.Method && other.Path == r.Path })
		if at >= 0 && r.Routed() {
			app.Routes[at].Tool = item.Key
		}
	}
}
