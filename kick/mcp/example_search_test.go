package mcp_test

import (
	"context"

	"github.com/kickgo/kickgo/kick/mcp"
	"github.com/kickgo/kickgo/kick/routing"
)

func ExampleNewSearch() {
	type Order struct {
		ID string `path:"id"`
	}
	get := func(_ context.Context, in Order) (string, error) { return "order " + in.ID + " is open", nil }
	cancel := func(context.Context, Order) (routing.None, error) { return routing.None{}, nil }

	server := mcp.Adapter(mcp.Options{Name: "shop", Search: mcp.NewSearch()})
	call, stop := toolDemo(server,
		routing.Get("/orders/:id", get, mcp.Tool{Name: "get_order", Description: "Get an order.", Pinned: true}),
		routing.Delete("/orders/:id", cancel, mcp.Tool{Name: "cancel_order", Description: "Cancel an order."}))
	defer stop()

	call("search_tools", `{"query": "call off my order", "limit": 1}`)
	call("describe_tool", `{"name": "cancel_order"}`)
	call("call_read_tool", `{"name": "cancel_order", "arguments": {"id": "7"}}`)
	call("call_destructive_tool", `{"name": "cancel_order", "arguments": {"id": "7"}}`)
	// Output:
	// {"tools":[{"name":"cancel_order","description":"Cancel an order.","callWith":"call_destructive_tool"}]}
	// {"name":"cancel_order","description":"Cancel an order.","inputSchema":{"type":"object","properties":{"id":{"type":"string"}},"required":["id"],"additionalProperties":false},"annotations":{"readOnlyHint":false,"destructiveHint":true,"idempotentHint":true},"callWith":"call_destructive_tool"}
	// {"error":{"code":"wrong_caller","message":"cancel_order did not run: it may do more than call_read_tool allows; run it with call_destructive_tool"}}
	// Done (204 No Content).
}
