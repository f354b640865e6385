package mcp_test

import (
	"maps"
	"net/http"

	"github.com/kickgo/kickgo/kick/kicktest"
)

// modernRequest is a request of 2026-07-28, from a client that can be asked questions.
func modernRequest(method string, params jsonObject) string {
	meta := jsonObject{"io.modelcontextprotocol/protocolVersion": kicktest.Modern, "io.modelcontextprotocol/clientCapabilities": jsonObject{"elicitation": jsonObject{}}}
	own, _ := params["_meta"].(jsonObject)
	maps.Copy(meta, own)
	all := jsonObject{}
	maps.Copy(all, params)
	all["_meta"] = meta
	return jsonOf(jsonObject{"jsonrpc": "2.0", "id": 1, "method": method, "params": all})
}

func withHeadersOf(app *kicktest.App, method string, params jsonObject) *kicktest.App {
	app = app.WithHeader("Accept", "application/json, text/event-stream").WithHeader("Mcp-Protocol-Version", string(kicktest.Modern)).WithHeader("Mcp-Method", method)
	for _, member := range []string{"name", "uri"} {
		if name, ok := params[member].(string); ok {
			app = app.WithHeader("Mcp-Name", name)
		}
	}
	return app
}

// postModern sends that request as raw HTTP, for what go-sdk's client hides or will not send.
func postModern(app *kicktest.App, method string, params jsonObject) *kicktest.Response {
	return withHeadersOf(app, method, params).Do(http.MethodPost, "/mcp", modernRequest(method, params))
}
