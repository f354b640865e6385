package mcp

import (
	"net/http"

	"github.com/kickgo/kickgo/internal/pipeline"
	"github.com/kickgo/kickgo/internal/toolmap"
	"github.com/kickgo/kickgo/kick/mcp/internal/catalog"
)

// offer notes on a tool's route the terms on which it is served, for the app's own agents.
func (s *Server) offer(d ToolDefinition, tool Tool, item *catalog.Item) {
	offer := toolmap.Offer{
		Name: d.Name, Description: d.Description, InputSchema: tool.InputSchema, ReadOnly: item.ReadOnly,
		Scopes: tool.Scopes, Forwarded: s.options.ForwardHeaders,
	}
	if item.Visible != nil {
		offer.Visible = func(h http.Header, client pipeline.Client, p *Principal) bool {
			return item.Visible(&catalog.Caller{Header: h, Client: client, Principal: p, Resource: s.wire.Gate.Resource}, "")
		}
	}
	inner(d.Route).Meta.Add(offer)
}
