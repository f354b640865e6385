package mcp_test

import (
	"net/http"
	"slices"
	"testing"

	"github.com/kickgo/kickgo/internal/bigapi"
	"github.com/kickgo/kickgo/internal/expect"
	"github.com/kickgo/kickgo/kick/kicktest"
	"github.com/kickgo/kickgo/kick/mcp"
)

func TestAThousandToolsStayUsable(t *testing.T) {
	t.Parallel()
	app := serveTools(t, mcp.Options{Search: mcp.NewSearch()}, bigapi.Routes()...)
	expect.Equal(t, len(app.server.Tools()), 1000)

	t.Run("the list is under 5 KB", func(t *testing.T) {
		raw := &sampleApp{App: app.App, server: app.server}
		list := raw.raw(t, kicktest.Modern).send("tools/list", "").is(http.StatusOK, "search_tools").text()
		if t.Logf("%d bytes", len(list)); len(list) >= 5000 {
			t.Errorf("the list has %d bytes", len(list))
		}
	})
	t.Run("the right tool is in the top five for 90% of the queries", func(t *testing.T) {
		if hits, of := searchScore(t, app, "queries.txt"); of != 50 || hits < 45 {
			t.Errorf("got %d of %d", hits, of)
		}
	})
	// The score is only reported: a bar would invite tuning for it.
	t.Run("the fresh queries name real tools", func(t *testing.T) { searchScore(t, app, "fresh.txt") })
}

// searchScore counts the queries in a file whose tool is among the first five found.
func searchScore(t *testing.T, app toolApp, file string) (hits, of int) {
	t.Helper()
	session, queries, first := app.In(t).MCP(kicktest.Modern), bigapi.Queries(file), 0
	for _, q := range queries {
		if !slices.ContainsFunc(app.server.Tools(), func(d mcp.ToolDefinition) bool { return d.Name == q.Tool }) {
			t.Errorf("there is no tool %s", q.Tool)
		}
		found := searchFor(session, q.Text)
		at := slices.Index(found, q.Tool)
		if at == 0 {
			first++
		}
		if at >= 0 && at < 5 {
			hits++
		} else {
			t.Logf("%q wants %s, and found %v", q.Text, q.Tool, found)
		}
	}
	t.Logf("%s: %d of %d in the top five, %d first", file, hits, len(queries), first)
	return hits, len(queries)
}

// searchFor returns the names of the tools that a query finds.
func searchFor(s *kicktest.Session, query string) (names []string) {
	for _, tool := range s.Call[struct{ Tools []struct{ Name string } }]("search_tools", map[string]string{"query": query}).Tools {
		names = append(names, tool.Name)
	}
	return names
}
