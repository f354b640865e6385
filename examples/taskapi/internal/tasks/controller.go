package tasks

import (
	"context"
	"strconv"

	"github.com/kickgo/kickgo/examples/taskapi/internal/tenant"
	"github.com/kickgo/kickgo/kick/mcp"
	"github.com/kickgo/kickgo/kick/paging"
	"github.com/kickgo/kickgo/kick/routing"
	"github.com/kickgo/kickgo/kick/sse"
)

// A Controller serves the caller's own tasks.
type Controller struct {
	store  Store
	feed   *Feed
	server *mcp.Server
}

// NewController returns a controller that tells the feed and the server's subscribers of each change.
func NewController(store Store, feed *Feed, server *mcp.Server) *Controller {
	return &Controller{store, feed, server}
}

// A Page is part of a list of tasks.
type Page = paging.List[Task]

// Create adds a task.
func (c *Controller) Create(ctx context.Context, in CreateTask) (Task, error) {
	task, err := c.store.Create(ctx, ownerOf(ctx), Task{Title: in.Title, Priority: in.Priority, Tags: in.Tags, Due: in.Due, Done: in.Done})
	if err == nil {
		routing.Header(ctx).Set("Location", pathOf(task.ID))
		c.changed(ctx, "created", task.ID)
	}
	return task.withETag(), err
}

// List returns a page of tasks.
func (c *Controller) List(ctx context.Context, in ListTasks) (Page, error) {
	page, err := c.store.List(ctx, ownerOf(ctx), in)
	return paging.Map(page, Task.withETag), err
}

// Get returns a task.
func (c *Controller) Get(ctx context.Context, in ByID) (Task, error) {
	task, err := c.store.Get(ctx, ownerOf(ctx), in.ID)
	return task.withETag(), err
}

// Update changes a task.
func (c *Controller) Update(ctx context.Context, in UpdateTask) (Task, error) {
	task, err := c.store.Update(ctx, ownerOf(ctx), in.ID, in.apply)
	if err == nil {
		c.changed(ctx, "updated", in.ID)
	}
	return task.withETag(), err
}

// Delete removes a task.
func (c *Controller) Delete(ctx context.Context, in IfUnchanged) (routing.None, error) {
	err := c.store.Delete(ctx, ownerOf(ctx), in.ID, in.check)
	if err == nil {
		c.changed(ctx, "deleted", in.ID)
	}
	return routing.None{}, err
}

// Resources offers the first hundred open tasks for a client's menu. Any other can be read too.
func (c *Controller) Resources(ctx context.Context) ([]mcp.ResourceEntry, error) {
	open, err := c.store.List(ctx, ownerOf(ctx), ListTasks{Done: new(false), ByPage: paging.ByPage[Task]{Limit: 100}})
	entries := make([]mcp.ResourceEntry, len(open.Data))
	for i, task := range open.Data {
		entries[i] = mcp.ResourceEntry{URI: uriOf(task.ID), Title: task.Title}
	}
	return entries, err
}

// changed tells watchers and subscribers. Where a tenant has one host, ResourceUpdated is enough.
func (c *Controller) changed(ctx context.Context, how string, ids ...int64) {
	if len(ids) > 0 {
		c.feed.publish(ownerOf(ctx), sse.Event[Change]{Name: how, Data: Change{ids}})
	}
	for _, host := range tenant.Current.Get(ctx).Hosts() {
		for _, id := range ids {
			c.server.ResourceUpdatedOn(host, uriOf(id))
		}
	}
}

// Path is where the controller is mounted, with the app's prefix and version.
const Path = "/api/v1/tasks"

func pathOf(id int64) string { return Path + "/" + strconv.FormatInt(id, 10) }
