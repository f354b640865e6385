package app_test

import (
	"fmt"
	"net/http"
	"sync"
	"testing"

	"github.com/kickgo/kickgo/examples/taskapi/internal/tasks"
	"github.com/kickgo/kickgo/kick/kicktest"
)

// together runs n callers at once, and counts the statuses that they report.
func together(n int, caller func(i int, report func(status int))) map[int]int {
	var mu sync.Mutex
	var running sync.WaitGroup
	statuses := map[int]int{}
	for i := range n {
		running.Go(func() {
			caller(i, func(status int) {
				mu.Lock()
				defer mu.Unlock()
				statuses[status]++
			})
		})
	}
	running.Wait()
	return statuses
}

// pair returns two services on one database, called as ada.
func pair(t *testing.T, vars env) [2]*kicktest.App {
	return [2]*kicktest.App{startWith(t, vars).As("ada-token"), startWith(t, vars).As("ada-token")}
}

func Test64WritersAllSucceed(t *testing.T) {
	t.Parallel()
	eachStore(t, func(t *testing.T, db store) {
		const writers = 64
		services := pair(t, db.vars(t))
		shared := pathOf(create(services[0], fields{"title": "Shared"}))
		equal(t, together(writers, func(i int, report func(int)) {
			ada := services[i%2]
			created := ada.Do(http.MethodPost, tasks.Path, fields{"title": "Tea"})
			report(created.Status)
			report(ada.Do(http.MethodPatch, shared, fields{"title": fmt.Sprint(i)}).Status)
			report(ada.Do(http.MethodGet, tasks.Path, nil).Status)
			report(ada.Do(http.MethodPost, tasks.Path, fields{"title": "Kept"}).Status)
			report(ada.Do(http.MethodDelete, created.Header.Get("Location"), nil).Status)
		}), map[int]int{201: 2 * writers, 200: 2 * writers, 204: writers})
		equal(t, *services[1].Get[tasks.Page](tasks.Path + "?q=kept").Meta.Total, writers)
	})
}

func TestOfWritersWhoNameOneVersionOneWins(t *testing.T) {
	t.Parallel()
	eachStore(t, func(t *testing.T, db store) {
		services := pair(t, db.vars(t))
		path := pathOf(create(services[0], fields{"title": "Tea"}))
		for round := range 5 {
			version := services[0].Do(http.MethodGet, path, nil).Header.Get("ETag")
			equal(t, together(16, func(i int, report func(int)) {
				report(services[i%2].WithHeader("If-Match", version).Do(http.MethodPatch, path, fields{"title": fmt.Sprint(round, i)}).Status)
			}), map[int]int{200: 1, 412: 15})
		}
	})
}

func TestUploadsAtOnceStayWithinTheQuota(t *testing.T) {
	t.Parallel()
	eachStore(t, func(t *testing.T, db store) {
		services := pair(t, db.vars(t))
		create(services[0], fields{"title": "Tea"})
		equal(t, together(tasks.MaxAttachments+20, func(i int, report func(int)) {
			report(upload(services[i%2], "note.txt", "x").Status)
		}), map[int]int{201: tasks.MaxAttachments, 409: 20})
	})
}

func TestThePoolIsBounded(t *testing.T) {
	t.Parallel()
	vars := postgres.vars(t)
	vars["TASKAPI_DATABASE_CONNECTIONS"] = "2"
	ada := startWith(t, vars).As("ada-token")
	execute(t, vars, `ALTER TABLE tasks ADD backend INTEGER DEFAULT pg_backend_pid()`)
	equal(t, together(32, func(_ int, report func(int)) {
		report(ada.Do(http.MethodPost, tasks.Path, fields{"title": "Tea"}).Status)
	}), map[int]int{201: 32})
	if used := execute(t, vars, `SELECT DISTINCT backend FROM tasks`); used > 2 {
		t.Errorf("it used %d connections", used)
	}
}
