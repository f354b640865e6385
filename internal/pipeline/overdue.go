package pipeline

import (
	"context"
	"net/http"
	"time"

	"github.com/labstack/echo/v4"
)

// overdueGrace is how long a request whose time is up has to roll back and answer for itself.
const overdueGrace = 100 * time.Millisecond

// attend runs x, and returns the exchange that was answered. A route with a Late answer runs in
// a goroutine of its own, which keeps x if it does not return in time. It is still drained.
func (e *Engine) attend(x *Exchange, c echo.Context, nested bool) *Exchange {
	late := x.Route.Late
	if late == nil {
		e.run(x, c, nested)
		return x
	}
	w := c.Response().Writer
	s := &standIn{client: w, header: w.Header().Clone(), overdue: make(chan struct{}), http1: x.request.ProtoMajor == 1 && !x.inner}
	s.reads = !x.inner && x.request.ContentLength != 0
	c.Response().Writer = s
	done := make(chan any, 1)
	go func() {
		defer func() { done <- recover() }()
		e.run(x, c, nested)
	}()

	var panicked any
	select {
	case panicked = <-done:
	case <-s.overdue:
		select {
		case panicked = <-done:
		case <-time.After(overdueGrace):
			if s.answer(x, *late) {
				return &Exchange{Failure: late}
			}
			panicked = <-done
		}
	}
	if panicked != nil {
		panic(panicked)
	}
	s.show(s.header) // trailers, or the headers of an answer that wrote nothing
	return x
}

// Overdue is called from any goroutine when a request's time is up. It runs end, which ends the
// request's context, and cuts the reading of the body short. Soon after, the route's Late is sent.
func (x *Exchange) Overdue(end func()) {
	s := x.writer.(*standIn)
	s.mu.Lock()
	defer s.mu.Unlock()
	if end(); s.reads && !s.begun {
		s.spent = true
		_ = http.NewResponseController(s.client).SetReadDeadline(time.Now()) // if it has none, Late is sent all the same
	}
	close(s.overdue)
}

// Timed gives x the clock that will call Overdue. It returns a copy of the headers so far, which
// a Late answer then has too.
func (x *Exchange) Timed(clock Clock) http.Header {
	s := x.writer.(*standIn)
	s.clock, s.settled = clock, x.Header.Clone()
	return s.settled
}

// A Clock keeps a request's time.
type Clock interface {
	// Stop lifts the limit, and reports whether that was in time.
	Stop() bool
}

// stopClock decides once whether x was in time, so that it is never both committed and answered
// with Late. Its context cannot, since time may run out a moment later, and middleware may replace it.
func (x *Exchange) stopClock() error {
	if s, ok := x.writer.(*standIn); ok && s.clock != nil && !s.clock.Stop() {
		return context.DeadlineExceeded
	}
	return nil
}
