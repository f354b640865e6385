package kick

import (
	"net/http"
	"sync/atomic"
	"time"
)

// pacingStreams does for HTTP/2 what a pacedListener does for HTTP/1. There a client can stop
// reading one response while its connection stays healthy.
func pacingStreams(next http.Handler, timeout time.Duration) http.Handler {
	return http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		if r.ProtoMajor != 2 {
			next.ServeHTTP(w, r)
			return
		}
		stream := &pacedStream{ResponseWriter: w, timeout: timeout}
		next.ServeHTTP(stream, r)
		stream.pace(time.Now().Add(timeout)) // for what is still buffered
	})
}

type pacedStream struct {
	http.ResponseWriter
	timeout time.Duration
	own     atomic.Bool // the handler has set a deadline, which stands instead
}

// pace must be undone after each write, since a stream's deadline also fires while it is idle.
func (s *pacedStream) pace(deadline time.Time) {
	if !s.own.Load() {
		_ = http.NewResponseController(s.ResponseWriter).SetWriteDeadline(deadline) // on a closed stream the write fails too
	}
}

func (s *pacedStream) Write(p []byte) (written int, err error) {
	defer s.pace(time.Time{})
	for len(p) > written && err == nil {
		s.pace(time.Now().Add(s.timeout))
		var n int
		n, err = s.ResponseWriter.Write(p[written:min(written+piece, len(p))])
		written += n
	}
	return written, err
}

func (s *pacedStream) FlushError() error {
	defer s.pace(time.Time{})
	s.pace(time.Now().Add(s.timeout))
	return http.NewResponseController(s.ResponseWriter).Flush()
}

func (s *pacedStream) Flush() { _ = s.FlushError() }

func (s *pacedStream) SetWriteDeadline(t time.Time) error {
	s.own.Store(!t.IsZero())
	return http.NewResponseController(s.ResponseWriter).SetWriteDeadline(t)
}

func (s *pacedStream) Unwrap() http.ResponseWriter { return s.ResponseWriter }
