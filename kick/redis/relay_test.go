package redis_test

import (
	"crypto/tls"
	"io"
	"net"
	"net/http/httptest"
	"sync/atomic"
	"testing"
)

// A relay stands before the test's Redis, and can hang up in place of passing on one answer.
type relay struct {
	addr       string
	loseAnswer atomic.Bool
	open       atomic.Int32 // connections
}

func newRelay(t *testing.T, target string) *relay { return newRelayWith(t, target, nil) }

// newTLSRelay has a certificate that nobody trusts.
func newTLSRelay(t *testing.T, target string) *relay {
	donor := httptest.NewTLSServer(nil)
	donor.Close()
	return newRelayWith(t, target, &tls.Config{Certificates: donor.TLS.Certificates})
}

func newRelayWith(t *testing.T, target string, secure *tls.Config) *relay {
	t.Helper()
	listener, err := net.Listen("tcp", "127.0.0.1:0")
	if err != nil {
		t.Fatal(err)
	}
	if secure != nil {
		listener = tls.NewListener(listener, secure)
	}
	t.Cleanup(func() { _ = listener.Close() })
	r := &relay{addr: listener.Addr().String()}
	go func() {
		for client, err := listener.Accept(); err == nil; client, err = listener.Accept() {
			go r.pass(client, target)
		}
	}()
	return r
}

func (r *relay) pass(client net.Conn, target string) {
	r.open.Add(1)
	defer r.open.Add(-1)
	defer client.Close()
	server, err := net.Dial("tcp", target)
	if err != nil {
		return
	}
	go func() {
		defer server.Close()
		_, _ = io.Copy(server, client)
	}()
	for answer := make([]byte, 4096); ; {
		n, err := server.Read(answer)
		if err != nil || r.loseAnswer.Swap(false) {
			return
		}
		_, _ = client.Write(answer[:n])
	}
}
