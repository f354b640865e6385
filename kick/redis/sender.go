package redis

import (
	"context"
	"slices"
	"sync"
	"time"
)

const maxQueue = 4 << 20 // bytes

// A sender publishes one topic's messages, all that are waiting in one frame.
type sender struct {
	link
	wake chan struct{}

	mu    sync.Mutex
	queue []byte
	gap   bool
}

// enqueue takes nil for a message that is lost already.
func (s *sender) enqueue(line []byte) {
	s.mu.Lock()
	if line == nil || len(s.queue)+len(line) >= maxQueue {
		s.gap = true
	} else {
		s.queue = append(append(s.queue, line...), '\n')
	}
	s.mu.Unlock()
	s.signal()
}

// signal has a frame sent soon.
func (s *sender) signal() {
	select {
	case s.wake <- struct{}{}:
	default:
	}
}

func (s *sender) run(ctx context.Context, w *worker) {
	for ctx.Err() == nil {
		err := s.send("")
		w.report(err)
		wake, pause := s.wake, heartbeat
		if err != nil {
			wake, pause = nil, retry
		}
		select {
		case <-wake:
		case <-time.After(pause):
		case <-ctx.Done():
		}
	}
	w.report(s.send(stateLast)) // if it fails, the others notice the silence
}

// send never sends a message again, since a frame whose answer was lost may have arrived.
func (s *sender) send(state string) error {
	s.mu.Lock()
	lines, gap := s.queue, s.gap
	s.queue, s.gap = nil, false
	s.mu.Unlock()
	if gap {
		state += " " + stateGap
	}
	frame := slices.Concat([]byte(s.id+"\n"+state+"\n"), lines)
	err := s.client.do(context.Background(), func(ctx context.Context) error { return s.client.server.Publish(ctx, s.channel, frame).Err() })
	if err != nil && (gap || lines != nil) {
		s.enqueue(nil)
	}
	return err
}
