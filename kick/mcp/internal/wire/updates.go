package wire

import (
	"context"
	"fmt"
	"maps"
	"slices"
	"sync"

	sdk "github.com/modelcontextprotocol/go-sdk/mcp"

	"github.com/kickgo/kickgo/kick/mcp/internal/catalog"
)

const (
	methodSubscribe = "resources/subscribe"

	// maxSubscriptions is how many resources one session or stream may watch.
	maxSubscriptions = 1000
	// hostKey carries an update's host through go-sdk, whose subscriptions know only URIs.
	hostKey = "kick/host"
)

// updates sends notices of changed resources, each only to subscribers on its host.
type updates struct {
	mu       sync.Mutex
	watchers map[*sdk.ServerSession]*watcher
	senders  sync.WaitGroup
	closed   bool
}

type watcher struct {
	host    string
	uris    map[string]bool
	queue   []notice
	sending bool
}

type notice struct {
	uri  string
	send func()
}

// subscribe lets a session watch a resource, if its caller can read it.
func (s *Server) subscribe(t *ticket, session *sdk.ServerSession, uri string) error {
	if t.session == nil {
		return &catalog.Error{Code: catalog.CodeRefused, Message: "without a session, resources can only be watched on protocol " + modern}
	}
	return s.watch(t, session, uri)
}

func (s *Server) watch(t *ticket, session *sdk.ServerSession, uri string) error {
	read := &catalog.Request{Caller: t.caller, Method: catalog.ReadResource, Kind: catalog.Resource, Name: uri}
	if _, err := s.Catalog.Serve(t.ctx, read, nil); err != nil {
		return err
	}
	if !s.updates.add(session, t.caller.Client.Hostname(), uri) {
		return &catalog.Error{Code: catalog.CodeRefused, Message: fmt.Sprintf("too many subscriptions: the limit is %d", maxSubscriptions)}
	}
	return nil
}

// subscribeAll cuts the resources of a listen request down to those that its caller can
// read. The acknowledgement tells the client which those are.
func (s *Server) subscribeAll(t *ticket, session *sdk.ServerSession, params *sdk.SubscriptionsListenParams) (undo func()) {
	if params.Notifications == nil {
		return func() {}
	}
	uris := params.Notifications.ResourceSubscriptions
	uris = slices.DeleteFunc(uris[:min(len(uris), maxSubscriptions)], func(uri string) bool { return s.watch(t, session, uri) != nil })
	params.Notifications.ResourceSubscriptions = uris
	return func() { s.updates.remove(session, uris...) }
}

func (u *updates) add(session *sdk.ServerSession, host, uri string) bool {
	u.mu.Lock()
	defer u.mu.Unlock()
	if u.watchers == nil {
		u.watchers = map[*sdk.ServerSession]*watcher{}
	}
	if u.watchers[session] == nil {
		u.watchers[session] = &watcher{host: host, uris: map[string]bool{}}
	}
	uris := u.watchers[session].uris
	if len(uris) < maxSubscriptions {
		uris[uri] = true
	}
	return uris[uri]
}

func (u *updates) remove(session *sdk.ServerSession, uris ...string) {
	u.mu.Lock()
	defer u.mu.Unlock()
	if w := u.watchers[session]; w != nil {
		for _, uri := range uris {
			delete(w.uris, uri)
		}
		if len(w.uris) == 0 {
			delete(u.watchers, session)
		}
	}
}

func (u *updates) forget(session *sdk.ServerSession) {
	u.mu.Lock()
	defer u.mu.Unlock()
	delete(u.watchers, session)
}

// close stops the notices, and waits for those on their way.
func (u *updates) close() {
	u.mu.Lock()
	u.closed = true
	u.mu.Unlock()
	u.senders.Wait()
}

// Updated tells the subscribers of uri on a host, or on every host if it is "", that it has
// changed. It does not wait for them: notices queue up, and repeats merge.
func (s *Server) Updated(host, uri string) {
	_ = s.sdk.ResourceUpdated(context.Background(), &sdk.ResourceUpdatedNotificationParams{URI: uri, Meta: sdk.Meta{hostKey: host}}) // it has no failure to report
}

// AllUpdated tells every subscriber that each resource it watches may have changed.
func (s *Server) AllUpdated() {
	watched := map[string]bool{}
	s.updates.mu.Lock()
	for _, w := range s.updates.watchers {
		maps.Copy(watched, w.uris)
	}
	s.updates.mu.Unlock()
	for uri := range watched {
		s.Updated("", uri)
	}
}

// keepToHost is the sending middleware that drops an update for another host's subscriber.
// It queues the others by subscriber, so that one who has stopped reading holds up nobody else.
func (u *updates) keepToHost(next sdk.MethodHandler) sdk.MethodHandler {
	return func(ctx context.Context, method string, req sdk.Request) (sdk.Result, error) {
		params, isUpdate := req.GetParams().(*sdk.ResourceUpdatedNotificationParams)
		if !isUpdate {
			return next(ctx, method, req)
		}
		session, host := req.GetSession().(*sdk.ServerSession), params.Meta[hostKey]
		u.mu.Lock()
		defer u.mu.Unlock()
		w := u.watchers[session]
		if u.closed || w == nil || host != "" && host != w.host {
			return nil, nil
		}
		clean := &sdk.ResourceUpdatedNotificationParams{URI: params.URI, Meta: maps.Clone(params.Meta)}
		delete(clean.Meta, hostKey)
		u.enqueue(w, notice{clean.URI, func() {
			// A subscriber who has gone cannot be told.
			_, _ = next(context.WithoutCancel(ctx), method, &sdk.ServerRequest[*sdk.ResourceUpdatedNotificationParams]{Session: session, Params: clean})
		}})
		return nil, nil
	}
}

// enqueue runs under the lock.
func (u *updates) enqueue(w *watcher, n notice) {
	if !slices.ContainsFunc(w.queue, func(waiting notice) bool { return waiting.uri == n.uri }) {
		w.queue = append(w.queue, n)
	}
	if w.sending {
		return
	}
	w.sending = true
	u.senders.Go(func() {
		for batch := u.take(w); batch != nil; batch = u.take(w) {
			for _, n := range batch {
				n.send()
			}
		}
	})
}

func (u *updates) take(w *watcher) (batch []notice) {
	u.mu.Lock()
	defer u.mu.Unlock()
	batch, w.queue = w.queue, nil
	w.sending = batch != nil
	return batch
}
