package main

import (
	"slices"
	"strings"
)

// A way is an interface of Kick's, and a column of the matrix.
type way struct {
	name  string
	start func(work) (*runner, error)
}

var (
	viaHTTP    = way{"HTTP", throughHTTP}
	viaMCP     = way{"MCP", throughMCP}
	viaSession = way{"2025 session", throughSession}
	viaStdio   = way{"stdio", throughStdio}
	viaAgent   = way{"Agent", throughAgent}
)

// doing makes the work only when its turn comes, so that no case holds another's input.
func (via way) doing(describe func(n int) work, n int) contender {
	return contender{via.name, func() (*runner, error) { return via.start(describe(n)) }}
}

// matrix is each feature that has several interfaces, on small and on large input.
func matrix(y *yard) []benchCase {
	var (
		viaCLI   = way{"kick mcp call", y.throughCLI}
		protocol = []way{viaMCP, viaSession, viaStdio}
		models   = append(slices.Clip(protocol), viaAgent)
		clients  = append([]way{viaHTTP}, protocol...)
		local    = append([]way{viaHTTP}, models...)
		all      = append(slices.Clip(local), viaCLI)
	)
	var rows []benchCase
	add := func(name string, describe func(n int) work, ways []way, sizes ...int) {
		for _, n := range sizes {
			row := benchCase{name: named(name, n)}
			for _, via := range ways {
				row.contenders = append(row.contenders, via.doing(describe, n))
			}
			rows = append(rows, row)
		}
	}

	add("order in, # lines", ordering, all, 3, 2000)
	add("untidy order in, # lines", orderingUntidily, models, 3, 2000)
	add("invalid order in, # lines", orderingWrongly, all, 3, 2000)
	add("text in, # KB", sendingText, all, 1, 500)
	add("path and query, # values", querying, all, 2, 200)
	add("upload, # KB", uploading, all, 4, 4000)

	add("orders out, #", listingOrders, all, 1, 1000)
	add("text out, # KB", gettingText, all, 1, 500)
	add("image out, # KB", gettingImage, append(slices.Clip(clients), viaCLI), 4, 2000)
	add("page by cursor, # rows", listingPage, all, 2, 100)
	add("handler's error, # lines", failing, all, 3)

	add("order among # tools", amongTools, all, 1000)
	add("fixed token, # scopes", withFixedToken, all, 2)
	add("OIDC token, # scopes", withAccessToken, all, 2, 200)
	add("cookie session, # values", withCookie, []way{viaHTTP, viaMCP, viaSession, viaAgent}, 2, 200)
	add("contributors that finish, #", withContributors, local, 1, 20)
	add("all middleware, # lines", withMiddleware, local, 3, 2000)
	add("telemetry, # lines", withTelemetry, local, 3, 2000)
	add("console recording, # lines", withConsole, local, 3, 2000)
	add("Timeout, # lines", withTimeout, local, 3)
	add("ToolTimeout, # lines", withToolTimeout, protocol, 3)

	add("custom tool that fetches, # lines", fetchingTool, protocol, 3, 2000)
	add("question and answer, # lines", asking, clients, 3, 2000)
	add("progress, # reports", reporting, protocol, 2, 1000)
	add("resource, # lines", readingResource, clients, 3, 2000)
	add("prompt, # KB", gettingPrompt, protocol, 1, 500)
	add("completion, # matches", completing, protocol, 5, 5000)
	add("tools/list of #", listingTools, protocol, 10, 1000)
	add("resources/list of #", listingResources, protocol, 10, 1000)
	add("resources/templates/list of #", listingTemplates, protocol, 10, 1000)
	add("search mode, # tools", searching, append(slices.Clip(protocol), viaCLI), 50, 1000)
	add("search mode with a filter, # tools", searchingFiltered, protocol, 50, 1000)
	add("search mode's describe_tool, # tools", describing, protocol, 50, 1000)
	add("search mode's caller, # lines", callingThroughSearch, protocol, 3, 2000)
	return slices.Concat(rows, connecting(), notifying())
}

// named puts sizes in place of the # in a name.
func named(name string, sizes ...int) string {
	var counts []string
	for _, n := range sizes {
		counts = append(counts, formatCount(n))
	}
	return strings.Replace(name, "#", strings.Join(counts, " or "), 1)
}
