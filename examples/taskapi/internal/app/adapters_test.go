package app_test

import (
	"context"
	"net/http"
	"strings"
	"testing"
	"testing/synctest"
	"time"

	"github.com/kickgo/kickgo/examples/taskapi/internal/access"
	"github.com/kickgo/kickgo/examples/taskapi/internal/tasks"
	"github.com/kickgo/kickgo/kick/di"
	"github.com/kickgo/kickgo/kick/kicktest"
)

func TestRoutesAndToolsShareAUsersRateLimit(t *testing.T) {
	t.Parallel()
	kicktest.EachEra(t, func(t *testing.T, era kicktest.Era) {
		ada := startWith(t, env{"TASKAPI_TOKENS": users, "TASKAPI_RATE_LIMIT": "2"}).As("ada-token")
		session := ada.MCP(era)
		create(ada, fields{"title": "Tea"})
		session.Call[tasks.Task]("duplicate_task", fields{"id": 1}) // what it fetches is not counted again
		fails(t, session.Do("list_tasks", nil), "rate_limited")
		ada.Do(http.MethodGet, tasks.Path, nil).Problem(429)
		equal(t, titles(ada.As("bob-token"), ""), "")
	})
}

func TestRateLimitsAreOnUnlessSetToZero(t *testing.T) {
	t.Parallel()
	policies := func(a *kicktest.App) []string {
		return a.Do(http.MethodGet, tasks.Path, nil).Header.Values("RateLimit-Policy")
	}
	equal(t, policies(sqlite.start(t)), []string{`"address";q=20000;w=60`, `"caller";q=10000;w=60`})
	equal(t, policies(startWith(t, env{"TASKAPI_TOKENS": users, "TASKAPI_RATE_LIMIT": "0", "TASKAPI_ADDRESS_RATE_LIMIT": "0"}).As("ada-token")), nil)
}

func TestWrongTokensAreLimitedByAddress(t *testing.T) {
	t.Parallel()
	stranger := startWith(t, env{"TASKAPI_TOKENS": users, "TASKAPI_ADDRESS_RATE_LIMIT": "2"}).As("wrong")
	for _, path := range []string{tasks.Path, access.MCPPath} {
		for _, want := range []int{401, 401, 429} {
			equal(t, stranger.Do(http.MethodPost, path, "{}").Status, want)
		}
	}
	equal(t, stranger.Do(http.MethodGet, "/health/ready", nil).Status, http.StatusOK)
}

func TestOnlyPagesOfTheListedOriginsMayCall(t *testing.T) {
	t.Parallel()
	ada := startWith(t, env{"TASKAPI_TOKENS": users, "TASKAPI_ORIGINS": "https://app.test"}).As("ada-token")
	for origin, want := range map[string]string{"https://app.test": "https://app.test", "https://other.test": ""} {
		for _, path := range []string{tasks.Path, access.MCPPath} {
			preflight := ada.WithHeader("Origin", origin).WithHeader("Access-Control-Request-Method", "POST").Do(http.MethodOptions, path, nil)
			equal(t, preflight.Header.Get("Access-Control-Allow-Origin"), want)
		}
	}
	page := ada.WithHeader("Origin", "https://app.test")
	create(page, fields{"title": "By route"})
	page.MCP(kicktest.Modern).Call[tasks.Task]("create_task", fields{"title": "By tool"})
	ada.WithHeader("Origin", "https://other.test").Do(http.MethodPost, tasks.Path, fields{"title": "No"}).Problem(403)
}

func TestALongAnswerIsCompressed(t *testing.T) {
	t.Parallel()
	ada := sqlite.start(t)
	for range 5 {
		create(ada, fields{"title": strings.Repeat("x", 200)})
	}
	equal(t, ada.WithHeader("Accept-Encoding", "gzip").Do(http.MethodGet, tasks.Path, nil).Header.Get("Content-Encoding"), "gzip")
}

type stuckStore struct{ tasks.Store }

func (stuckStore) Get(ctx context.Context, _ tasks.Owner, _ int64) (tasks.Task, error) {
	<-ctx.Done()
	return tasks.Task{}, ctx.Err()
}

func TestAStuckRequestTimesOut(t *testing.T) {
	t.Parallel()
	ada := startWith(t, env{"TASKAPI_TOKENS": users, "TASKAPI_TIMEOUT": "20ms"}, di.Value[tasks.Store](stuckStore{})).As("ada-token")
	ada.Do(http.MethodGet, tasks.Path+"/1", nil).Problem(504)
	fails(t, ada.MCP(kicktest.Modern).Do("get_task", fields{"id": 1}), "timeout")
}

func TestTheServiceIsReadyOnlyWhileItsDatabaseCanBeRead(t *testing.T) {
	t.Parallel()
	eachStore(t, func(t *testing.T, db store) {
		vars := db.vars(t)
		probe := startWith(t, vars)
		equal(t, probe.Do(http.MethodGet, "/health/ready", nil).Status, http.StatusOK)
		execute(t, vars, `ALTER TABLE tasks RENAME TO gone`)
		probe.Do(http.MethodGet, "/health/ready", nil).Problem(503)
		equal(t, probe.Do(http.MethodGet, "/health/live", nil).Status, http.StatusOK)
	})
}

func TestDuringTheDrainDelayItServesButIsNotReady(t *testing.T) {
	t.Parallel()
	synctest.Test(t, func(t *testing.T) {
		ada := startWith(t, env{"TASKAPI_TOKENS": users, "TASKAPI_DRAIN_DELAY": "1m"}).As("ada-token")
		stopped := make(chan error, 1)
		go func() { stopped <- ada.Shutdown(t.Context()) }()
		synctest.Sleep(59 * time.Second)
		equal(t, ada.Do(http.MethodGet, "/health/ready", nil).Problem(503).Code, "shutting_down")
		create(ada, fields{"title": "Late"})
		equal(t, <-stopped, nil)
	})
}

func TestEveryOperationInTheDocsHasASummary(t *testing.T) {
	t.Parallel()
	type document struct {
		Paths map[string]map[string]struct{ Summary string }
	}
	paths := sqlite.start(t).Get[document]("/openapi.json").Paths
	equal(t, paths[tasks.Path]["post"].Summary, "Add a task")
	for path, operations := range paths {
		for method, operation := range operations {
			if operation.Summary == "" {
				t.Errorf("%s %s has none", method, path)
			}
		}
	}
}
