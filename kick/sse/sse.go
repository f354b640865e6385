// Package sse answers a route with typed server-sent events.
//
// A handler checks its input, fails with a problem if it must, and otherwise returns a
// [Stream]. Such a route cannot be a tool.
package sse

import (
	"cmp"
	"context"
	"errors"
	"io"
	"reflect"
	"time"

	"github.com/kickgo/kickgo/kick/routing"
)

// A Stream is an output of events whose data is a T. A string is sent as text, and any
// other T as JSON.
type Stream[T any] struct {
	// Run produces the events, once the headers have gone. The stream ends when it returns.
	// Its context ends when the caller hangs up or the app shuts down.
	//
	// Send can be called from any goroutine. It returns once the event is on its way, and
	// fails once the stream has ended.
	Run func(ctx context.Context, send func(Event[T]) error) error
	// Heartbeat is the time between the comments that keep proxies from closing a quiet
	// stream. Default: 15 seconds. A negative one means none.
	Heartbeat time.Duration
	// Retry is how long a client is to wait before it connects again. Default: its own choice.
	Retry time.Duration
}

// An Event is one message. An ID or a Name with a line break or a NUL cannot be written, so
// sending it fails and sends nothing.
type Event[T any] struct {
	// ID, if set, is what a client that reconnects gives back: see [Resume].
	ID string
	// Name picks the listener in a browser. Default: message.
	Name string
	// Data is the payload. In a string, each kind of line break arrives as \n.
	Data T
}

// Resume is an input, or a part of one to embed, for a stream that can carry on where it broke off.
type Resume struct {
	// LastEventID is empty on a first connection.
	LastEventID string `header:"Last-Event-ID" doc:"The id of the last event that arrived"`
}

// EventType returns T, for the route's description.
func (Stream[T]) EventType() reflect.Type { return reflect.TypeFor[T]() }

// Encoded returns the stream as the bytes that it is sent as. Routing calls it.
func (s Stream[T]) Encoded() routing.Stream {
	encoded := routing.Stream{ContentType: "text/event-stream"}
	if s.Run != nil {
		encoded.Write = s.write
	}
	return encoded
}

func (s Stream[T]) write(ctx context.Context, w io.Writer) error {
	const heartbeat = 15 * time.Second
	out := open(ctx, w, s.Retry, cmp.Or(s.Heartbeat, heartbeat))
	defer out.close()
	err := s.Run(out.ctx, func(e Event[T]) error { return out.event(e.ID, e.Name, &e.Data) })
	if ended := out.ctx.Err(); ended != nil && (errors.Is(err, ended) || errors.Is(err, context.Cause(out.ctx))) {
		return nil // every event stands alone, so a stream that was told to stop is whole
	}
	return err
}
