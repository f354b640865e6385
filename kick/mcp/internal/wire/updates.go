package wire

import (
	"context"
	"fmt"
	"maps"
	"slices"
	"sync"

	"github.com/modelcontextprotocol/go-sdk/jsonrpc"
	sdk "github.com/modelcontextprotocol/go-sdk/mcp"

	"github.com/kickgo/kickgo/kick/mcp/internal/catalog"
)

const (
	methodSubscribe   = "resources/subscribe"
	methodUnsubscribe = "resources/unsubscribe"

	// maxSubscriptions is how many resources one session or stream may watch.
	maxSubscriptions = 1000
	// hostKey carries an update's host through go-sdk, whose subscriptions know only URIs.
	hostKey = "kick/host"
)

// updates sends notices of changed resources, each only to subscribers on its host.
type updates struct {
	mu       sync.Mutex
	watchers map[*sdk.ServerSession]*watcher
	notices  notices
}

type watcher struct {
	host string
	// uris has the listen requests that name each resource, since stdio can have several open.
	// A 2025 subscription has the zero id.
	uris  map[string][]jsonrpc.ID
	count int // of those ids
}

// subscribe lets a session watch a resource, if its caller can read it.
func (s *Server) subscribe(t *ticket, session *sdk.ServerSession, uri string) error {
	if t.session == nil {
		return &catalog.Error{Code: catalog.CodeRefused, Message: "without a session, resources can only be watched on protocol " + modern}
	}
	return s.watch(t, session, jsonrpc.ID{}, uri)
}

func (s *Server) watch(t *ticket, session *sdk.ServerSession, listen jsonrpc.ID, uri string) error {
	read := &catalog.Request{Caller: t.caller, Method: catalog.ReadResource, Kind: catalog.Resource, Name: uri}
	if _, err := s.Catalog.Serve(t.ctx, read, nil); err != nil {
		return err
	}
	if !s.updates.add(session, t.caller.Client.Hostname(), listen, uri) {
		return &catalog.Error{Code: catalog.CodeRefused, Message: fmt.Sprintf("too many subscriptions: the limit is %d", maxSubscriptions)}
	}
	return nil
}

// subscribeAll cuts the resources of a listen request down to those that its caller can
// read. The acknowledgement tells the client which those are.
func (s *Server) subscribeAll(t *ticket, session *sdk.ServerSession, listen jsonrpc.ID, params *sdk.SubscriptionsListenParams) (undo func()) {
	if params.Notifications == nil {
		return func() {}
	}
	uris := params.Notifications.ResourceSubscriptions
	uris = slices.DeleteFunc(uris[:min(len(uris), maxSubscriptions)], func(uri string) bool { return s.watch(t, session, listen, uri) != nil })
	params.Notifications.ResourceSubscriptions = uris
	return func() { s.updates.remove(session, func(id jsonrpc.ID) bool { return id == listen }, uris...) }
}

func (u *updates) add(session *sdk.ServerSession, host string, listen jsonrpc.ID, uri string) bool {
	u.mu.Lock()
	defer u.mu.Unlock()
	if u.watchers == nil {
		u.watchers = map[*sdk.ServerSession]*watcher{}
	}
	if u.watchers[session] == nil {
		u.watchers[session] = &watcher{host: host, uris: map[string][]jsonrpc.ID{}}
	}
	w := u.watchers[session]
	if w.count < maxSubscriptions && !slices.Contains(w.uris[uri], listen) {
		w.uris[uri] = append(w.uris[uri], listen)
		w.count++
	}
	return slices.Contains(w.uris[uri], listen)
}

// remove takes out the subscriptions to uris that have ended, and the notices that nobody is left to hear.
func (u *updates) remove(session *sdk.ServerSession, ended func(listen jsonrpc.ID) bool, uris ...string) {
	u.mu.Lock()
	defer u.mu.Unlock()
	w := u.watchers[session]
	if w == nil {
		return
	}
	for _, uri := range uris {
		left := slices.DeleteFunc(w.uris[uri], ended)
		w.count -= len(w.uris[uri]) - len(left)
		if w.uris[uri] = left; len(left) == 0 {
			delete(w.uris, uri)
		}
	}
	u.notices.drop(session, func(uri string) bool { return w.uris[uri] == nil })
	if w.count == 0 {
		delete(u.watchers, session)
	}
}

func (u *updates) watches(session *sdk.ServerSession, uri string) bool {
	u.mu.Lock()
	defer u.mu.Unlock()
	w := u.watchers[session]
	return w != nil && w.uris[uri] != nil
}

// unsubscribe has go-sdk's handler take a subscription out of its own table.
func unsubscribe(handle sdk.MethodHandler, session *sdk.ServerSession, uri string) {
	_, _ = handle(context.Background(), methodUnsubscribe, &sdk.UnsubscribeRequest{Session: session, Params: &sdk.UnsubscribeParams{URI: uri}}) // it cannot fail
}

// forget removes a session that has ended, and returns what it watched.
func (u *updates) forget(session *sdk.ServerSession) (uris []string) {
	u.mu.Lock()
	defer u.mu.Unlock()
	if w := u.watchers[session]; w != nil {
		uris = slices.Collect(maps.Keys(w.uris))
	}
	delete(u.watchers, session)
	return uris
}

// Updated tells the subscribers of uri on a host, or on every host if it is "", that it has
// changed. It does not wait for them: notices queue up, and repeats merge.
func (s *Server) Updated(host, uri string) {
	_ = s.sdk.ResourceUpdated(context.Background(), &sdk.ResourceUpdatedNotificationParams{URI: uri, Meta: sdk.Meta{hostKey: host}}) // it has no failure to report
}

// AllUpdated tells every subscriber that each resource it watches may have changed.
func (s *Server) AllUpdated() {
	watched := map[string][]jsonrpc.ID{}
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
// Next must not wait for the client.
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
		if w == nil || w.uris[params.URI] == nil || host != "" && host != w.host {
			return nil, nil
		}
		clean := &sdk.ResourceUpdatedNotificationParams{URI: params.URI, Meta: maps.Clone(params.Meta)}
		delete(clean.Meta, hostKey)
		return next(ctx, method, &sdk.ServerRequest[*sdk.ResourceUpdatedNotificationParams]{Session: session, Params: clean})
	}
}
