package ai

import (
	"cmp"
	"errors"
	"slices"
	"strings"

	"github.com/kickgo/kickgo/internal/bearer"
	"github.com/kickgo/kickgo/internal/boot"
	"github.com/kickgo/kickgo/internal/pipeline"
	"github.com/kickgo/kickgo/internal/toolmap"
	"github.com/kickgo/kickgo/kick/routing"
)

// Tool is the routing.Option that gives a route to the app's own agent. It exposes nothing over
// MCP, and can sit beside an mcp.Tool.
//
// On a controller or a module it exposes nothing, and only supplies defaults. The route's own
// mark overrides them field by field, except that scopes add up and Hidden cannot be undone.
// With Options.ReuseMCP, the route's MCP tool is the widest of these levels.
type Tool struct {
	// Name is unique among the agent's tools, and fits [A-Za-z0-9_-]{1,64}. Default: from the
	// handler, as in TaskController_create.
	Name string
	// Description tells a model what the tool does and when to use it. A marked route needs
	// one, unless it has a routing.Summary.
	Description string
	// ReadOnly says whether calls change nothing, and so need no approval. Default: true for
	// a GET. Write new(true) or new(false).
	ReadOnly *bool
	// Scopes are required of the agent's calls, on top of the route's auth.Scopes.
	Scopes []string
	// Hidden keeps the route from the agent.
	Hidden bool
}

// AttachTo makes a Tool a routing.Option.
func (t Tool) AttachTo(m *routing.Metadata) { m.Add(t) }

// with returns t as a narrower level overrides it.
func (t Tool) with(over Tool) Tool {
	return Tool{
		Name: cmp.Or(over.Name, t.Name), Description: cmp.Or(over.Description, t.Description), ReadOnly: cmp.Or(over.ReadOnly, t.ReadOnly),
		Scopes: slices.Concat(t.Scopes, over.Scopes), Hidden: t.Hidden || over.Hidden,
	}
}

// A ToolDefinition is a route as a tool of the agent.
type ToolDefinition struct {
	ToolSpec
	ReadOnly bool
	// Route has the HTTP method, the mounted path and the flags.
	Route routing.Route
}

// Tools returns the agent's tools, in the order that their routes were mounted.
func (a *Agent) Tools() []ToolDefinition {
	all := make([]ToolDefinition, len(a.tools.list))
	for i, t := range a.tools.list {
		all[i] = t.ToolDefinition
	}
	return all
}

func offerOf(route routing.Route) (toolmap.Offer, bool) { return route.Meta[toolmap.Offer]() }

// discover makes a tool of a mounted route, if it is one.
func (a *Agent) discover(route routing.Route) error {
	r := inner(route)
	var mark Tool
	offer, chosen := offerOf(route)
	if chosen = chosen && a.options.ReuseMCP; chosen {
		mark = Tool{Name: toolmap.ModelName(offer.Name), Description: offer.Description, ReadOnly: &offer.ReadOnly, Scopes: offer.Scopes}
	} else {
		offer = toolmap.Offer{}
	}
	for _, level := range pipeline.All[Tool](r) {
		mark, chosen = mark.with(level.Value), chosen || level.Level == pipeline.RouteLevel
	}
	if !chosen || mark.Hidden || r.Faulty { // a faulty route has been reported
		return nil
	}

	t := &tool{scopes: mark.Scopes, visible: offer.Visible}
	t.Route, t.ReadOnly = route, *cmp.Or(mark.ReadOnly, new(toolmap.ReadOnly(r.Method)))
	t.Name, t.Description = cmp.Or(mark.Name, toolmap.DefaultName(r, "_")), cmp.Or(mark.Description, route.Summary())
	var err error
	if t.action, err = toolmap.New(r, toolmap.Options{InputSchema: offer.InputSchema, Forwarded: a.options.ForwardHeaders}); err == nil {
		t.InputSchema = t.action.InputSchema
	}
	return r.Site.Within(route.String(), errors.Join(err, t.check(), a.tools.add(t)))
}

func (t *tool) check() error {
	var faults []error
	if t.Name != toolmap.ModelName(t.Name) {
		faults = append(faults, boot.Faultf("%q cannot name a tool of an agent", t.Name).Fixf("use 1 to 64 letters, digits, underscores and hyphens"))
	}
	if strings.TrimSpace(t.Description) == "" {
		faults = append(faults, boot.Faultf("the tool %s has no description", t.Name).Fixf(`say what it does, for the model: ai.Tool{Description: "…"}`))
	}
	for _, scope := range t.scopes {
		if !bearer.IsScope(scope) {
			faults = append(faults, boot.Faultf("%q is not a scope", scope).Fixf("give each scope as an entry of its own, without spaces or quotes"))
		}
	}
	return errors.Join(faults...)
}
