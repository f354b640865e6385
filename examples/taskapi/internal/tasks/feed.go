package tasks

import (
	"context"
	"slices"
	"sync"
	"time"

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

// A Feed tells each owner's watchers of the changes that this process makes.
type Feed struct {
	mu       sync.Mutex
	watchers map[Owner][]chan sse.Event[Change]
}

// NewFeed returns a feed with no watchers.
func NewFeed() *Feed { return &Feed{watchers: map[Owner][]chan sse.Event[Change]{}} }

// Watch streams the caller's changes. Nothing is replayed: a client reads its list after
// the first event, ready, and from then on misses no change for as long as the stream lasts.
func (f *Feed) Watch(ctx context.Context, _ routing.None) (sse.Stream[Change], error) {
	owner := ownerOf(ctx)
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

// publish never waits. It ends the stream of a watcher that has fallen behind.
func (f *Feed) publish(owner Owner, event sse.Event[Change]) {
	f.mu.Lock()
	defer f.mu.Unlock()
	f.drop(owner, func(events chan sse.Event[Change]) bool {
		select {
		case events <- event:
			return false
		default:
			close(events)
			return true
		}
	})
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

// drop needs the lock.
func (f *Feed) drop(owner Owner, gone func(chan sse.Event[Change]) bool) {
	if left := slices.DeleteFunc(f.watchers[owner], gone); len(left) > 0 {
		f.watchers[owner] = left
	} else {
		delete(f.watchers, owner)
	}
}
