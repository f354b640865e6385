package inject

import (
	"context"
	"errors"
	"fmt"
	"sync"
	"sync/atomic"

	"github.com/kickgo/kickgo/internal/boot"
)

// A check is one health hook.
type check struct {
	name string
	run  func(context.Context) error
	late atomic.Pointer[chan struct{}] // closed when a run that was given up on returns
}

// AddCheck adds a health hook under a name, or under that of the service being built.
func (l *Lifecycle) AddCheck(name string, run func(context.Context) error) {
	l.mu.Lock()
	defer l.mu.Unlock()
	l.refuseLate()
	if name == "" {
		name = l.building
	}
	l.checks = append(l.checks, &check{name: name, run: run})
}

// Health runs every health hook at once.
func (l *Lifecycle) Health(ctx context.Context) error {
	errs := make([]error, len(l.checks))
	var wg sync.WaitGroup
	for i, c := range l.checks {
		wg.Go(func() {
			if err := c.try(ctx); err != nil {
				errs[i] = fmt.Errorf("%s: %w", c.name, err)
			}
		})
	}
	wg.Wait()
	return errors.Join(errs...)
}

// try does not run a check again while it hangs, which would cost a goroutine for each probe.
func (c *check) try(ctx context.Context) error {
	if late := c.late.Load(); late != nil && !closed(*late) {
		return errors.New("an earlier check has still not returned")
	}
	returned := make(chan struct{})
	err := boot.Await(ctx, func(ctx context.Context) error {
		defer close(returned)
		return c.run(ctx)
	})
	if !closed(returned) {
		c.late.Store(&returned)
	}
	return err
}

func closed(c chan struct{}) bool {
	select {
	case <-c:
		return true
	default:
		return false
	}
}
