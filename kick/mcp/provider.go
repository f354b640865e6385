package mcp

import (
	"context"
	"net/url"

	"github.com/kickgo/kickgo/internal/boot"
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
	_, ok := route.Meta[custom]()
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
