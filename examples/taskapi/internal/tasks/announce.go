package tasks

import (
	"context"
	"errors"
)

// announce tells watchers and subscribers how a write has ended. It is called once the store
// has returned, so whoever hears of a change can read it.
func (c *Controller) announce(ctx context.Context, outcome error, how string, ids ...int64) {
	owner := currentOwner.Get(ctx)
	switch {
	case errors.Is(outcome, ErrOutcomeUnknown): // no event would be sure to be true
		c.feed.publish(notice{Owner: owner, Lost: true})
	case outcome != nil || len(ids) == 0:
		return
	default:
		c.feed.publish(notice{Owner: owner, Event: how, IDs: ids})
	}
	for _, host := range owner.Tenant.Hosts() { // where a tenant has one host, ResourceUpdated is enough
		for _, id := range ids {
			c.server.ResourceUpdatedOn(host, uriOf(id))
		}
	}
}
