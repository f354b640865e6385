package main

import (
	"cmp"
	"context"
	"fmt"
	"io"
	"math/rand/v2"
	"net/http"
	"sync"
	"time"

	"github.com/kickgo/kickgo/bench/internal/rpc"
)

// mixedWait is both how long a tool may work and how long a session may idle.
const mixedWait = 5 * time.Second

// A worker makes one call at a time. Its session lasts through both measurements, so that
// what gathers in a session counts too.
type worker struct {
	client
	modern, session caller
}

// mixed sends a million calls of every kind, half over each version of HTTP.
func mixed(ctx context.Context, size size, planted leak) ([]finding, error) {
	ctx, cancel := context.WithCancel(ctx)
	defer cancel()
	srv, err := start(settings{TLS: true, ToolTimeout: mixedWait, SessionIdle: mixedWait, Leak: planted})
	if err != nil {
		return nil, err
	}
	defer srv.Stop()
	workers, err := hire(ctx, srv, 32)
	if err != nil {
		return nil, err
	}
	idle, err := srv.usage()
	if err != nil {
		return nil, err
	}

	// The first calls fill the caches that are filled once, such as those for types.
	const warmUp = 5000
	if err := mix(ctx, workers, 0, warmUp); err != nil {
		return nil, err
	}
	limit := mixedWait + settleWithin
	if planted != noLeak {
		limit = mixedWait * 3 / 2 // waiting is in vain
	}
	before, err := srv.settle(ctx, limit, func(u usage) bool { return u.Goroutines <= idle.Goroutines })
	if err != nil {
		return nil, err
	}
	before.Goroutines = idle.Goroutines

	calls := size.of(1_000_000)
	if err := mix(ctx, workers, warmUp, calls); err != nil {
		return nil, err
	}
	found, err := srv.returnsTo(ctx, before, limit, fmt.Sprintf("%d mixed calls of %d kinds, each answer checked", calls, len(kinds)))
	return []finding{found}, err
}

// hire opens the workers' sessions, each with a stream that keeps it from being idle. It
// uses one connection, which lasts as long as ctx does.
func hire(ctx context.Context, srv *server, count int) ([]worker, error) {
	workers, lasting := make([]worker, count), srv.client(http2)
	for i := range workers {
		session, err := lasting.begin(ctx, rpc.Handshake)
		if err != nil {
			return nil, err
		}
		notices := session.listen(ctx)
		if notices.status() != http.StatusOK {
			return nil, notices.is(http.StatusOK)
		}
		go func() { _, _ = io.Copy(io.Discard, notices.res.Body) }()
		c := srv.client([]protocol{http1, http2}[i%2])
		session.Transport = c.Transport
		workers[i] = worker{c, c.modern(), session}
	}
	return workers, nil
}

// mix makes count calls, numbered from first. The number picks the kind and the era.
func mix(ctx context.Context, workers []worker, first, count int) error {
	var deck []*kind
	for i := range kinds {
		for range kinds[i].perThousand {
			deck = append(deck, &kinds[i])
		}
	}
	rand.New(rand.NewPCG(1, 2)).Shuffle(len(deck), func(i, j int) { deck[i], deck[j] = deck[j], deck[i] }) //nolint:gosec // it is meant to repeat

	var slow sync.WaitGroup
	ctx, fail := context.WithCancelCause(ctx)
	defer fail(nil)
	err := share(ctx, len(workers), count, func(running context.Context, i, job int) error {
		n := first + job
		k, c := deck[n%len(deck)], call{worker: workers[i], caller: workers[i].modern, n: n, round: n / len(deck), text: fmt.Sprint("call-", n)}
		if (n+c.round)%2 == 0 {
			c.caller = c.worker.session
		}
		if !k.slow {
			return k.make(running, c)
		}
		slow.Go(func() {
			if err := k.make(ctx, c); err != nil {
				fail(err)
			}
		})
		return nil
	})
	slow.Wait()
	for _, w := range workers {
		w.CloseIdleConnections()
	}
	return cmp.Or(err, context.Cause(ctx))
}
