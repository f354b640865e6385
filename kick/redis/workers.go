package redis

import (
	"context"
	"errors"
	"fmt"
	"log/slog"
	"sync"
)

// A worker is one side of a topic: a goroutine that runs from the app's start to its stop.
type worker struct {
	run    func(context.Context, *worker)
	logger *slog.Logger
	tried  chan struct{} // closed once it has first worked or failed

	mu       sync.Mutex
	reported bool
	err      error
}

// report records whether the worker works, and logs when that changes.
func (w *worker) report(err error) {
	w.mu.Lock()
	defer w.mu.Unlock()
	if err != nil && w.err == nil {
		w.logger.Warn("a topic has lost Redis", "error", err)
	} else if err == nil && w.err != nil {
		w.logger.Info("a topic has Redis again")
	}
	if w.err = err; !w.reported {
		w.reported = true
		close(w.tried)
	}
}

// workers are those of one client.
type workers struct {
	mu      sync.Mutex
	all     []*worker
	ctx     context.Context // nil until the app starts
	cancel  context.CancelFunc
	running sync.WaitGroup
}

// add has run called when the app starts, or now if it has. Then it waits for the first try.
func (ws *workers) add(logger *slog.Logger, run func(context.Context, *worker)) {
	w := &worker{run: run, logger: logger, tried: make(chan struct{})}
	ws.mu.Lock()
	ws.all = append(ws.all, w)
	ctx := ws.ctx
	if ctx != nil && ctx.Err() == nil {
		ws.running.Go(func() { run(ctx, w) })
	}
	ws.mu.Unlock()
	if ctx != nil {
		await(ctx, w)
	}
}

// start waits for each worker's first try, so that an app listens before it serves.
func (ws *workers) start(ctx context.Context) {
	ws.mu.Lock()
	ws.ctx, ws.cancel = context.WithCancel(context.Background())
	all := ws.all
	for _, w := range all {
		ws.running.Go(func() { w.run(ws.ctx, w) })
	}
	ws.mu.Unlock()
	await(ctx, all...)
}

func await(ctx context.Context, all ...*worker) {
	for _, w := range all {
		select {
		case <-w.tried:
		case <-ctx.Done():
		}
	}
}

// fault says why the workers do not all work.
func (ws *workers) fault() (err error) {
	ws.mu.Lock()
	defer ws.mu.Unlock()
	for _, w := range ws.all {
		w.mu.Lock()
		err = errors.Join(err, w.err)
		w.mu.Unlock()
	}
	return err
}

func (ws *workers) stop(ctx context.Context) error {
	ws.mu.Lock()
	ws.cancel()
	ws.mu.Unlock()
	stopped := make(chan struct{})
	go func() {
		ws.running.Wait()
		close(stopped)
	}()
	select {
	case <-stopped:
		return nil
	case <-ctx.Done():
		return fmt.Errorf("redis: messages were still being sent: %w", ctx.Err())
	}
}
