package app_test

import (
	"context"
	"encoding/json"
	"slices"
	"strings"
	"testing"
	"time"

	sdk "github.com/modelcontextprotocol/go-sdk/mcp"

	"github.com/kickgo/kickgo/examples/taskapi/internal/tasks"
	"github.com/kickgo/kickgo/kick/kicktest"
)

func TestTheToolsKeepTheSameTasksAsTheRoutes(t *testing.T) {
	t.Parallel()
	kicktest.EachEra(t, func(t *testing.T, era kicktest.Era) {
		ada := start(t)
		equal(t, slices.Sorted(slices.Values(ada.As("root-token").MCP(era).ToolNames())),
			strings.Fields("attach_file create_task delete_attachment delete_done_tasks delete_task duplicate_task get_attachment get_task list_attachments list_tasks update_task"))

		session := ada.MCP(era)
		fails(t, session.Call("create_task", fields{"title": ""}), "title")
		task := kicktest.Call[tasks.Task](session, "create_task", fields{"title": "Tea", "due": "2027-01-31"})
		equal(t, kicktest.Get[tasks.Task](ada, pathOf(task)), task)

		done := kicktest.Call[tasks.Task](session, "update_task", fields{"id": task.ID, "done": true, "due": nil})
		task.Done, task.ETag = true, done.ETag
		equal(t, done, task)
		cleared := kicktest.Call[tasks.Task](session, "update_task", fields{"id": task.ID, "clear": []string{"due"}})
		task.Due, task.ETag = nil, cleared.ETag
		equal(t, cleared, task)
		equal(t, kicktest.Call[tasks.Task](session, "get_task", fields{"id": task.ID}), task)
		equal(t, kicktest.Call[tasks.Page](session, "list_tasks", fields{"done": true}).Data, []tasks.Task{task})

		equal(t, session.Call("delete_task", fields{"id": task.ID}).IsError, false)
		equal(t, titles(ada, ""), "")
	})
}

func TestADuplicateIsAnOpenCopyInTheCallersTenant(t *testing.T) {
	t.Parallel()
	kicktest.EachEra(t, func(t *testing.T, era kicktest.Era) {
		ada := start(t).WithHost("acme.test")
		create(ada, fields{"title": "Bins", "priority": 0, "tags": []string{"home"}, "due": "2027-01-04", "done": true})
		got := kicktest.Call[tasks.Task](ada.MCP(era), "duplicate_task", fields{"id": 1, "due": "2027-01-11"})
		want := tasks.Task{ID: 2, Title: "Bins", Tags: []string{"home"}, Due: new("2027-01-11"), ETag: got.ETag}
		equal(t, got, want)
		equal(t, kicktest.Get[tasks.Task](ada, pathOf(want)), want)
		equal(t, kicktest.Call[tasks.Task](ada.MCP(era), "duplicate_task", fields{"id": 1}).Due, nil)
	})
}

func TestATaskIsAResource(t *testing.T) {
	t.Parallel()
	kicktest.EachEra(t, func(t *testing.T, era kicktest.Era) {
		ada := start(t)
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

func TestASubscriberHearsOfAChangeUnderAnyOfTheTenantsNames(t *testing.T) {
	t.Parallel()
	kicktest.EachEra(t, func(t *testing.T, era kicktest.Era) {
		ada := start(t)
		task := create(ada, fields{"title": "Tea"})
		updated := make(chan string, 1)
		session := ada.WithHost("[::1]:3000").MCP(era, func(o *sdk.ClientOptions) {
			o.ResourceUpdatedHandler = func(_ context.Context, req *sdk.ResourceUpdatedNotificationRequest) {
				select {
				case updated <- req.Params.URI:
				default:
				}
			}
		})
		equal(t, session.SDK.Subscribe(t.Context(), &sdk.SubscribeParams{URI: "tasks://1"}), nil)

		// The client does not say when its stream is open, so change the task until it hears.
		for range 200 {
			kicktest.Patch[tasks.Task](ada.WithHost("127.0.0.1"), pathOf(task), fields{"done": true})
			select {
			case uri := <-updated:
				equal(t, uri, "tasks://1")
				return
			case <-time.After(50 * time.Millisecond):
			}
		}
		t.Error("no notice came")
	})
}
