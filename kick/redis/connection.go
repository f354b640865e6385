package redis

import (
	"context"
	"crypto/tls"
	"net"
	"net/url"
	"strings"
	"syscall"
	"time"

	goredis "github.com/redis/go-redis/v9"
	"github.com/redis/go-redis/v9/maintnotifications"

	"github.com/kickgo/kickgo/internal/boot"
)

// connection returns go-redis's settings. Its error quotes no part of the URL, since a password
// with a slash in it is taken for a port, a path or a parameter.
func connection(o Options) (*goredis.Options, error) {
	s, err := goredis.ParseURL(o.URL)
	if u, _ := url.Parse(o.URL); err != nil || strings.Contains(u.RawQuery+u.Fragment, "@") || u.Opaque != "" {
		return nil, boot.Faultf("URL is not a Redis URL").
			Fixf("write redis://user:password@host:6379/0, and percent-encode any punctuation in the password")
	}
	s.MaxRetries, s.DialerRetries = -1, 1 // a command whose answer was lost may have run
	s.DialTimeout, s.PoolTimeout, s.ReadTimeout, s.WriteTimeout = o.Timeout, o.Timeout, o.Timeout, o.Timeout
	s.ContextTimeoutEnabled, s.DisableIdentity, s.MinIdleConns = true, true, 0
	s.Protocol, s.MaintNotificationsConfig = 2, &maintnotifications.Config{Mode: maintnotifications.ModeDisabled}

	// go-redis prints each failed dial through a logger that the whole process shares, and after
	// a few it stops dialling for a while. A connection that fails on first use causes neither.
	dial := goredis.NewDialer(s)
	s.Dialer = func(ctx context.Context, network, addr string) (net.Conn, error) {
		conn, err := dial(ctx, network, addr)
		if err != nil {
			conn = failedConn{err}
		} else if secure, ok := conn.(*tls.Conn); ok {
			conn = checkedTLS{secure, secure.NetConn().(syscall.Conn)}
		}
		return conn, nil
	}
	return s, nil
}

// A checkedTLS shows go-redis its socket. Only so does the pool drop a connection that the server
// has closed, in place of failing a command on it.
type checkedTLS struct {
	net.Conn
	socket syscall.Conn
}

func (c checkedTLS) SyscallConn() (syscall.RawConn, error) { return c.socket.SyscallConn() }

// A failedConn gives the error of its dial to whoever uses it.
type failedConn struct{ err error }

func (c failedConn) Read([]byte) (int, error)       { return 0, c.err }
func (c failedConn) Write([]byte) (int, error)      { return 0, c.err }
func (failedConn) Close() error                     { return nil }
func (failedConn) LocalAddr() net.Addr              { return &net.TCPAddr{} }
func (failedConn) RemoteAddr() net.Addr             { return &net.TCPAddr{} }
func (failedConn) SetDeadline(time.Time) error      { return nil }
func (failedConn) SetReadDeadline(time.Time) error  { return nil }
func (failedConn) SetWriteDeadline(time.Time) error { return nil }
