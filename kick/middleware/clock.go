package middleware

import (
	"context"
	"errors"
	"sync"
	"time"

	"github.com/kickgo/kickgo/internal/pipeline"
)

// A clock is a context whose time limit can be lifted.
type clock struct {
	context.Context
	exchange *pipeline.Exchange
	ended    context.Context
	end      context.CancelCauseFunc
	timer    *time.Timer
	deadline time.Time
	shown    bool

	once   sync.Once
	inTime bool
}

var errTimeUp = errors.New("the time is up")

func (c *clock) start(x *pipeline.Exchange, limit time.Duration, shown bool) {
	c.Context, c.exchange, c.deadline, c.shown = x.Request.Context(), x, time.Now().Add(limit), shown
	c.ended, c.end = context.WithCancelCause(c.Context)
	c.timer = time.AfterFunc(limit, func() { c.Stop() })
}

// Stop lifts the limit, and reports whether that was in time.
func (c *clock) Stop() bool {
	c.once.Do(func() {
		if c.inTime = time.Now().Before(c.deadline); !c.inTime {
			c.exchange.Overdue(func() { c.end(errTimeUp) })
		}
	})
	return c.inTime
}

func (c *clock) release() {
	c.Stop()
	c.timer.Stop()
	c.end(nil)
}

func (c *clock) Done() <-chan struct{} { return c.ended.Done() }

func (c *clock) Err() error {
	err := c.ended.Err()
	if err != nil && errors.Is(context.Cause(c.ended), errTimeUp) {
		return context.DeadlineExceeded
	}
	return err
}

func (c *clock) Deadline() (time.Time, bool) {
	if outer, ok := c.Context.Deadline(); !c.shown || ok && outer.Before(c.deadline) {
		return outer, ok
	}
	return c.deadline, true
}

// AfterFunc lets derived contexts follow without a goroutine each.
func (c *clock) AfterFunc(f func()) (stop func() bool) { return context.AfterFunc(c.ended, f) }
