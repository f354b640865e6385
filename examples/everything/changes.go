package main

import (
	"context"
	"fmt"
	"sync/atomic"

	"github.com/kickgo/kickgo/kick/mcp"
	"github.com/kickgo/kickgo/kick/routing"
)

const watched = "test://watched-resource"

// Changes has tools that change the server while clients listen.
type Changes struct {
	server   *mcp.Server
	revision atomic.Int64
}

// NewChanges takes the adapter from the container.
func NewChanges(server *mcp.Server) *Changes { return &Changes{server: server} }

// Routes has a resource to subscribe to, and the tools.
func (c *Changes) Routes() []routing.Route {
	return []routing.Route{
		routing.Get("/watched", c.read, mcp.Resource{URI: watched, Name: "revision", Description: "A count to subscribe to."}),
		routing.Post("/watched", c.touch, mcp.Tool{Name: "touch_watched_resource", Description: "Change the watched resource."}),
		routing.Post("/tools", c.replaceTool, mcp.Tool{Name: "test_trigger_tool_change", Description: "Change the list of tools."}),
		routing.Post("/prompts", c.replacePrompt, mcp.Tool{Name: "test_trigger_prompt_change", Description: "Change the list of prompts."}),
	}
}

func (c *Changes) read(context.Context, routing.None) (string, error) {
	return fmt.Sprint("Revision ", c.revision.Load()), nil
}

func (c *Changes) touch(ctx context.Context, _ routing.None) (routing.None, error) {
	c.revision.Add(1)
	c.server.ResourceUpdated(ctx, watched)
	return routing.None{}, nil
}

func (c *Changes) replaceTool(context.Context, routing.None) (routing.None, error) {
	tool := mcp.NewTool(mcp.Tool{Name: "added_later", Description: "Read the revision."}, c.read)
	return routing.None{}, c.server.RegisterProvider(mcp.ToolProvider{Name: "later", Tools: []mcp.CustomTool{tool}})
}

func (c *Changes) replacePrompt(context.Context, routing.None) (routing.None, error) {
	prompt := mcp.NewPrompt(mcp.Prompt{Name: "added_later", Description: "A prompt that came after start-up."}, simplePrompt)
	return routing.None{}, c.server.RegisterPromptProvider(mcp.PromptProvider{Name: "later", Prompts: []mcp.CustomPrompt{prompt}})
}
