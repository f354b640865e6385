package mcp

import (
	"context"
	"errors"
	"net/http"
	"path"
	"slices"
	"strings"

	"github.com/kickgo/kickgo/internal/bearer"
	"github.com/kickgo/kickgo/internal/boot"
	"github.com/kickgo/kickgo/internal/shape"
	"github.com/kickgo/kickgo/internal/toolmap"
	"github.com/kickgo/kickgo/kick/auth"
	"github.com/kickgo/kickgo/kick/mcp/internal/catalog"
	"github.com/kickgo/kickgo/kick/routing"
)

// newItem begins the catalog's entry for a compiled route. The item comes back even with
// faults, so that a clash of names joins the same report; it then has no action.
func (s *Server) newItem(route routing.Route, key string, scopes []string, inputSchema []byte) (*catalog.Item, error) {
	r := inner(route)
	item := &catalog.Item{Site: r.Site, Key: key, Scopes: union(scopes)}
	if s.options.Auth != nil { // otherwise the gate knows no principal, and the route's guard decides
		item.Scopes = union(scopes, auth.ScopesOf(route))
	}
	if r.Faulty {
		return item, boot.ErrReported
	}
	if inputSchema == nil && isCustom(route) && r.Plan.Whole != nil && isOpenObject(r.Plan.Whole.Shape.Value()) {
		inputSchema = []byte(`{"type":"object","properties":{}}`)
	}
	action, err := toolmap.New(r, toolmap.Options{InputSchema: inputSchema, Forwarded: s.options.ForwardHeaders})
	if err == nil {
		item.Action = action
	}
	return item, errors.Join(err, checkScopes(scopes))
}

func isOpenObject(s *shape.Shape) bool {
	return s.Kind == shape.Map || s.Kind == shape.Any || s.Kind == shape.Custom
}

func union(lists ...[]string) []string {
	all := slices.Concat(lists...)
	slices.Sort(all)
	return slices.Compact(all)
}

// companion makes the action for a function that serves an item, such as its completer.
// It runs behind the same contributors, guards and middleware as the item.
func companion[In, Out any](s *Server, of routing.Route, name string, handler func(context.Context, In) (Out, error)) (*toolmap.Action, error) {
	if handler == nil {
		return nil, nil
	}
	r := inner(of)
	declared := inner(unrouted(r.Site, name, "", handler, routing.Status(http.StatusOK)))
	declared.Path = path.Join("/mcp", name, strings.NewReplacer(":", "", "*", "").Replace(strings.TrimPrefix(of.Path(), "/mcp/"))) // for the log
	prepared, err := r.Engine.Prepare(declared, name, r.Meta)
	if err != nil {
		return nil, err
	}
	return toolmap.New(prepared, toolmap.Options{Forwarded: s.options.ForwardHeaders})
}

func checkScopes(scopes []string) error {
	for _, scope := range scopes {
		if !bearer.IsScope(scope) {
			return boot.Faultf("%q is not a scope", scope).Fixf("give each scope as an entry of its own, without spaces or quotes")
		}
	}
	return nil
}
