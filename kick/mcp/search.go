package mcp

import (
	"github.com/kickgo/kickgo/internal/boot"
	"github.com/kickgo/kickgo/kick/mcp/internal/catalog"
	"github.com/kickgo/kickgo/kick/mcp/internal/search"
)

// A Search is the mode for an API with more tools than a model can read. The list of tools
// holds those that are pinned, and five that find, describe and call the rest: search_tools,
// describe_tool, call_read_tool, call_write_tool and call_destructive_tool. A call through one
// of the last three is a call of the tool that it names, with that tool's filter and scopes.
//
// It has no settings. It is a value, and not a bool, so that only an app that calls [NewSearch]
// links the ranking.
type Search struct {
	tools    func(boot.Site) []*catalog.Item
	document func(search.Tool) *search.Document
}

// NewSearch returns the value for Options.Search.
func NewSearch() *Search { return &Search{catalog.SearchTools, search.NewDocument} }

// addTo gives a catalog the mode's own tools, if the mode is on.
func (s *Search) addTo(c *catalog.Catalog, site boot.Site) error {
	if s == nil {
		return nil
	}
	if s.tools == nil {
		return boot.Faultf("Search is an empty value").Fixf("write Search: mcp.NewSearch()")
	}
	return c.Add(catalog.Tool, s.tools(site)...)
}

// entry returns what the mode knows of a tool, or nil if it is off.
func (s *Search) entry(d ToolDefinition, tool Tool) *catalog.Entry {
	if s == nil || s.document == nil {
		return nil
	}
	return &catalog.Entry{
		Title: d.Title, Description: tool.Description, Pinned: tool.Pinned, Destructive: *d.Annotations.DestructiveHint,
		Document: s.document(search.Tool{
			Name: d.Name, Title: d.Title, Description: tool.Description, Tags: d.Route.Tags(),
			InputSchema: d.InputSchema, ReadOnly: *d.Annotations.ReadOnlyHint,
		}),
	}
}
