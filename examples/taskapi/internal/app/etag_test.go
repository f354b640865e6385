package app_test

import (
	"net/http"
	"testing"

	"github.com/kickgo/kickgo/examples/taskapi/internal/tasks"
	"github.com/kickgo/kickgo/kick/kicktest"
)

func TestAWriteThatNamesAnOldVersionChangesNothing(t *testing.T) {
	t.Parallel()
	eachStore(t, func(t *testing.T, db store) {
		ada := db.start(t)
		path := pathOf(create(ada, fields{"title": "Tea"}))
		old := ada.Do(http.MethodGet, path, nil).Header.Get("ETag")
		equal(t, ada.WithHeader("If-None-Match", old).Do(http.MethodGet, path, nil).Status, http.StatusNotModified)

		changed := ada.WithHeader("If-Match", old).Do(http.MethodPatch, path, fields{"title": "Milk"})
		ada.WithHeader("If-Match", old).Do(http.MethodPatch, path, fields{"title": "Lost"}).Problem(412)
		ada.WithHeader("If-Match", old).Do(http.MethodDelete, path, nil).Problem(412)
		equal(t, titles(ada, ""), "Milk")
		ada.WithHeader("If-Match", changed.Header.Get("ETag")).Delete(path)
	})
}

func TestAToolTakesTheVersionAsAnArgument(t *testing.T) {
	t.Parallel()
	eachStoreAndEra(t, func(t *testing.T, db store, era kicktest.Era) {
		session := db.start(t).MCP(era)
		old := session.Call[tasks.Task]("create_task", fields{"title": "Tea"})
		changed := session.Call[tasks.Task]("update_task", fields{"id": 1, "etag": old.ETag, "done": true})
		fails(t, session.Do("update_task", fields{"id": 1, "etag": old.ETag, "title": "Lost"}), "412")
		fails(t, session.Do("delete_task", fields{"id": 1, "etag": old.ETag}), "412")
		equal(t, session.Do("delete_task", fields{"id": 1, "etag": changed.ETag}).IsError, false)
	})
}
