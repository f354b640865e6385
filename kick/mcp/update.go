package mcp

import (
	"context"
	"strings"

	"github.com/kickgo/kickgo/internal/pipeline"
	"github.com/kickgo/kickgo/kick/routing"
)

// An Update says that a resource has changed.
type Update struct {
	// Host is the name of the host whose subscribers are told, or "" for all.
	Host string `json:"host,omitempty"`
	URI  string `json:"uri"`
}

// A Topic carries updates between an app's replicas. redis.NewTopic[mcp.Update] returns one.
type Topic interface {
	// Publish sends an update to the other replicas. It must not block.
	Publish(Update)
	// Listen is called once, at boot. The topic calls receive with each update from another
	// replica, and missed after any time in which some may have been lost.
	Listen(receive func(Update), missed func())
}

// ResourceUpdated tells the subscribers of uri that it has changed, without waiting for them.
// Inside a request only those on its host are told, so tenants stay apart; outside, all are.
// With Options.Updates, that holds on every replica.
func (s *Server) ResourceUpdated(ctx context.Context, uri string) {
	s.ResourceUpdatedOn(routing.ClientOf(ctx).Host, uri)
}

// ResourceUpdatedOn is like [Server.ResourceUpdated] for a given host, or for all if it is "".
func (s *Server) ResourceUpdatedOn(host, uri string) {
	s.mu.Lock()
	w := s.wire
	s.mu.Unlock()
	if w == nil {
		return
	}
	host = pipeline.Client{Host: strings.ToLower(host)}.Hostname()
	w.Updated(host, uri)
	if topic := s.options.Updates; topic != nil {
		topic.Publish(Update{host, uri})
	}
}

// listen passes the other replicas' updates to this one's subscribers.
func (s *Server) listen() {
	if topic := s.options.Updates; topic != nil {
		topic.Listen(func(u Update) { s.wire.Updated(u.Host, u.URI) }, s.wire.AllUpdated)
	}
}
