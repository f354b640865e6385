package kick

import (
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
	own     atomic.Bool // the handler has set a deadline, which stands instead
}

func (c *pacedConn) Write(p []byte) (written int, err error) {
	for len(p) > written && err == nil {
		if !c.own.Load() {
			_ = c.Conn.SetWriteDeadline(time.Now().Add(c.timeout)) // on a closed connection the write fails too
		}
		var n int
		n, err = c.Conn.Write(p[written:min(written+piece, len(p))])
		written += n
	}
	return written, err
}

func (c *pacedConn) SetWriteDeadline(t time.Time) error {
	c.own.Store(!t.IsZero())
	return c.Conn.SetWriteDeadline(t)
}

func (c *pacedConn) SetDeadline(t time.Time) error {
	c.own.Store(!t.IsZero())
	return c.Conn.SetDeadline(t)
}

// CloseWrite lets net/http deliver a 413 before it hangs up on the rest of the body.
func (c *pacedConn) CloseWrite() error { return c.Conn.(*net.TCPConn).CloseWrite() }
