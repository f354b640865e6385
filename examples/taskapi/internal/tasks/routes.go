package tasks

import (
	"net/http"

	"github.com/kickgo/kickgo/examples/taskapi/internal/access"
	"github.com/kickgo/kickgo/kick/auth"
	"github.com/kickgo/kickgo/kick/mcp"
	"github.com/kickgo/kickgo/kick/routing"
)

// Routes are the HTTP API and the MCP tools at once. The scopes hold for both.
func (c *Controller) Routes() []routing.Route {
	read, write := auth.Scopes(access.Read), auth.Scopes(access.Write)
	return []routing.Route{
		routing.Post("/", c.Create, write, routing.Status(http.StatusCreated), mcp.Tool{
			Name: "create_task", Description: "Add a task, and return it with its id.",
			Annotations: mcp.Annotations{DestructiveHint: new(false)},
		}),
		routing.Get("/", c.List, read, mcp.Tool{
			Name: "list_tasks", Description: "List the user's tasks, oldest first. If meta.has_next is true, ask for the next page.",
		}),
		routing.Get("/:id", c.Get, read,
			mcp.Tool{Name: "get_task", Description: "Return one task."},
			mcp.Resource{URI: "tasks://{id}", Name: "task", Description: "One task, as JSON.", List: c.Resources},
		),
		routing.Patch("/:id", c.Update, write, mcp.Tool{
			Name: "update_task", Description: "Change a task, or mark it done. What is left out stays as it is.",
			Annotations: mcp.Annotations{IdempotentHint: new(true)},
		}),
		routing.Delete("/:id", c.Delete, write, mcp.Tool{
			Name: "delete_task", Description: "Delete one task for good.",
		}),
		routing.Post("/delete-done", c.DeleteDone, write, mcp.Tool{
			Name: "delete_done_tasks", Description: "Delete the finished tasks for good. It shows them to the user and asks first.",
		}),
	}
}
