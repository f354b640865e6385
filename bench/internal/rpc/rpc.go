// Package rpc has the fixed parts of what the benchmarks say to an MCP server.
package rpc

const (
	// Endpoint is the path of every server.
	Endpoint = "/mcp"
	// ModernMeta is the member of params that makes a request one of 2026-07-28.
	ModernMeta = `"_meta":{"io.modelcontextprotocol/protocolVersion":"2026-07-28",` +
		`"io.modelcontextprotocol/clientInfo":{"name":"bench","version":"1.0.0"},"io.modelcontextprotocol/clientCapabilities":{"elicitation":{}}}`
	// Handshake opens a session on 2025-11-25.
	Handshake = `{"jsonrpc":"2.0","id":0,"method":"initialize","params":{"protocolVersion":"2025-11-25",` +
		`"capabilities":{"elicitation":{}},"clientInfo":{"name":"bench","version":"1.0.0"}}}`
	// Initialized follows its answer.
	Initialized = `{"jsonrpc":"2.0","method":"notifications/initialized"}`
)
