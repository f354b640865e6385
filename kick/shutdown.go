package kick

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"time"

	"github.com/kickgo/kickgo/internal/boot"
)

// Shutdown serves on for Timeouts.DrainDelay, ends long streams, waits for running requests,
// then stops adapters and services in reverse order. When ctx ends it cuts what is still
// running, and goes on to stop the rest. Later calls wait for the first, and return its result.
func (a *App) Shutdown(ctx context.Context) error {
	a.mu.Lock()
	first, drain := !a.stopping, a.drain
	a.stopping = true
	a.mu.Unlock()
	if !first {
		return boot.Await(ctx, func(context.Context) error {
			<-a.stopped
			return a.stopErr
		})
	}
	defer close(a.stopped)

	a.delayDrain(ctx)
	a.engine.EndStreams()
	ended := a.stopAdapters(ctx, func(h Hooks) func(context.Context) error { return h.BeforeShutdown })
	var drained error
	if drain != nil {
		drained = drain(ctx)
	}
	if err := a.engine.Drain(ctx); drained == nil {
		drained = err
	}
	if drained != nil {
		drained = fmt.Errorf("kick: requests were still running at the shutdown deadline: %w", drained)
	}
	stopped := a.stopAdapters(ctx, func(h Hooks) func(context.Context) error { return h.Shutdown })
	a.stopErr = errors.Join(ended, drained, stopped, a.container.Lifecycle().Stop(ctx))
	return a.stopErr
}

func (a *App) delayDrain(ctx context.Context) {
	if delay := a.config.Timeouts.DrainDelay; delay > 0 && a.delays.Load() {
		a.Logger().Info("not ready; serving until the drain", "delay", delay.String())
		select {
		case <-time.After(delay):
		case <-ctx.Done():
		}
	}
}

func (a *App) stopAdapters(ctx context.Context, pick func(Hooks) func(context.Context) error) error {
	var errs []error
	for _, hooks := range slices.Backward(a.started) {
		if hook := pick(hooks); hook != nil {
			if err := boot.Await(ctx, hook); err != nil {
				errs = append(errs, fmt.Errorf("stopping %s: %w", hooks.label(), err))
			}
		}
	}
	return errors.Join(errs...)
}

// shutdownInTime shuts down under the configured deadline.
func (a *App) shutdownInTime() error {
	ctx := context.Background()
	if limit := a.config.Timeouts.Shutdown; limit > 0 {
		var cancel context.CancelFunc
		ctx, cancel = context.WithTimeout(ctx, limit)
		defer cancel()
	}
	return a.Shutdown(ctx)
}
