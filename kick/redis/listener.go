package redis

import (
	"context"
	"fmt"
	"maps"
	"runtime/debug"
	"strings"
	"time"

	goredis "github.com/redis/go-redis/v9"
)

// A listener reads one topic's frames, on a connection of its own.
type listener struct {
	link
	receive func(line []byte) error
	missed  func()
	greet   func() // has this replica send a frame

	heard map[string]time.Time // when each of the others last sent one
}

func (l *listener) run(ctx context.Context, w *worker) {
	for first := true; ; first = false {
		err := l.listen(ctx, func() {
			if !first {
				l.gap()
			}
			w.report(nil)
		})
		if ctx.Err() != nil {
			return
		}
		w.report(l.client.explain(err))
		select {
		case <-time.After(retry):
		case <-ctx.Done():
			return
		}
	}
}

// listen lasts as long as one connection. go-redis would go on with another, and hide the gap.
func (l *listener) listen(ctx context.Context, subscribed func()) error {
	subscription := l.client.server.Subscribe(ctx)
	end := func() { _ = subscription.Close() } // it is of no more use either way
	defer end()
	defer context.AfterFunc(ctx, end)()
	if err := subscription.Subscribe(ctx, l.channel); err != nil {
		return err
	}
	if _, err := subscription.ReceiveTimeout(ctx, l.client.timeout); err != nil {
		return err
	}
	l.heard = map[string]time.Time{}
	l.greet()
	subscribed()
	for {
		reply, err := subscription.ReceiveTimeout(ctx, l.silence())
		if err != nil {
			return err
		}
		if message, ok := reply.(*goredis.Message); ok {
			l.read(message.Payload)
		}
	}
}

func (l *listener) read(frame string) {
	id, rest, _ := strings.Cut(frame, "\n")
	state, lines, _ := strings.Cut(rest, "\n")
	if id == l.id {
		if l.forgetSilent() {
			l.gap()
		}
		return
	}
	if _, known := l.heard[id]; !known {
		l.greet() // so that a newcomer knows at once whom to expect
	}
	if l.heard[id] = time.Now(); strings.Contains(state, stateLast) {
		delete(l.heard, id)
	}
	gap := strings.Contains(state, stateGap)
	for line := range strings.Lines(lines) {
		gap = !l.call(func() error { return l.receive([]byte(line)) }) || gap
	}
	if gap {
		l.gap()
	}
}

// forgetSilent reports whether a replica has gone without a last frame.
func (l *listener) forgetSilent() bool {
	known := len(l.heard)
	maps.DeleteFunc(l.heard, func(_ string, last time.Time) bool { return time.Since(last) > l.silence() })
	return len(l.heard) < known
}

func (l *listener) gap() {
	l.call(func() error {
		l.missed()
		return nil
	})
}

// call runs the app's code, and logs its failure.
func (l *listener) call(f func() error) (ok bool) {
	defer func() {
		if cause := recover(); cause != nil {
			l.logger.Error("a topic's listener panicked", "error", fmt.Sprint(cause), "stack", string(debug.Stack()))
		}
	}()
	err := f()
	if err != nil {
		l.logger.Error("a message cannot be decoded", "error", err)
	}
	return err == nil
}
