package tasks

import (
	"context"
	"strconv"

	"github.com/kickgo/kickgo/examples/taskapi/internal/tenant"
	"github.com/kickgo/kickgo/kick/mcp"
	"github.com/kickgo/kickgo/kick/routing"
)

// A Controller serves the caller's own tasks.
type Controller struct {
	store  Store
	server *mcp.Server
}

// NewController returns a controller that tells the server's subscribers of each change.
func NewController(store Store, server *mcp.Server) *Controller { return &Controller{store, server} }

// A Page is part of a list of tasks.
type Page struct {
	Data []Task   `json:"data"`
	Meta PageMeta `json:"meta"`
}

// PageMeta places a page in its list.
type PageMeta struct {
	Page    int  `json:"page"`
	Limit   int  `json:"limit"`
	Total   int  `json:"total" doc:"How many tasks match, on all pages"`
	HasNext bool `json:"has_next"`
}

// Create adds a task.
func (c *Controller) Create(ctx context.Context, in CreateTask) (Task, error) {
	task, err := c.store.Create(ctx, ownerOf(ctx), Task{Title: in.Title, Priority: in.Priority, Tags: in.Tags, Due: in.Due, Done: in.Done})
	if err == nil {
		routing.Header(ctx).Set("Location", pathOf(task.ID))
	}
	return task, err
}

// List returns a page of tasks.
func (c *Controller) List(ctx context.Context, in ListTasks) (Page, error) {
	query := Query{Done: in.Done, Tag: in.Tag, DueBy: in.DueBy, Offset: (in.Page - 1) * in.Limit, Limit: in.Limit}
	found, total, err := c.store.List(ctx, ownerOf(ctx), query)
	return Page{found, PageMeta{Page: in.Page, Limit: in.Limit, Total: total, HasNext: in.Page*in.Limit < total}}, err
}

// Get returns a task.
func (c *Controller) Get(ctx context.Context, in ByID) (Task, error) {
	return c.store.Get(ctx, ownerOf(ctx), in.ID)
}

// Update changes a task.
func (c *Controller) Update(ctx context.Context, in UpdateTask) (Task, error) {
	task, err := c.store.Update(ctx, ownerOf(ctx), in.ID, in.apply)
	if err == nil {
		c.changed(ctx, in.ID)
	}
	return task, err
}

// Delete removes a task.
func (c *Controller) Delete(ctx context.Context, in ByID) (routing.None, error) {
	err := c.store.Delete(ctx, ownerOf(ctx), in.ID)
	if err == nil {
		c.changed(ctx, in.ID)
	}
	return routing.None{}, err
}

// Resources offers the first hundred open tasks for a client's menu. Any other can be read too.
func (c *Controller) Resources(ctx context.Context) ([]mcp.ResourceEntry, error) {
	open, _, err := c.store.List(ctx, ownerOf(ctx), Query{Done: new(false), Limit: 100})
	entries := make([]mcp.ResourceEntry, len(open))
	for i, task := range open {
		entries[i] = mcp.ResourceEntry{URI: uriOf(task.ID), Title: task.Title}
	}
	return entries, err
}

// changed tells the subscribers of tasks. Where a tenant has one host, ResourceUpdated is enough.
func (c *Controller) changed(ctx context.Context, ids ...int64) {
	for _, host := range tenant.Current.Get(ctx).Hosts() {
		for _, id := range ids {
			c.server.ResourceUpdatedOn(host, uriOf(id))
		}
	}
}

// Path is where the controller is mounted, with the app's prefix and version.
const Path = "/api/v1/tasks"

func pathOf(id int64) string { return Path + "/" + strconv.FormatInt(id, 10) }
