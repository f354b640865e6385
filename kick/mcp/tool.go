package mcp

import (
	"cmp"
	"encoding/json"
	"slices"

	"github.com/kickgo/kickgo/internal/pipeline"
	"github.com/kickgo/kickgo/kick/routing"
)

// Tool is the routing.Option that makes a route a tool.
//
// On a controller or a module it exposes nothing, and only supplies defaults; so does one
// that is the value of a flag. The route's own mark overrides them field by field, except
// that scopes add up and neither Hidden nor Pinned can be undone.
type Tool struct {
	// Name is unique in the server, and fits [A-Za-z0-9_.-]{1,128}. Default: from Options.ToolName.
	Name string
	// Title is a name for people.
	Title string
	// Description tells a model what the tool does and when to use it. A marked route needs
	// one, unless it has a routing.Summary.
	Description string
	// InputSchema replaces the schema of the query and the body; path parameters are still
	// added. Arguments are checked against it. Default: derived from the input type.
	InputSchema json.RawMessage
	// OutputSchema describes the structured result. Default: derived from the output type.
	OutputSchema json.RawMessage
	// NoOutputSchema leaves out the derived schema, and with it structured content.
	NoOutputSchema bool
	// Annotations override those that follow from the HTTP method.
	Annotations Annotations
	// Scopes are required of calls through MCP, on top of the route's auth.Scopes.
	Scopes []string
	// Examples are added to the description, where models read them.
	Examples []Example
	// Hidden keeps the route from being a tool.
	Hidden bool
	// Pinned keeps the tool in tools/list under Options.Search.
	Pinned bool
}

// Annotations tell clients what a call does, so that they know when to ask their user.
// A nil hint keeps its default: GET is read-only and idempotent, PUT and DELETE are
// idempotent, and whatever is not read-only is destructive. Write new(true) or new(false).
type Annotations struct {
	ReadOnlyHint    *bool `json:"readOnlyHint,omitempty"`
	DestructiveHint *bool `json:"destructiveHint,omitempty"`
	IdempotentHint  *bool `json:"idempotentHint,omitempty"`
	OpenWorldHint   *bool `json:"openWorldHint,omitempty"`
}

// An Example shows a model one good call.
type Example struct {
	Description string
	Arguments   json.RawMessage
	Result      json.RawMessage // optional
}

// AttachTo makes a Tool a routing.Option.
func (t Tool) AttachTo(m *routing.Metadata) { m.Add(t) }

// ToolOf returns the tool options of a mounted route, merged from all levels, and whether the
// route itself has a mark. [Server.IsTool] says whether a server does expose it.
func ToolOf(route routing.Route) (options Tool, marked bool) {
	r := inner(route)
	var marks []pipeline.Entry[Tool]
	for _, setting := range pipeline.All[pipeline.Setting](r) {
		if value, ok := setting.Value.Value.(Tool); ok && r.Has(setting.Value.Flag) {
			marks = append(marks, pipeline.Entry[Tool]{Value: value, Level: setting.Level})
		}
	}
	for _, mark := range pipeline.All[Tool](r) { // after the flags, so as to beat those of its own level
		marks, marked = append(marks, mark), marked || mark.Level == pipeline.RouteLevel
	}
	slices.SortStableFunc(marks, func(a, b pipeline.Entry[Tool]) int { return cmp.Compare(a.Level, b.Level) })
	for _, mark := range marks {
		options = options.with(mark.Value)
	}
	return options, marked
}

// with returns t as a narrower level overrides it.
func (t Tool) with(over Tool) Tool {
	t.Name, t.Title, t.Description = cmp.Or(over.Name, t.Name), cmp.Or(over.Title, t.Title), cmp.Or(over.Description, t.Description)
	t.Hidden, t.NoOutputSchema, t.Pinned = t.Hidden || over.Hidden, t.NoOutputSchema || over.NoOutputSchema, t.Pinned || over.Pinned
	t.Annotations, t.Scopes = t.Annotations.with(over.Annotations), slices.Concat(t.Scopes, over.Scopes)
	if over.InputSchema != nil {
		t.InputSchema = over.InputSchema
	}
	if over.OutputSchema != nil {
		t.OutputSchema = over.OutputSchema
	}
	if over.Examples != nil {
		t.Examples = over.Examples
	}
	return t
}

func (a Annotations) with(over Annotations) Annotations {
	return Annotations{
		ReadOnlyHint: cmp.Or(over.ReadOnlyHint, a.ReadOnlyHint), DestructiveHint: cmp.Or(over.DestructiveHint, a.DestructiveHint),
		IdempotentHint: cmp.Or(over.IdempotentHint, a.IdempotentHint), OpenWorldHint: cmp.Or(over.OpenWorldHint, a.OpenWorldHint),
	}
}

// A ToolDefinition is a route as a tool, as clients are shown it.
type ToolDefinition struct {
	Name         string          `json:"name"`
	Title        string          `json:"title,omitempty"`
	Description  string          `json:"description"`
	InputSchema  json.RawMessage `json:"inputSchema"`
	OutputSchema json.RawMessage `json:"outputSchema,omitempty"`
	Annotations  Annotations     `json:"annotations"`
	// Scopes are all that a call needs: the tool's and the route's.
	Scopes []string `json:"-"`
	// Route has the HTTP method and the mounted path.
	Route routing.Route `json:"-"`
}

// Tools returns the tools that were made from routes, in the order that those were mounted,
// whatever ToolFilter says. The tools of providers, and search mode's own, are not among them.
func (s *Server) Tools() []ToolDefinition {
	s.mu.Lock()
	defer s.mu.Unlock()
	return slices.Clone(s.tools)
}

// IsTool reports whether s exposes a mounted route as a tool.
func (s *Server) IsTool(route routing.Route) bool {
	s.mu.Lock()
	defer s.mu.Unlock()
	return slices.ContainsFunc(s.tools, func(t ToolDefinition) bool { return t.Route == route })
}

// A ToolSummary is what a filter is told of a tool.
type ToolSummary struct {
	Name        string
	Description string
	Kind        ToolKind
	Scopes      []string
	Annotations Annotations // with every default filled in, so only OpenWorldHint can be nil
	// Route has the flags of a custom tool too, but only a route tool's has a real path.
	Route    routing.Route
	Provider string // of a custom tool
}

// ToolKind says where a tool comes from.
type ToolKind string

// The values of ToolSummary.Kind: a mounted route, or a tool from [NewTool].
const (
	KindRoute  ToolKind = "route"
	KindCustom ToolKind = "custom"
)
