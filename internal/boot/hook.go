package boot

import (
	"context"
	"fmt"
	"runtime/debug"
	"time"
)

// Try runs a user's function, and returns its panic as an error.
func Try(run func() error) (err error) {
	defer func() {
		if cause := recover(); cause != nil {
			err = Panic(cause)
		}
	}()
	return run()
}

// Panic describes a panic that was just recovered, with its stack. It wraps nothing, so a
// panic can never pass for an error that is meant for the caller.
func Panic(cause any) error { return fmt.Errorf("panic: %v\n%s", cause, debug.Stack()) }

// Grace is how long a step of shutdown is still waited for after the deadline. It lets a hook
// that only closes something do so, even when an earlier step used up the time.
const Grace = 250 * time.Millisecond

// Await is like Try, but stops waiting [Grace] after ctx ends.
func Await(ctx context.Context, run func(context.Context) error) error {
	done := make(chan error, 1)
	go func() { done <- Try(func() error { return run(ctx) }) }()
	select {
	case err := <-done:
		return err
	case <-ctx.Done():
	}
	select {
	case err := <-done:
		return err
	case <-time.After(Grace):
		return ctx.Err()
	}
}
