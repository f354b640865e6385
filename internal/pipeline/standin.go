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

	"github.com/kickgo/kickgo/kick/problem"
)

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
