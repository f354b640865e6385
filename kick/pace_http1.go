package kick

import (
	"errors"
	"net"
	"sync/atomic"
	"time"
)

// piece is how much of a response a client must take within Timeouts.Write.
const piece = 64 << 10

// A pacedListener drops clients that stop reading. The WriteTimeout of net/http would also
// count the time that a handler works and a stream waits, and so lose their answers.
type pacedListener struct {
	net.Listener
	timeout time.Duration
}

func (l pacedListener) Accept() (net.Conn, error) {
	conn, err := l.Listener.Accept()
	if err != nil {
		return nil, err
	}
	return &pacedConn{Conn: conn, timeout: l.timeout}, nil
}

type pacedConn struct {
	net.Conn
	timeout time.Duration
	own     atomic.Bool               // the handler has set a deadline, which stands instead
	armed   atomic.Pointer[time.Time] // when ours was last set
}

func (c *pacedConn) Write(p []byte) (written int, err error) {
	for len(p) > written && err == nil {
		// Moving a deadline is costly, so each is set a little late and serves for that long.
		if armed, slack := c.armed.Load(), c.timeout/16; !c.own.Load() && (armed == nil || time.Since(*armed) > slack) {
			now := time.Now()
			_ = c.Conn.SetWriteDeadline(now.Add(c.timeout).Add(slack)) // on a closed connection the write fails too
			c.armed.Store(&now)                                        // only now may another writer rely on it
		}
		var n int
		n, err = c.Conn.Write(p[written:min(written+piece, len(p))])
		written += n
	}
	return written, err
}

func (c *pacedConn) SetWriteDeadline(t time.Time) error {
	if wasOwn := c.own.Swap(!t.IsZero()); t.IsZero() && !wasOwn {
		return nil // net/http clears it after every request
	}
	c.armed.Store(nil)
	return c.Conn.SetWriteDeadline(t)
}

func (c *pacedConn) SetDeadline(t time.Time) error {
	return errors.Join(c.SetWriteDeadline(t), c.SetReadDeadline(t))
}

// CloseWrite lets net/http deliver a 413 before it hangs up on the rest of the body.
func (c *pacedConn) CloseWrite() error { return c.Conn.(*net.TCPConn).CloseWrite() }
