package kick

import (
	"context"
	"crypto/tls"
	"net"
	"net/http"
	"sync"
	"sync/atomic"
	"time"
)

// How long an unused connection stays open once the port has closed. A proxy must get to
// close its own first, since it cannot tell whether a request that crossed our close was run.
const (
	clientLinger = 100 * time.Millisecond
	proxyLinger  = 2 * time.Second
)

// connections ends a server's HTTP/1 connections without losing a request. Net/http's Shutdown hangs
// up on requests that have arrived and not begun, and on connections that are about to bring one.
type connections struct {
	linger  time.Duration
	began   time.Time
	open    sync.Map // from net.Conn to *connection
	closing atomic.Bool
}

type connection struct {
	unusedSince atomic.Int64 // counted from began, or inUse
	fresh       bool
}

const inUse = -1

func watchConnections(server *http.Server, config *Config) *connections {
	c := &connections{linger: clientLinger, began: time.Now()}
	if len(config.TrustedProxies) > 0 || config.Timeouts.DrainDelay > 0 {
		c.linger = proxyLinger
	}
	next := server.Handler
	server.ConnState, server.Handler = c.track, http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		if c.closing.Load() {
			w.Header().Set("Connection", "close") // on HTTP/2 this sends GOAWAY
		}
		next.ServeHTTP(w, r)
	})
	return c
}

func (c *connections) track(conn net.Conn, state http.ConnState) {
	if state == http.StateNew {
		entry := &connection{fresh: true}
		entry.unusedSince.Store(int64(time.Since(c.began)))
		c.open.Store(conn, entry)
		return
	}
	found, ok := c.open.Load(conn)
	if !ok {
		return
	}
	switch entry := found.(*connection); {
	case state == http.StateIdle:
		entry.unusedSince.Store(int64(time.Since(c.began)))
	case state != http.StateActive, entry.fresh && speaksHTTP2(conn): // which has GOAWAY for this
		c.open.Delete(conn)
	default:
		entry.fresh = false
		entry.unusedSince.Store(inUse)
	}
}

func speaksHTTP2(conn net.Conn) bool {
	secure, ok := conn.(*tls.Conn)
	return ok && secure.ConnectionState().NegotiatedProtocol == "h2"
}

// drain lets each connection bring one more request, and waits until all have closed or ctx ends.
func (c *connections) drain(ctx context.Context) {
	c.closing.Store(true)
	for linger := c.linger; ctx.Err() == nil; time.Sleep(5 * time.Millisecond) {
		if deadline, ok := ctx.Deadline(); ok {
			linger = min(linger, time.Until(deadline)) // so services have some of it to stop in
		}
		if left := c.closeUnused(linger); left == 0 {
			return
		}
	}
}

func (c *connections) closeUnused(linger time.Duration) (left int) {
	for conn, entry := range c.open.Range {
		if since := entry.(*connection).unusedSince.Load(); since == inUse || time.Since(c.began)-time.Duration(since) < linger {
			left++
			continue
		}
		c.open.Delete(conn)
		go conn.(net.Conn).Close() // TLS waits up to five seconds to say goodbye
	}
	return left
}
