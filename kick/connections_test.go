package kick_test

import (
	"bufio"
	"context"
	"errors"
	"io"
	"net"
	"net/http"
	"os"
	"testing"
	"time"

	"github.com/kickgo/kickgo/internal/expect"
	"github.com/kickgo/kickgo/internal/testapp"
	"github.com/kickgo/kickgo/kick"
	"github.com/kickgo/kickgo/kick/routing"
)

// post sends a request on conn, and reports whether the answer ends the connection.
func post(conn net.Conn) (last bool, err error) {
	if _, err := io.WriteString(conn, "POST / HTTP/1.1\r\nHost: a\r\nContent-Length: 0\r\n\r\n"); err != nil {
		return false, err
	}
	res, err := http.ReadResponse(bufio.NewReader(conn), nil)
	if err != nil {
		return false, err
	}
	defer res.Body.Close()
	if body, err := io.ReadAll(res.Body); string(body) != "ok" {
		return false, errors.Join(errors.New(res.Status), err)
	}
	return res.Close, nil
}

func behindAProxy() kick.Config {
	config := quiet()
	config.TrustedProxies = []string{"127.0.0.1"}
	return config
}

func TestAProxysOpenConnectionsAreServedAfterThePortCloses(t *testing.T) {
	t.Parallel()
	s := run(t, behindAProxy(), testapp.Modules(routing.Post("/", says("ok"))))
	var conns [2]net.Conn // one has brought no request yet, and the other is idle
	for i := range conns {
		conn, err := net.Dial("tcp", s.Addr().String())
		expect.NoError(t, err)
		defer conn.Close()
		conns[i] = conn
	}
	last, err := post(conns[1])
	expect.NoError(t, err)
	expect.Equal(t, last, false)

	go s.stop() //nolint:errcheck // checked below
	for err == nil || os.IsTimeout(err) {
		var conn net.Conn
		if conn, err = net.DialTimeout("tcp", s.Addr().String(), 20*time.Millisecond); err == nil {
			_ = conn.Close()
		}
	}
	for _, conn := range conns {
		for last = false; !last; {
			last, err = post(conn)
			expect.NoError(t, err)
		}
	}
	expect.NoError(t, s.stop())
}

func TestAnIdleConnectionLeavesTimeForTheRestOfShutdown(t *testing.T) {
	t.Parallel()
	config := behindAProxy()
	config.Timeouts.Shutdown = 2 * time.Second // as long as the connection may linger
	s := run(t, config, testapp.Modules(routing.Get("/", says("ok"))), kick.Hooks{Shutdown: context.Context.Err})
	expect.Equal(t, s.get("/"), "ok")
	expect.NoError(t, s.stop())
}
