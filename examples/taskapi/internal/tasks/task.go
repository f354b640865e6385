// Package tasks is the service's one feature: a user's tasks, as routes, tools and resources.
package tasks

import (
	"context"
	"strconv"

	"github.com/kickgo/kickgo/examples/taskapi/internal/tenant"
	"github.com/kickgo/kickgo/kick/auth"
)

// A Task is something to do.
type Task struct {
	ID       int64    `json:"id" doc:"Never given to another task"`
	Title    string   `json:"title"`
	Priority int      `json:"priority" doc:"From 0, the lowest, to 5"`
	Tags     []string `json:"tags"`
	Due      *string  `json:"due" doc:"A date, as YYYY-MM-DD"`
	Done     bool     `json:"done"`
}

// An Owner is a user within a tenant. Nobody else can tell that their tasks exist.
type Owner struct {
	Tenant tenant.ID
	User   string
}

func ownerOf(ctx context.Context) Owner {
	return Owner{Tenant: tenant.Current.Get(ctx), User: auth.Caller.Get(ctx).Subject}
}

// uriOf names a task as an MCP resource.
func uriOf(id int64) string { return "tasks://" + strconv.FormatInt(id, 10) }
