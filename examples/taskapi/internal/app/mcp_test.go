package app_test

import (
	"context"
	"encoding/json"
	"fmt"
	"slices"
	"strings"
	"sync/atomic"
	"testing"

	sdk "github.com/modelcontextprotocol/go-sdk/mcp"

	"github.com/kickgo/kickgo/examples/taskapi/internal/tasks"
	"github.com/kickgo/kickgo/kick/kicktest"
)

func TestTheToolsKeepTheSameTasksAsTheRoutes(t *testing.T) {
	t.Parallel()
	eachStoreAndEra(t, func(t *testing.T, db store, era kicktest.Era) {
		ada := db.start(t)
		equal(t, slices.Sorted(slices.Values(ada.As("root-token").MCP(era).ToolNames())),
			strings.Fields("attach_file create_task delete_attachment delete_done_tasks delete_task duplicate_task get_attachment get_task list_attachments list_tasks update_task"))

		session := ada.MCP(era)
		fails(t, session.Do("create_task", fields{"title": ""}), "title")
		task := session.Call[tasks.Task]("create_task", fields{"title": "Tea", "due": "2027-01-31"})
		equal(t, ada.Get[tasks.Task](pathOf(task)), task)

		done := session.Call[tasks.Task]("update_task", fields{"id": task.ID, "done": true, "due": nil})
		task.Done, task.ETag = true, done.ETag
		equal(t, done, task)
		cleared := session.Call[tasks.Task]("update_task", fields{"id": task.ID, "clear": []string{"due"}})
		task.Due, task.ETag = nil, cleared.ETag
		equal(t, cleared, task)
		equal(t, session.Call[tasks.Task]("get_task", fields{"id": task.ID}), task)
		equal(t, session.Call[tasks.Page]("list_tasks", fields{"done": true}).Data, []tasks.Task{task})

		equal(t, session.Do("delete_task", fields{"id": task.ID}).IsError, false)
		equal(t, titles(ada, ""), "")
	})
}

func TestADuplicateIsAnOpenCopyInTheCallersTenant(t *testing.T) {
	t.Parallel()
	eachStoreAndEra(t, func(t *testing.T, db store, era kicktest.Era) {
		ada := db.start(t).WithHost("acme.test")
		create(ada, fields{"title": "Bins", "priority": 0, "tags": []string{"home"}, "due": "2027-01-04", "done": true})
		got := ada.MCP(era).Call[tasks.Task]("duplicate_task", fields{"id": 1, "due": "2027-01-11"})
		want := tasks.Task{ID: 2, Title: "Bins", Tags: []string{"home"}, Due: new("2027-01-11"), ETag: got.ETag}
		equal(t, got, want)
		equal(t, ada.Get[tasks.Task](pathOf(want)), want)
		equal(t, ada.MCP(era).Call[tasks.Task]("duplicate_task", fields{"id": 1}).Due, nil)
	})
}

func TestATaskIsAResource(t *testing.T) {
	t.Parallel()
	eachStoreAndEra(t, func(t *testing.T, db store, era kicktest.Era) {
		ada := db.start(t)
		task := create(ada, fields{"title": "Tea"})
		create(ada.As("bob-token"), fields{"title": "Not hers"})
		session := ada.MCP(era)

		list, err := session.SDK.ListResources(t.Context(), nil)
		if err != nil || len(list.Resources) != 1 || list.Resources[0].Title != "Tea" {
			t.Fatalf("listed %+v, %v", list, err)
		}
		var read tasks.Task
		equal(t, json.NewDecoder(strings.NewReader(session.Read(list.Resources[0].URI))).Decode(&read), nil)
		equal(t, read, task)
	})
}

// hears has listener subscribe to a task. A client does not say when its stream is open,
// so writer changes the task until the listener hears.
func hears(t *testing.T, listener, writer *kicktest.App, era kicktest.Era, task tasks.Task) {
	t.Helper()
	var heard atomic.Value
	uri := fmt.Sprint("tasks://", task.ID)
	session := listener.MCP(era, func(o *sdk.ClientOptions) {
		o.ResourceUpdatedHandler = func(_ context.Context, req *sdk.ResourceUpdatedNotificationRequest) { heard.Store(req.Params.URI) }
	})
	equal(t, session.SDK.Subscribe(t.Context(), &sdk.SubscribeParams{URI: uri}), nil)
	eventually(t, func() bool {
		writer.Patch[tasks.Task](pathOf(task), fields{"done": true})
		return heard.Load() == uri
	})
}

func TestASubscriberHearsOfAChangeUnderAnyOfTheTenantsNames(t *testing.T) {
	t.Parallel()
	eachStoreAndEra(t, func(t *testing.T, db store, era kicktest.Era) {
		ada := db.start(t)
		hears(t, ada.WithHost("[::1]:3000"), ada.WithHost("127.0.0.1"), era, create(ada, fields{"title": "Tea"}))
	})
}
