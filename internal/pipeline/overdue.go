package pipeline

import (
	"bufio"
	"context"
	"maps"
	"net"
	"net/http"
	"strconv"
	"sync"
	"time"

	"github.com/labstack/echo/v4"

	"github.com/kickgo/kickgo/kick/problem"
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

// A standIn is the writer of a request that may be answered without it.
type standIn struct {
	client       http.ResponseWriter
	header       http.Header // the route's own, until its response begins
	settled      http.Header // set before the clock starts, and not changed
	clock        Clock       // likewise
	overdue      chan struct{}
	http1, reads bool

	mu       sync.Mutex
	counts   http.Header
	begun    bool
	answered bool // with Late, so the client is no longer the route's
	spent    bool // the connection can serve no other request
}

// answer sends p, unless the route's own response has begun.
func (s *standIn) answer(x *Exchange, p problem.Problem) bool {
	s.mu.Lock()
	defer s.mu.Unlock()
	if s.begun {
		return false
	}
	s.answered = true
	data, _ := x.encode(&p) // it has no extensions
	h := s.show(s.settled)
	maps.Copy(h, s.counts)
	h["Content-Type"], h["Content-Length"] = problemType, []string{strconv.Itoa(len(data))}
	s.client.WriteHeader(p.Status)
	_, _ = s.client.Write(data) // a caller who has gone cannot be told
	return true
}

// show makes header the client's.
func (s *standIn) show(header http.Header) http.Header {
	h := s.client.Header()
	clear(h)
	if maps.Copy(h, header); s.spent && s.http1 {
		h.Set("Connection", "close")
	}
	return h
}

// begin gives the client to the route for good, unless it is too late.
func (s *standIn) begin() error {
	s.mu.Lock()
	defer s.mu.Unlock()
	if s.answered {
		return context.DeadlineExceeded
	}
	if !s.begun {
		s.begun = true
		s.show(s.header)
	}
	return nil
}

func (s *standIn) Header() http.Header { return s.header }

func (s *standIn) WriteHeader(status int) {
	if s.begin() == nil {
		s.show(s.header) // again, in case an informational status went first
		s.client.WriteHeader(status)
	}
}

func (s *standIn) Write(p []byte) (int, error) {
	if err := s.begin(); err != nil {
		return 0, err
	}
	return s.client.Write(p)
}

func (s *standIn) FlushError() error {
	if err := s.begin(); err != nil {
		return err
	}
	return http.NewResponseController(s.client).Flush()
}

func (s *standIn) Flush() { _ = s.FlushError() }

func (s *standIn) Hijack() (net.Conn, *bufio.ReadWriter, error) {
	if err := s.begin(); err != nil {
		return nil, nil, err
	}
	return http.NewResponseController(s.client).Hijack()
}

func (s *standIn) SetReadDeadline(t time.Time) error {
	return s.control(func(c *http.ResponseController) error { return c.SetReadDeadline(t) })
}

func (s *standIn) SetWriteDeadline(t time.Time) error {
	return s.control(func(c *http.ResponseController) error { return c.SetWriteDeadline(t) })
}

func (s *standIn) EnableFullDuplex() error {
	return s.control((*http.ResponseController).EnableFullDuplex)
}

// control keeps a route that has been answered for away from a connection that has moved on.
func (s *standIn) control(change func(*http.ResponseController) error) error {
	s.mu.Lock()
	defer s.mu.Unlock()
	if s.answered {
		return context.DeadlineExceeded
	}
	return change(http.NewResponseController(s.client))
}
