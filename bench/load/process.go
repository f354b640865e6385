package main

import (
	"context"
	"crypto/x509"
	"encoding/json"
	"fmt"
	"io"
	"time"

	"github.com/kickgo/kickgo/bench/internal/child"
)

// A server runs in a process of its own, so that what it holds is measured apart from its clients.
type server struct {
	*child.Process
	addr  string
	roots *x509.CertPool // nil without TLS
}

func start(s settings) (*server, error) {
	encoded, err := json.Marshal(s)
	if err != nil {
		return nil, err
	}
	process, err := child.Spawn(settingsVariable + "=" + string(encoded))
	if err != nil {
		return nil, err
	}
	var hello greeting
	srv := &server{Process: process}
	if err := srv.read(&hello); err != nil {
		process.Stop()
		return nil, fmt.Errorf("the server did not start: %w", err)
	}
	if srv.addr = hello.Addr; s.TLS {
		srv.roots = x509.NewCertPool()
		srv.roots.AppendCertsFromPEM(hello.Certificate)
	}
	return srv, nil
}

func (s *server) read(into any) error {
	line, err := s.Out.ReadBytes('\n')
	if err != nil {
		return err
	}
	return json.Unmarshal(line, into)
}

func (s *server) usage() (u usage, err error) {
	if _, err = io.WriteString(s.In, "\n"); err == nil {
		err = s.read(&u)
	}
	return u, err
}

// settleWithin is how long a server gets to let go, beyond the timeouts that it is waiting for.
const settleWithin = 20 * time.Second

// settle returns the first usage that is good, or else the last one within limit.
func (s *server) settle(ctx context.Context, limit time.Duration, good func(usage) bool) (usage, error) {
	for end := time.Now().Add(limit); ; {
		u, err := s.usage()
		if err != nil || good(u) || time.Now().After(end) {
			return u, err
		}
		if err := pause(ctx, 100*time.Millisecond); err != nil {
			return u, err
		}
	}
}

// heapSlack covers what the runtime and maps keep of their busiest moment. At full size it
// is one byte for each mixed call.
const heapSlack = 1e6

// returnsTo waits for s to hold no more than it did before, and reports whether it does.
func (s *server) returnsTo(ctx context.Context, before usage, limit time.Duration, load string) (finding, error) {
	within := func(u usage, slack int) bool { return u.Goroutines <= before.Goroutines && u.Heap <= before.Heap+slack }
	// Closed connections stay in the heap for some seconds, so the first usage that passes is not the last word.
	after, err := s.settle(ctx, limit, func(u usage) bool { return within(u, heapSlack/10) })
	return finding{
		load, "no more goroutines than before, and the heap within " + amount(heapSlack),
		fmt.Sprintf("goroutines %d → %d, heap %s → %s", before.Goroutines, after.Goroutines, amount(before.Heap), amount(after.Heap)), within(after, heapSlack),
	}, err
}

func pause(ctx context.Context, d time.Duration) error {
	select {
	case <-time.After(d):
		return nil
	case <-ctx.Done():
		return context.Cause(ctx)
	}
}
