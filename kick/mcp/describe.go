package mcp

import (
	"slices"

	"github.com/kickgo/kickgo/internal/inspect"
	"github.com/kickgo/kickgo/kick/routing"
)

// describeIn adds the server and its tools to the description of its app.
func (s *Server) describeIn(app *inspect.App) {
	app.MCP = &inspect.MCP{Name: s.options.Name, Path: s.options.Path, Auth: s.options.Auth != nil, Tools: []inspect.Tool{}}
	listed := s.wire.Catalog.Tools()
	for i, item := range slices.Concat(listed, s.wire.Catalog.Unlisted()) {
		tool := inspect.Tool{
			Name: item.Key, Definition: slices.Clone(item.Listing), ReadOnly: item.ReadOnly,
			Scopes: []string{}, Unlisted: i >= len(listed), Custom: true,
		}
		if item.Action != nil { // search mode's own tools run no route
			r := item.Action.Route
			tool.Route, tool.Custom = inspect.RouteOf(routing.Route(r.Handle())), !r.Routed()
			tool.Route.Tool = item.Key
			tool.Scopes = append(tool.Scopes, union(item.Scopes, tool.Route.Scopes)...)
			at := slices.IndexFunc(app.Routes, func(other inspect.Route) bool { return other.Method == r.Method && other.Path == r.Path })
			if at >= 0 && r.Routed() {
				app.Routes[at].Tool = item.Key
			}
		}
		app.MCP.Tools = append(app.MCP.Tools, tool)
	}
}
