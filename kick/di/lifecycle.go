package di

import (
	"context"

	"github.com/kickgo/kickgo/internal/boot"
	"github.com/kickgo/kickgo/internal/inject"
)

// A Lifecycle lets a constructor give its service hooks. Take *Lifecycle as a parameter.
type Lifecycle inject.Lifecycle

// OnStart runs start at the end of boot, after the services that this one depends on have
// started. An error stops boot, and stops what had started. Long work belongs in a
// goroutine that a stop hook ends.
func (l *Lifecycle) OnStart(start func(context.Context) error) {
	(*inject.Lifecycle)(l).Add(boot.Caller(), inject.Start, start)
}

// OnStop runs stop at shutdown, once requests have drained and before the services that
// this one depends on stop. Its context ends at the shutdown deadline. If one of the
// service's own start hooks fails, stop runs only if it was added between a start hook that
// succeeded and that one.
func (l *Lifecycle) OnStop(stop func(context.Context) error) {
	(*inject.Lifecycle)(l).Add(boot.Caller(), inject.Stop, stop)
}

// OnHealth adds check to those that [Container.Health] runs, and so to the readiness probe
// of package health. It should return when its context ends.
func (l *Lifecycle) OnHealth(check func(context.Context) error) {
	(*inject.Lifecycle)(l).AddCheck("", check)
}
