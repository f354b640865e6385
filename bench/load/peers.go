package main

import (
	"context"
	"net"
	"net/http"
	"time"

	mcpgo "github.com/mark3labs/mcp-go/mcp"
	mcpgoserver "github.com/mark3labs/mcp-go/server"
	sdk "github.com/modelcontextprotocol/go-sdk/mcp"
)

const (
	goSDK = "go-sdk"
	mcpGo = "mcp-go"
)

// servePeer serves the tool echo, with sessions that expire as Kick's do, and returns its address.
func servePeer(s settings) string {
	var handler http.Handler
	if s.Peer == goSDK {
		m := sdk.NewServer(&sdk.Implementation{Name: "load", Version: "0.0.0"}, nil)
		sdk.AddTool(m, &sdk.Tool{Name: "echo"}, func(_ context.Context, _ *sdk.CallToolRequest, in note) (*sdk.CallToolResult, note, error) {
			return nil, in, nil
		})
		handler = sdk.NewStreamableHTTPHandler(func(*http.Request) *sdk.Server { return m }, &sdk.StreamableHTTPOptions{SessionTimeout: s.SessionIdle})
	} else {
		m := mcpgoserver.NewMCPServer("load", "0.0.0", mcpgoserver.WithToolCapabilities(true))
		m.AddTool(mcpgo.NewTool("echo", mcpgo.WithInputSchema[note]()),
			mcpgo.NewStructuredToolHandler(func(_ context.Context, _ mcpgo.CallToolRequest, in note) (note, error) { return in, nil }))
		handler = mcpgoserver.NewStreamableHTTPServer(m, mcpgoserver.WithStateful(true), mcpgoserver.WithSessionIdleTTL(s.SessionIdle))
	}
	listener, err := new(net.ListenConfig).Listen(context.Background(), "tcp", "127.0.0.1:0")
	must(err)
	go func() { must((&http.Server{Handler: handler, ReadHeaderTimeout: 10 * time.Second}).Serve(listener)) }()
	return listener.Addr().String()
}
