package app_test

import (
	"bufio"
	"net/http"
	"strings"
	"testing"

	"github.com/kickgo/kickgo/examples/taskapi/internal/tasks"
	"github.com/kickgo/kickgo/kick/kicktest"
)

// watch opens the feed. Next returns an event's lines, or "" once the stream has ended.
func watch(t *testing.T, a *kicktest.App) (next func() string) {
	t.Helper()
	r, _ := http.NewRequestWithContext(t.Context(), http.MethodGet, "http://localhost"+tasks.Path+"/events", nil)
	res, err := a.Client().Do(r)
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(func() { _ = res.Body.Close() })
	lines := bufio.NewScanner(res.Body)
	next = func() string {
		var event []string
		for lines.Scan() && (lines.Text() != "" || len(event) == 0) {
			event = append(event, strings.Fields(lines.Text())...)
		}
		return strings.Join(event, " ")
	}
	equal(t, next(), `event: ready data: {"ids":[]}`)
	return next
}

func TestTheFeedHasTheCallersOwnChangesByRouteAndByTool(t *testing.T) {
	t.Parallel()
	eachStore(t, func(t *testing.T, db store) {
		ada := db.start(t)
		next := watch(t, ada.As("ada-reads").WithHeader("Accept-Encoding", "gzip"))
		create(ada.As("bob-token"), fields{"title": "Not hers"})
		create(ada.WithHost("acme.test"), fields{"title": "Not here"})

		task := create(ada, fields{"title": "Tea"})
		equal(t, next(), `event: created data: {"ids":[3]}`)
		ada.MCP(kicktest.Modern).Call[tasks.Task]("update_task", fields{"id": task.ID, "done": true})
		equal(t, next(), `event: updated data: {"ids":[3]}`)
		ada.WithHeader("If-Match", `"old"`).Do(http.MethodPatch, pathOf(task), fields{"done": false}).Problem(412)
		ada.Delete(pathOf(task))
		equal(t, next(), `event: deleted data: {"ids":[3]}`)

		equal(t, ada.Shutdown(t.Context()), nil)
		equal(t, next(), "")
	})
}

func TestAWatcherWhoFallsBehindIsDroppedAndHoldsUpNoWrite(t *testing.T) {
	t.Parallel()
	eachStore(t, func(t *testing.T, db store) {
		const writes = 100
		ada := db.start(t)
		next := watch(t, ada)
		for range writes {
			create(ada, fields{"title": "Tea"})
		}
		for heard := 1; next() != ""; heard++ {
			if heard == writes {
				t.Fatal("every event was kept")
			}
		}
	})
}
