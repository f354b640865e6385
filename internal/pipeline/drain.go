package pipeline

import (
	"context"

	"github.com/kickgo/kickgo/internal/boot"
)

// Closing returns a context that ends when shutdown begins.
func (e *Engine) Closing() context.Context { return e.closing }

// Alive returns a context that ends when a drain runs out of time.
func (e *Engine) Alive() context.Context { return e.alive }

// EndStreams begins shutdown.
func (e *Engine) EndStreams() { e.close() }

// Drain refuses new requests, and waits for those that are running and those that they make.
// When ctx ends it cancels them, and gives them a moment to roll back while services still run.
func (e *Engine) Drain(ctx context.Context) error {
	e.refuse.Store(true)
	if e.waitIdle(ctx) {
		return nil
	}
	e.cut()
	grace, cancel := context.WithTimeout(context.Background(), boot.Grace)
	defer cancel()
	e.waitIdle(grace)
	return ctx.Err()
}

func (e *Engine) waitIdle(ctx context.Context) bool {
	for e.active.Load() > 0 {
		select {
		case <-e.idle:
		case <-ctx.Done():
			return false
		}
	}
	return true
}

// admit counts a request in, and reports whether it may run. One that is made by a running
// request may, so that a drain does not break the work that it waits for.
func (e *Engine) admit(nested bool) bool {
	running := e.active.Add(1)
	return e.miss.Load() != nil && (!e.refuse.Load() || nested && running > 1)
}

func (e *Engine) release() {
	if e.active.Add(-1) == 0 && e.refuse.Load() {
		select {
		case e.idle <- struct{}{}:
		default:
		}
	}
}
