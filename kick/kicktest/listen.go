package kicktest

import (
	"cmp"
	"context"
	"errors"
	"sync"

	sdk "github.com/modelcontextprotocol/go-sdk/mcp"
)

// lists stands in for a URI, as the key of the stream that tells of changed lists.
const lists = ""

// listens knows when a client's 2026-07-28 listen streams are open. go-sdk's client opens them
// in the background, so a test that went straight on to a change could miss its notice.
type listens struct {
	mu    sync.Mutex
	byURI map[string]*listen
}

type listen struct {
	withdrawn <-chan struct{} // closed when the client unsubscribes
	settled   chan struct{}   // closed when the stream is open, or has ended without opening
	once      sync.Once
	err       error
}

func (l *listen) settle(err error) {
	l.once.Do(func() {
		l.err = err
		close(l.settled)
	})
}

// wait returns once the stream is open, or with the reason that it never will be.
func (l *listen) wait(ctx context.Context) error {
	select {
	case <-l.settled:
		return l.err
	case <-ctx.Done():
		return ctx.Err()
	}
}

// of returns the latest stream for uri, which the client may be yet to ask for.
func (all *listens) of(uri string) *listen {
	all.mu.Lock()
	defer all.mu.Unlock()
	if l := all.byURI[uri]; l != nil {
		select {
		case <-l.withdrawn:
		default:
			return l
		}
	}
	all.byURI[uri] = &listen{settled: make(chan struct{})}
	return all.byURI[uri]
}

// named returns the stream that a request or an acknowledgement names, if it names one.
func (all *listens) named(n *sdk.NotificationSubscriptions) *listen {
	switch {
	case len(n.ResourceSubscriptions) > 0: // the client opens a stream for each
		return all.of(n.ResourceSubscriptions[0])
	case n.ToolsListChanged, n.ResourcesListChanged, n.PromptsListChanged:
		return all.of(lists)
	}
	return nil
}

func followListens(client *sdk.Client) *listens {
	all := &listens{byURI: map[string]*listen{}}
	client.AddSendingMiddleware(func(next sdk.MethodHandler) sdk.MethodHandler {
		return func(ctx context.Context, method string, req sdk.Request) (result sdk.Result, err error) {
			if params, ok := req.GetParams().(*sdk.SubscriptionsListenParams); ok {
				l := all.named(params.Notifications)
				all.mu.Lock()
				l.withdrawn = ctx.Done()
				all.mu.Unlock()
				defer func() { l.settle(cmp.Or(err, errors.New("the server did not acknowledge it"))) }()
			}
			return next(ctx, method, req)
		}
	})
	client.AddReceivingMiddleware(func(next sdk.MethodHandler) sdk.MethodHandler {
		return func(ctx context.Context, method string, req sdk.Request) (sdk.Result, error) {
			if params, ok := req.GetParams().(*sdk.SubscriptionsAcknowledgedParams); ok {
				if l := all.named(&params.Notifications); l != nil {
					l.settle(nil)
				}
			}
			return next(ctx, method, req)
		}
	})
	return all
}
