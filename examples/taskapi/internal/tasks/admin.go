package tasks

import (
	"context"

	"github.com/kickgo/kickgo/examples/taskapi/internal/tenant"
	"github.com/kickgo/kickgo/kick/routing"
)

// An AdminController looks across the users of one tenant.
type AdminController struct{ store Store }

// NewAdminController returns the controller.
func NewAdminController(store Store) *AdminController { return &AdminController{store} }

// Routes have no mcp.Tool mark, so they are not tools.
func (c *AdminController) Routes() []routing.Route {
	return []routing.Route{routing.Get("/stats", c.Stats, routing.Summary("Count each user's tasks"))}
}

// Stats say how much each user keeps, and nothing of what.
type Stats struct {
	Users []Usage `json:"users"`
}

// Stats counts the tenant's tasks.
func (c *AdminController) Stats(ctx context.Context, _ routing.None) (Stats, error) {
	users, err := c.store.Usage(ctx, tenant.Current.Get(ctx))
	return Stats{users}, err
}
