package tasks

import (
	"context"

	"github.com/kickgo/kickgo/kick/mcp"
	"github.com/kickgo/kickgo/kick/paging"
	"github.com/kickgo/kickgo/kick/routing"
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
	task, err := c.store.Create(ctx, currentOwner.Get(ctx), Task{Title: in.Title, Priority: in.Priority, Tags: in.Tags, Due: in.Due, Done: in.Done})
	if err == nil {
		routing.Header(ctx).Set("Location", pathOf(task.ID))
	}
	c.announce(ctx, err, "created", task.ID)
	return task.withETag(), err
}

// List returns a page of tasks.
func (c *Controller) List(ctx context.Context, in ListTasks) (Page, error) {
	page, err := c.store.List(ctx, currentOwner.Get(ctx), in)
	return paging.Map(page, Task.withETag), err
}

// Get returns a task.
func (c *Controller) Get(ctx context.Context, in ByID) (Task, error) {
	task, err := c.store.Get(ctx, currentOwner.Get(ctx), in.ID)
	return task.withETag(), err
}

// Update changes a task.
func (c *Controller) Update(ctx context.Context, in UpdateTask) (Task, error) {
	task, err := c.store.Update(ctx, currentOwner.Get(ctx), in.ID, in.apply)
	c.announce(ctx, err, "updated", in.ID)
	return task.withETag(), err
}

// Delete removes a task.
func (c *Controller) Delete(ctx context.Context, in IfUnchanged) (routing.None, error) {
	err := c.store.Delete(ctx, currentOwner.Get(ctx), in.ID, in.check)
	c.announce(ctx, err, "deleted", in.ID)
	return routing.None{}, err
}

// Resources offers the first hundred open tasks for a client's menu. Any other can be read too.
func (c *Controller) Resources(ctx context.Context) ([]mcp.ResourceEntry, error) {
	open, err := c.store.List(ctx, currentOwner.Get(ctx), ListTasks{Done: new(false), Limit: 100})
	entries := make([]mcp.ResourceEntry, len(open.Data))
	for i, task := range open.Data {
		entries[i] = mcp.ResourceEntry{URI: uriOf(task.ID), Title: task.Title}
	}
	return entries, err
}
