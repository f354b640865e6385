package main

import (
	"context"
	"net/http"
	"slices"

	mcpgo "github.com/mark3labs/mcp-go/mcp"
	"github.com/mark3labs/mcp-go/server"
	sdk "github.com/modelcontextprotocol/go-sdk/mcp"
)

// mcpGo has typed tools at their fastest: it checks neither input nor output against a schema.
func mcpGo(s shape) *server.MCPServer {
	options := []server.ServerOption{server.WithToolCapabilities(false)}
	if s.filtered {
		options = append(options, server.WithToolFilter(func(ctx context.Context, tools []mcpgo.Tool) []mcpgo.Tool {
			role, _ := ctx.Value(roleKey{}).(string)
			return slices.DeleteFunc(tools, func(tool mcpgo.Tool) bool { return !shown(tool.Name, role) })
		}))
	}
	m := server.NewMCPServer("bench", "0.0.0", options...)
	for _, name := range append(s.extraNames(), "create_task") {
		m.AddTool(mcpgo.NewTool(name, mcpgo.WithDescription(createDescription), mcpgo.WithInputSchema[NewTask](), mcpgo.WithOutputSchema[Task]()),
			mcpgo.NewStructuredToolHandler(func(_ context.Context, _ mcpgo.CallToolRequest, in NewTask) (Task, error) { return create(in), nil }))
	}
	m.AddTool(mcpgo.NewTool("list_tasks", mcpgo.WithDescription(listDescription), mcpgo.WithOutputSchema[Page]()),
		mcpgo.NewStructuredToolHandler(func(context.Context, mcpgo.CallToolRequest, struct{}) (Page, error) { return page, nil }))
	return m
}

type roleKey struct{}

func mcpGoServer(s shape) (http.Handler, error) {
	var options []server.StreamableHTTPOption
	if s.filtered {
		options = append(options, server.WithHTTPContextFunc(func(ctx context.Context, r *http.Request) context.Context {
			return context.WithValue(ctx, roleKey{}, r.Header.Get("Role"))
		}))
	}
	return server.NewStreamableHTTPServer(mcpGo(s), options...), nil
}

func goSDK(s shape) *sdk.Server {
	m := sdk.NewServer(&sdk.Implementation{Name: "bench", Version: "0.0.0"}, nil)
	for _, name := range append(s.extraNames(), "create_task") {
		sdk.AddTool(m, &sdk.Tool{Name: name, Description: createDescription},
			func(_ context.Context, _ *sdk.CallToolRequest, in NewTask) (*sdk.CallToolResult, Task, error) {
				return nil, create(in), nil
			})
	}
	sdk.AddTool(m, &sdk.Tool{Name: "list_tasks", Description: listDescription},
		func(context.Context, *sdk.CallToolRequest, struct{}) (*sdk.CallToolResult, Page, error) {
			return nil, page, nil
		})
	return m
}

// goSDKServer has one server for all requests, and answers in JSON, which is its faster form.
func goSDKServer(stateless bool) func(shape) (http.Handler, error) {
	return func(s shape) (http.Handler, error) {
		m := goSDK(s)
		return sdk.NewStreamableHTTPHandler(func(*http.Request) *sdk.Server { return m }, &sdk.StreamableHTTPOptions{Stateless: stateless, JSONResponse: true}), nil
	}
}
