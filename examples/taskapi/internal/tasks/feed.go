package tasks

import (
	"context"
	"slices"
	"sync"
	"time"

	"github.com/kickgo/kickgo/kick/redis"
	"github.com/kickgo/kickgo/kick/routing"
	"github.com/kickgo/kickgo/kick/sse"
)

const (
	backlog = 64 // events that a watcher may be behind
	// A token is checked only when a stream opens, so no stream may last for ever.
	maxWatch = 15 * time.Minute
)

// A Change names tasks to read again. Its event is ready, created, updated or deleted.
type Change struct {
	IDs []int64 `json:"ids"`
}

// A notice is what an owner's watchers are to be told, on every replica.
type notice struct {
	Owner Owner
	Event string
	IDs   []int64
	// Lost ends their streams instead, so that they connect and read their lists again.
	Lost bool
}

// A Feed tells each owner's watchers of changes.
type Feed struct {
	replicas *redis.Topic[notice] // nil without Redis

	mu       sync.Mutex
	watchers map[Owner][]chan sse.Event[Change]
}

// NewFeed returns a feed with no watchers. If shared is nil, it has only this process's changes.
func NewFeed(shared *redis.Client) *Feed {
	f := &Feed{watchers: map[Owner][]chan sse.Event[Change]{}}
	if shared != nil {
		f.replicas = redis.NewTopic[notice](shared, "feed")
		f.replicas.Listen(f.deliver, f.endAll)
	}
	return f
}

// Watch streams the caller's changes. Nothing is replayed: a client reads its list after
// the first event, ready, and from then on misses no change for as long as the stream lasts.
func (f *Feed) Watch(ctx context.Context, _ routing.None) (sse.Stream[Change], error) {
	owner := currentOwner.Get(ctx)
	return sse.Stream[Change]{Run: func(ctx context.Context, send func(sse.Event[Change]) error) error {
		ctx, cancel := context.WithTimeout(ctx, maxWatch)
		defer cancel()
		events := make(chan sse.Event[Change], backlog)
		events <- sse.Event[Change]{Name: "ready"}
		f.join(owner, events)
		defer f.leave(owner, events)
		for {
			select {
			case <-ctx.Done():
				return nil
			case event, open := <-events:
				if !open {
					return nil
				}
				if err := send(event); err != nil {
					return err
				}
			}
		}
	}}, nil
}

// publish never waits.
func (f *Feed) publish(n notice) {
	f.deliver(n)
	if f.replicas != nil {
		f.replicas.Publish(n)
	}
}

// deliver ends the stream of a watcher that has fallen behind.
func (f *Feed) deliver(n notice) {
	f.mu.Lock()
	defer f.mu.Unlock()
	f.drop(n.Owner, func(events chan sse.Event[Change]) bool {
		if n.Lost || len(events) == backlog {
			return true
		}
		events <- sse.Event[Change]{Name: n.Event, Data: Change{n.IDs}}
		return false
	})
}

// endAll is for when notices from other replicas may have been lost.
func (f *Feed) endAll() {
	f.mu.Lock()
	defer f.mu.Unlock()
	for owner := range f.watchers {
		f.drop(owner, func(chan sse.Event[Change]) bool { return true })
	}
}

func (f *Feed) join(owner Owner, events chan sse.Event[Change]) {
	f.mu.Lock()
	defer f.mu.Unlock()
	f.watchers[owner] = append(f.watchers[owner], events)
}

func (f *Feed) leave(owner Owner, events chan sse.Event[Change]) {
	f.mu.Lock()
	defer f.mu.Unlock()
	f.drop(owner, func(other chan sse.Event[Change]) bool { return other == events })
}

// drop ends the streams of those watchers that are gone. It needs the lock.
func (f *Feed) drop(owner Owner, gone func(chan sse.Event[Change]) bool) {
	f.watchers[owner] = slices.DeleteFunc(f.watchers[owner], func(events chan sse.Event[Change]) bool {
		ended := gone(events)
		if ended {
			close(events)
		}
		return ended
	})
	if len(f.watchers[owner]) == 0 {
		delete(f.watchers, owner)
	}
}
