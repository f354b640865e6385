package tasks

import (
	"context"
	"net/http"

	"github.com/kickgo/kickgo/examples/taskapi/internal/access"
	"github.com/kickgo/kickgo/kick/auth"
	"github.com/kickgo/kickgo/kick/mcp"
)

// CustomTools are the tools that have no route of their own.
type CustomTools struct{}

// NewCustomTools registers them with the server.
func NewCustomTools(server *mcp.Server) (CustomTools, error) {
	return CustomTools{}, server.RegisterProvider(mcp.ToolProvider{Name: "tasks", Tools: []mcp.CustomTool{
		mcp.NewTool(mcp.Tool{
			Name: "duplicate_task", Description: "Add an open copy of a task, as for a chore that has come round again.",
			Annotations: mcp.Annotations{DestructiveHint: new(false)},
		}, duplicate, auth.Scopes(access.Write)),
	}})
}

// DuplicateTask picks the task to copy.
type DuplicateTask struct {
	ID  int64   `json:"id" validate:"required" doc:"The id of the task to copy"`
	Due *string `json:"due" validate:"datetime=2006-01-02" doc:"The day that the copy is due, as YYYY-MM-DD. Default: none"`
}

// duplicate calls two routes as its own caller, so their guards, tenancy and rules all apply.
func duplicate(ctx context.Context, in DuplicateTask) (Task, error) {
	original, err := mcp.FetchJSON[Task](ctx, http.MethodGet, pathOf(in.ID), nil)
	if err != nil {
		return Task{}, err
	}
	return mcp.FetchJSON[Task](ctx, http.MethodPost, Path,
		CreateTask{Title: original.Title, Priority: original.Priority, Tags: original.Tags, Due: in.Due})
}
