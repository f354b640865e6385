package redis_test

import (
	"io"
	"net"
	"sync/atomic"
	"testing"
)

// A relay stands before the test's Redis, and can hang up in place of passing on one answer.
type relay struct {
	addr       string
	loseAnswer atomic.Bool
}

func newRelay(t *testing.T, target string) *relay {
	t.Helper()
	listener, err := net.Listen("tcp", "127.0.0.1:0")
	if err != nil {
		t.Fatal(err)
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
