package tasks

import (
	"net/http"

	"github.com/kickgo/kickgo/examples/taskapi/internal/access"
	"github.com/kickgo/kickgo/kick/ai"
	"github.com/kickgo/kickgo/kick/auth"
	"github.com/kickgo/kickgo/kick/mcp"
	"github.com/kickgo/kickgo/kick/openapi"
	"github.com/kickgo/kickgo/kick/routing"
)

// Routes are the HTTP API and the MCP tools at once. The scopes hold for both.
func (c *Controller) Routes() []routing.Route {
	read, write := auth.Scopes(access.Read), auth.Scopes(access.Write)
	return []routing.Route{
		routing.Post("/", c.Create, write, routing.Status(http.StatusCreated), routing.Summary("Add a task"), mcp.Tool{
			Name: "create_task", Description: "Add a task, and return it with its id.",
			Annotations: mcp.Annotations{DestructiveHint: new(false)},
		}),
		routing.Get("/", c.List, read, routing.Summary("List, filter and search tasks"), mcp.Tool{
			Name: "list_tasks", Description: "List or search the user's tasks, by default oldest first. If meta.has_more is true, ask for the next page.",
		}),
		routing.Get("/events", c.feed.Watch, read, routing.Summary("Watch for changes"), openapi.Description(
			"Server-sent events: ready, then created, updated and deleted. Nothing is replayed, so read the list after each ready.",
		)),
		routing.Get("/:id", c.Get, read, routing.Summary("Read a task"), noSuchTask,
			mcp.Tool{Name: "get_task", Description: "Return one task."},
			mcp.Resource{URI: "tasks://{id}", Name: "task", Description: "One task, as JSON.", List: c.Resources},
		),
		routing.Patch("/:id", c.Update, write, routing.Summary("Change a task"), noSuchTask, mcp.Tool{
			Name: "update_task", Description: "Change a task, or mark it done. What is left out stays as it is.",
			Annotations: mcp.Annotations{IdempotentHint: new(true)},
		}),
		routing.Delete("/:id", c.Delete, write, routing.Summary("Delete a task"), noSuchTask, mcp.Tool{
			Name: "delete_task", Description: "Delete one task for good.",
		}),
		routing.Post("/delete-done", c.DeleteDone, write, routing.Summary("Delete the finished tasks, after asking"),
			openapi.Problem(http.StatusPreconditionRequired, "the question; send the request again with Kick-Request-State and Kick-Answers"),
			mcp.Tool{Name: "delete_done_tasks", Description: "Delete the finished tasks for good. It shows them to the user and asks first."},
			ai.Tool{Hidden: true}, // the assistant cannot pass a question on
		),
	}
}
