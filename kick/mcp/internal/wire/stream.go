package wire

import (
	"context"
	"errors"
	"io"
	"maps"
	"net/http"
	"slices"
	"sync"
	"time"

	"github.com/labstack/echo/v4"
)

const (
	// quietFor is how often a stream shows proxies that it is still in use.
	quietFor = 15 * time.Second
	comment  = ":\n\n"
)

var jsonType = []string{"application/json"}

// A stream is the response to one post. It is plain JSON, unless something has to be sent
// ahead of the answer; then it is server-sent events. The direct path, go-sdk and the
// handler's goroutines all write to it.
type stream struct {
	mu      sync.Mutex
	w       *echo.Response
	header  http.Header     // go-sdk's, kept apart until the response begins
	ctx     context.Context // of the request that go-sdk is serving
	events  bool
	frame   bool // go-sdk is about to write a bare message into the events
	closed  bool
	timeout time.Duration
	timer   *time.Timer
}

// Notify sends a message ahead of the answer.
func (s *stream) Notify(message []byte) {
	s.mu.Lock()
	defer s.mu.Unlock()
	s.event(message)
}

// respond sends the answer of the direct path.
func (s *stream) respond(message []byte) {
	s.mu.Lock()
	defer s.mu.Unlock()
	if s.events {
		s.event(message)
		return
	}
	s.w.Header()["Content-Type"] = jsonType
	_, _ = s.write(message) // a caller who has gone cannot be told
	s.closed = true
}

func (s *stream) event(message []byte) {
	s.send(slices.Concat([]byte("event: message\ndata: "), message, []byte("\n\n")))
}

// send writes a whole event or comment, first making the response a stream if it can be.
func (s *stream) send(text []byte) {
	if s.closed || s.w.Committed && !s.events {
		return
	}
	if !s.events {
		s.begin(http.StatusOK, http.Header{"Content-Type": {"text/event-stream"}, "Cache-Control": {"no-cache, no-transform"}})
	}
	_, _ = s.write(text)
	s.flush()
}

// abandon answers with a stream that has no answer in it, unless the response has begun.
func (s *stream) abandon() {
	s.mu.Lock()
	defer s.mu.Unlock()
	if !s.w.Committed {
		s.send([]byte(comment))
	}
}

// keepAlive has s send a comment now and then, until it is closed.
func (s *stream) keepAlive() {
	if s.timer != nil {
		return
	}
	s.timer = time.AfterFunc(quietFor, func() {
		s.mu.Lock()
		defer s.mu.Unlock()
		if !s.closed {
			s.send([]byte(comment))
			s.timer.Reset(quietFor)
		}
	})
}

func (s *stream) begin(status int, header http.Header) {
	h := s.w.Header()
	maps.Copy(h, header)
	if s.events = h.Get("Content-Type") == "text/event-stream"; s.events {
		h.Set("X-Accel-Buffering", "no")
		s.keepAlive()
	}
	s.w.WriteHeader(status)
}

func (s *stream) write(p []byte) (int, error) {
	if s.closed {
		return 0, io.ErrClosedPipe
	}
	s.limit(s.timeout)
	defer s.limit(0)
	return s.w.Write(p)
}

// outlast makes a server's write timeout count for each write, not for the whole response.
func (s *stream) outlast(timeout time.Duration) {
	s.mu.Lock()
	defer s.mu.Unlock()
	s.timeout = timeout
	s.limit(0)
}

// limit bounds the writes that follow, or with 0 lifts the bound, on a server that has one.
func (s *stream) limit(d time.Duration) {
	if s.timeout <= 0 {
		return
	}
	var deadline time.Time
	if d > 0 {
		deadline = time.Now().Add(d)
	}
	_ = http.NewResponseController(s.w).SetWriteDeadline(deadline) // where it is not supported there is none
}

// flush goes round echo's own, which panics on a writer that cannot flush.
func (s *stream) flush() {
	if !s.closed {
		s.limit(s.timeout)
		defer s.limit(0)
		_ = http.NewResponseController(s.w.Writer).Flush()
	}
}

// forSDK readies s to be go-sdk's http.ResponseWriter, until ctx ends.
func (s *stream) forSDK(ctx context.Context) {
	s.mu.Lock()
	defer s.mu.Unlock()
	s.header, s.ctx = http.Header{}, ctx
	s.keepAlive()
}

func (s *stream) Header() http.Header { return s.header }

func (s *stream) WriteHeader(status int) {
	s.mu.Lock()
	defer s.mu.Unlock()
	switch {
	case s.closed:
	case s.w.Committed:
		s.frame = status != http.StatusOK
	default:
		s.begin(status, s.header)
	}
}

func (s *stream) Write(p []byte) (int, error) {
	s.mu.Lock()
	defer s.mu.Unlock()
	if errors.Is(s.ctx.Err(), context.Canceled) { // go-sdk would answer a cancelled request
		return len(p), nil
	}
	if s.frame {
		s.event(p)
		return len(p), nil
	}
	if !s.closed && !s.w.Committed {
		s.begin(http.StatusOK, s.header)
	}
	return s.write(p)
}

func (s *stream) Flush() {
	s.mu.Lock()
	defer s.mu.Unlock()
	if !s.closed && s.w.Committed {
		s.flush()
	}
}

// close ends all writing, since echo recycles the response.
func (s *stream) close() {
	s.mu.Lock()
	defer s.mu.Unlock()
	if s.timer != nil {
		s.timer.Stop()
	}
	s.limit(s.timeout) // for what net/http still holds
	s.closed = true
}
