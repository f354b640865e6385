package wire

import (
	"context"
	"maps"
	"slices"
	"strings"
	"sync"

	sdk "github.com/modelcontextprotocol/go-sdk/mcp"
)

// notices queues change notices by client, so that one who has stopped reading holds up
// nobody else. Repeats merge, so a queue has at most one for each list and each subscription.
type notices struct {
	mu      sync.Mutex
	queues  map[*sdk.ServerSession]*queue // of the clients that have a sender at work
	senders sync.WaitGroup
	closed  bool
}

type queue struct {
	order []topic
	sends map[topic]func()
}

// A topic is what a notice is about, and whom it is for.
type topic struct {
	method string
	uri    string // empty for a list
	listen any    // the id of the listen request, or nil in a 2025 session
}

const methodUpdated = "notifications/resources/updated"

// queued is the sending middleware that puts change notices into their client's queue.
func (n *notices) queued(next sdk.MethodHandler) sdk.MethodHandler {
	return func(ctx context.Context, method string, req sdk.Request) (sdk.Result, error) {
		about := topic{method: method}
		if update, ok := req.GetParams().(*sdk.ResourceUpdatedNotificationParams); ok {
			about.uri = update.URI
		} else if !strings.HasSuffix(method, "/list_changed") {
			return next(ctx, method, req)
		}
		about.listen = req.GetParams().GetMeta()[sdk.MetaKeySubscriptionID]
		n.add(req.GetSession().(*sdk.ServerSession), about, func() {
			_, _ = next(context.WithoutCancel(ctx), method, req) // a client that has gone cannot be told
		})
		return nil, nil
	}
}

func (n *notices) add(session *sdk.ServerSession, about topic, send func()) {
	n.mu.Lock()
	defer n.mu.Unlock()
	if n.closed {
		return
	}
	if n.queues == nil {
		n.queues = map[*sdk.ServerSession]*queue{}
	}
	q := n.queues[session]
	if q == nil {
		q = &queue{sends: map[topic]func(){}}
		n.queues[session] = q
		n.senders.Go(func() {
			for send := n.take(session); send != nil; send = n.take(session) {
				send()
			}
		})
	}
	if q.sends[about] == nil {
		q.order = append(q.order, about)
	}
	q.sends[about] = send
}

// take returns a client's next notice, or nil to end its sender.
func (n *notices) take(session *sdk.ServerSession) (send func()) {
	n.mu.Lock()
	defer n.mu.Unlock()
	q := n.queues[session]
	if len(q.order) == 0 {
		delete(n.queues, session)
		return nil
	}
	send = q.sends[q.order[0]]
	delete(q.sends, q.order[0])
	q.order = q.order[1:]
	return send
}

// drop takes back the notices of resources that a client no longer watches.
func (n *notices) drop(session *sdk.ServerSession, unwatched func(uri string) bool) {
	n.mu.Lock()
	defer n.mu.Unlock()
	if q := n.queues[session]; q != nil {
		maps.DeleteFunc(q.sends, func(about topic, _ func()) bool { return about.method == methodUpdated && unwatched(about.uri) })
		q.order = slices.DeleteFunc(q.order, func(about topic) bool { return q.sends[about] == nil })
	}
}

// close stops the notices, and waits for those on their way.
func (n *notices) close() {
	n.mu.Lock()
	n.closed = true
	n.mu.Unlock()
	n.senders.Wait()
}
