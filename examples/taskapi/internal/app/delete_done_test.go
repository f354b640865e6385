package app_test

import (
	"net/http"
	"strings"
	"testing"

	"github.com/kickgo/kickgo/examples/taskapi/internal/tasks"
	"github.com/kickgo/kickgo/kick/kicktest"
	"github.com/kickgo/kickgo/kick/mcp"
)

const deleteDone = tasks.Path + "/delete-done"

// agree answers the question in asked.
func agree(a *kicktest.App, asked *kicktest.Response) *kicktest.Response {
	return a.WithHeader(mcp.StateHeader, asked.Problem(428).Extensions["state"].(string)).
		WithHeader(mcp.AnswersHeader, `{"confirm":{"action":"accept","content":{"confirm":true}}}`).Do(http.MethodPost, deleteDone, nil)
}

func TestABulkDeleteNeedsAYes(t *testing.T) {
	t.Parallel()
	eachStoreAndEra(t, func(t *testing.T, db store, era kicktest.Era) {
		ada := db.start(t)
		create(ada, fields{"title": "open", "tags": []string{"home"}})
		create(ada, fields{"title": "home", "tags": []string{"home"}, "done": true})
		create(ada, fields{"title": "work", "done": true})
		answering := func(value any, err error) *kicktest.Session {
			return ada.MCP(era, kicktest.Answering(func(string) (any, error) { return value, err }))
		}
		fails(t, answering(fields{"confirm": false}, nil).Do("delete_done_tasks", nil), "declined")
		fails(t, answering(nil, mcp.ErrDeclined).Do("delete_done_tasks", nil), "declined")
		fails(t, answering(nil, mcp.ErrCancelled).Do("delete_done_tasks", nil), "cancelled")
		equal(t, titles(ada, ""), "open home work")

		equal(t, answering(fields{"confirm": true}, nil).Call[tasks.Deleted]("delete_done_tasks", fields{"tag": "home"}).IDs, []int64{2})
		equal(t, titles(ada, ""), "open work")
	})
}

func TestAYesDoesNotCoverATaskThatWasNotShown(t *testing.T) {
	t.Parallel()
	eachStore(t, func(t *testing.T, db store) {
		ada := db.start(t)
		for range 25 { // more than the question has titles for
			create(ada, fields{"title": "old", "done": true})
		}
		first := ada.Do(http.MethodPost, deleteDone, nil)

		ada.Patch[tasks.Task](tasks.Path+"/25", fields{"done": false}) // the count stays the same
		create(ada, fields{"title": "new", "done": true})
		second := agree(ada, first)
		equal(t, strings.Contains(second.Body, "#24, #26"), true)
		equal(t, *ada.Get[tasks.Page](tasks.Path).Meta.Total, 26)

		equal(t, agree(ada, second).Status, http.StatusOK)
		equal(t, titles(ada, ""), "old")
	})
}
