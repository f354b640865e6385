package wire

import (
	"bytes"
	"context"
	"io"
	"slices"
	"sync"
	"time"

	"github.com/modelcontextprotocol/go-sdk/jsonrpc"

	"github.com/kickgo/kickgo/kick/mcp/internal/catalog"
	"github.com/kickgo/kickgo/kick/mcp/internal/gate"
)

const (
	// maxRunning is how many requests of a stdio client may await an answer.
	maxRunning = 1000
	// roomWithin is how long one more waits for its turn.
	roomWithin = 5 * time.Second
)

// An outbox writes lines to a stdio client, and knows which requests still await an answer.
type outbox struct {
	mu      sync.Mutex
	w       io.Writer
	owed    map[jsonrpc.ID]*debt
	waiting int           // replies that have not been sent
	idle    chan struct{} // closed when there are none
	room    chan struct{} // closed when a request ends, if the input has had to wait for that
}

// A reply gathers the responses to one line.
type reply struct {
	batch   bool
	missing int
	parts   [][]byte
}

// A debt is a request that has not been answered.
type debt struct {
	out       *outbox
	reply     *reply             // nil for a stream, which nothing waits for
	end       context.CancelFunc // of the request's context
	cancelled bool               // by the client, which must hear no more of it
}

// Notify sends a message about the request.
func (d *debt) Notify(message []byte) {
	d.out.mu.Lock()
	defer d.out.mu.Unlock()
	if !d.cancelled {
		d.out.write(message)
	}
}

// Notify sends a line at once.
func (o *outbox) Notify(message []byte) {
	o.mu.Lock()
	defer o.mu.Unlock()
	o.write(message)
}

func (o *outbox) write(message []byte) {
	_, _ = o.w.Write(append(message, '\n')) // a client that has gone also closes the input
}

// hold keeps a reply back until release is called.
func (o *outbox) hold(r *reply) (release func()) {
	o.mu.Lock()
	defer o.mu.Unlock()
	r.missing++
	o.waiting++
	return func() {
		o.mu.Lock()
		defer o.mu.Unlock()
		o.settle(r)
	}
}

// add puts a response that is ready into a reply that is held.
func (o *outbox) add(r *reply, response []byte) {
	o.mu.Lock()
	defer o.mu.Unlock()
	r.parts = append(r.parts, response)
}

// owe records that id awaits a response, unless it already does or too many others do.
func (o *outbox) owe(id jsonrpc.ID, d *debt) *catalog.Error {
	o.mu.Lock()
	defer o.mu.Unlock()
	if o.owed[id] != nil {
		return gate.ErrIDInUse
	}
	if len(o.owed) >= maxRunning && !o.awaitRoom() {
		return catalog.Refusal(0, catalog.CodeRefused, "%d requests are running, which is the limit; wait for an answer, or cancel one", maxRunning)
	}
	if o.owed[id] = d; d.reply != nil {
		d.reply.missing++
	}
	return nil
}

// awaitRoom holds the input up until a request ends, so that a long pipeline is only slowed.
// It gives up if none does, since they may all be waiting for a cancel or an answer that is
// further down the input. It runs under the lock, and lets go of it meanwhile.
func (o *outbox) awaitRoom() bool {
	if o.room != nil { // none has ended since it last gave up
		return false
	}
	room := make(chan struct{})
	o.room = room
	o.mu.Unlock()
	select {
	case <-room:
	case <-time.After(roomWithin):
	}
	o.mu.Lock()
	return len(o.owed) < maxRunning
}

// cancel silences the request id, and ends its context.
func (o *outbox) cancel(id jsonrpc.ID) {
	o.mu.Lock()
	defer o.mu.Unlock()
	if d := o.owed[id]; d != nil {
		d.cancelled = true
		d.end()
	}
}

// pay delivers the response to id, and does not keep its bytes.
func (o *outbox) pay(id jsonrpc.ID, response []byte) {
	o.mu.Lock()
	defer o.mu.Unlock()
	d := o.owed[id]
	if d == nil {
		o.write(response)
		return
	}
	delete(o.owed, id)
	if o.room != nil {
		close(o.room)
		o.room = nil
	}
	d.end()
	switch {
	case d.cancelled:
	case d.reply == nil || !d.reply.batch:
		o.write(response)
	default:
		d.reply.parts = append(d.reply.parts, bytes.Clone(response))
	}
	if d.reply != nil {
		o.settle(d.reply)
	}
}

func (o *outbox) settle(r *reply) {
	if r.missing--; r.missing > 0 {
		return
	}
	if len(r.parts) > 0 && r.batch {
		o.write(slices.Concat([]byte("["), bytes.Join(r.parts, []byte(",")), []byte("]")))
	} else if len(r.parts) > 0 {
		o.write(r.parts[0])
	}
	if o.waiting--; o.waiting == 0 && o.idle != nil {
		close(o.idle)
		o.idle = nil
	}
}

// settled returns a channel that is closed once no reply is waiting.
func (o *outbox) settled() <-chan struct{} {
	o.mu.Lock()
	defer o.mu.Unlock()
	idle := make(chan struct{})
	if o.waiting == 0 {
		close(idle)
	} else {
		o.idle = idle
	}
	return idle
}
