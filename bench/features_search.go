package main

import (
	"net/http"
	"strings"

	"github.com/kickgo/kickgo/internal/bigapi"
	"github.com/kickgo/kickgo/kick/mcp"
)

// searchCases time search mode on an API of 1,000 routes.
func searchCases() []benchCase {
	on := func(name string, filter func(mcp.ToolSummary, mcp.Call) bool, r request) benchCase {
		build := func() (http.Handler, error) {
			return boot(moduleOf(bigapi.Routes()...), mcp.Adapter(mcp.Options{Name: "bench", Path: endpoint, Search: mcp.NewSearch(), ToolFilter: filter}))
		}
		return benchCase{name: "search mode, 1,000 routes: " + name, contenders: []contender{inProcess(kickName, build, r)}}
	}
	noDeletes := func(tool mcp.ToolSummary, _ mcp.Call) bool { return !strings.HasPrefix(tool.Name, "delete_") }
	sentence := call("search_tools", `{"query":"show me the invoices that we sent to this customer last month and that are still open"}`, contains("list_invoices"))
	return []benchCase{
		on("tools/list", nil, modern("tools/list", "", "", lists(5))),
		on("search for two words", nil, call("search_tools", `{"query":"cancel subscription"}`, contains("cancel_subscription"))),
		on("search for a sentence", nil, sentence),
		on("search for a sentence, with a filter", noDeletes, sentence),
		on("describe", nil, call("describe_tool", `{"name":"create_invoice"}`, contains("due_date"))),
		on("direct call", nil, call("get_invoice", `{"id":"7"}`, contains(`"text":"get_invoice"`))),
		on("call through call_read_tool", nil, call("call_read_tool", `{"name":"get_invoice","arguments":{"id":"7"}}`, contains(`"text":"get_invoice"`))),
	}
}
