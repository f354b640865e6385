package app_test

import (
	"fmt"
	"net/http"
	"regexp"
	"testing"

	sdk "github.com/modelcontextprotocol/go-sdk/mcp"

	"github.com/kickgo/kickgo/examples/taskapi/internal/access"
	"github.com/kickgo/kickgo/examples/taskapi/internal/tasks"
	"github.com/kickgo/kickgo/kick/console"
	"github.com/kickgo/kickgo/kick/kicktest"
)

func TestEveryRouteButTheDocsAndProbesNeedsAToken(t *testing.T) {
	t.Parallel()
	service := startWith(t, env{"TASKAPI_TOKENS": users})
	public := regexp.MustCompile(`^(/docs|/openapi\.json|/health|` + console.Path + `)(/|$)`)
	for _, route := range service.Routes() {
		if route.Method() != http.MethodOptions && !public.MatchString(route.Path()) {
			for _, caller := range []*kicktest.App{service, service.As("wrong")} {
				equal(t, fmt.Sprint(route.Path(), caller.Do(route.Method(), route.Path(), nil).Status), fmt.Sprint(route.Path(), 401))
			}
		}
	}
}

func TestToOthersATaskDoesNotExist(t *testing.T) {
	t.Parallel()
	eachStoreAndEra(t, func(t *testing.T, db store, era kicktest.Era) {
		ada := db.start(t)
		task := create(ada, fields{"title": "Private", "done": true})
		for _, other := range []*kicktest.App{ada.As("bob-token"), ada.As("root-token"), ada.WithHost("acme.test")} {
			equal(t, titles(other, ""), "")
			other.Do(http.MethodGet, pathOf(task), nil).Problem(404)
			other.Do(http.MethodPatch, pathOf(task), `{"title":"Mine"}`).Problem(404)
			other.Do(http.MethodDelete, pathOf(task), nil).Problem(404)

			session := other.MCP(era)
			for _, tool := range []string{"get_task", "update_task", "delete_task", "duplicate_task"} {
				fails(t, session.Do(tool, fields{"id": task.ID}), "404")
			}
			equal(t, session.Call[tasks.Deleted]("delete_done_tasks", nil).IDs, []int64{})
			if _, err := session.SDK.ReadResource(t.Context(), &sdk.ReadResourceParams{URI: "tasks://1"}); err == nil {
				t.Error("the resource was read")
			}
		}
		equal(t, ada.Get[tasks.Task](pathOf(task)), task)
	})
}

func TestAReadOnlyTokenChangesNothing(t *testing.T) {
	t.Parallel()
	kicktest.EachEra(t, func(t *testing.T, era kicktest.Era) {
		reader := sqlite.start(t).As("ada-reads")
		task := create(reader.As("ada-token"), fields{"title": "Tea"})
		for _, write := range [][2]string{{"POST", tasks.Path}, {"PATCH", pathOf(task)}, {"DELETE", pathOf(task)}, {"POST", tasks.Path + "/delete-done"}} {
			equal(t, reader.Do(write[0], write[1], nil).Problem(403).Code, "insufficient_scope")
		}
		for _, tool := range []string{"delete_task", "duplicate_task"} {
			if _, err := reader.MCP(era).SDK.CallTool(t.Context(), &sdk.CallToolParams{Name: tool, Arguments: fields{"id": task.ID}}); err == nil {
				t.Errorf("%s was not refused", tool)
			}
		}
		equal(t, reader.MCP(era).Call[tasks.Page]("list_tasks", nil).Data, []tasks.Task{task})
	})
}

func TestOnlyAnAdminCountsTheTenantsTasks(t *testing.T) {
	t.Parallel()
	eachStore(t, func(t *testing.T, db store) {
		const stats = "/api/v1/admin/stats"
		ada := db.start(t)
		create(ada, fields{"title": "a", "done": true})
		create(ada, fields{"title": "b"})
		create(ada.As("bob-token"), fields{"title": "c"})
		create(ada.WithHost("acme.test"), fields{"title": "d"})
		ada.Do(http.MethodGet, stats, nil).Problem(403)
		equal(t, ada.As("root-token").Get[tasks.Stats](stats).Users, []tasks.Usage{{User: "ada", Tasks: 2, Done: 1}, {User: "bob", Tasks: 1}})
	})
}

func TestATenantIsAHostWithoutItsPort(t *testing.T) {
	t.Parallel()
	eachStore(t, func(t *testing.T, db store) {
		ada := db.start(t)
		create(ada, fields{"title": "local"})
		create(ada.WithHost("acme.test:8080"), fields{"title": "acme"})
		for host, want := range map[string]string{
			"localhost:3000": "local", "127.0.0.1": "local", "[::1]:4000": "local",
			"acme.test": "acme", "ACME.test.:9": "acme", "acme.localhost": "",
		} {
			equal(t, host+" "+titles(ada.WithHost(host), ""), host+" "+want)
		}
	})
}

func TestWithAListOfHostsNoOtherIsServed(t *testing.T) {
	t.Parallel()
	ada := startWith(t, env{"TASKAPI_TOKENS": users, "TASKAPI_HOSTS": "Acme.test, localhost:3000"}).As("ada-token")
	for _, host := range []string{"acme.test:8080", "127.0.0.1", "[::1]:1"} {
		ada.WithHost(host).MCP(kicktest.Modern).Call[tasks.Page]("list_tasks", nil)
	}
	ada.WithHost("other.test").Do(http.MethodGet, tasks.Path, nil).Problem(403)
	equal(t, ada.WithHost("other.test").Do(http.MethodPost, access.MCPPath, "{}").Status, 403)
}
