package inject

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"sync"

	"github.com/kickgo/kickgo/internal/boot"
)

// A Moment is when a hook runs.
type Moment int

// The moments.
const (
	Start Moment = iota
	Stop
)

// A Lifecycle holds the hooks of services, in the order that they were built.
type Lifecycle struct {
	mu       sync.Mutex
	building string
	services []*service
	checks   []*check
	current  *service
	starting bool
	started  int
}

type service struct {
	name  string
	hooks [Stop + 1][]hook
}

type hook struct {
	site   boot.Site
	run    func(context.Context) error
	starts int // how many start hooks its service had before it
}

// begin says which service the next hooks belong to.
func (l *Lifecycle) begin(name string) {
	l.mu.Lock()
	defer l.mu.Unlock()
	l.building, l.current = name, nil
}

// Add gives a hook to the service that is being built.
func (l *Lifecycle) Add(site boot.Site, when Moment, run func(context.Context) error) {
	l.mu.Lock()
	defer l.mu.Unlock()
	l.refuseLate()
	if l.current == nil {
		l.current = &service{name: l.building}
		l.services = append(l.services, l.current)
	}
	l.current.hooks[when] = append(l.current.hooks[when], hook{site, run, len(l.current.hooks[Start])})
}

func (l *Lifecycle) refuseLate() {
	if l.starting {
		panic("di: hooks are added in constructors, and this one comes after services have begun to start")
	}
}

// Start starts the services in order, up to the first that fails. That one keeps only the
// stop hooks that follow a start hook which succeeded.
func (l *Lifecycle) Start(ctx context.Context) error {
	l.mu.Lock()
	l.starting = true
	l.mu.Unlock()
	for _, s := range l.services {
		l.started++
		for _, h := range s.hooks[Start] {
			if err := boot.Try(func() error { return h.run(ctx) }); err != nil {
				s.hooks[Stop] = slices.DeleteFunc(s.hooks[Stop], func(stop hook) bool { return stop.starts == 0 || stop.starts > h.starts })
				return h.site.Faultf("%s did not start: %w", s.name, err)
			}
		}
	}
	return nil
}

// Stop stops the services that started, in reverse order.
func (l *Lifecycle) Stop(ctx context.Context) error {
	var errs []error
	for _, s := range slices.Backward(l.services[:l.started]) {
		for _, h := range slices.Backward(s.hooks[Stop]) {
			if err := boot.Await(ctx, h.run); err != nil {
				errs = append(errs, fmt.Errorf("stopping %s: %w", s.name, err))
			}
		}
	}
	return errors.Join(errs...)
}
