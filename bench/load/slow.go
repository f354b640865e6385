package main

import (
	"context"
	"fmt"
	"net/http"
	"sync"
	"time"
)

const (
	// patience stands in for the server's timeouts, which are too long to wait for.
	patience = 3 * time.Second
	// inFlight covers the garbage that a busy server makes while it is being measured.
	inFlight = 8e6
)

// slowClients gives each way of being slow a server of its own, on each version of HTTP.
func slowClients(ctx context.Context, size size) ([]finding, error) {
	protocols := []protocol{http1, http2}
	found := make([]finding, len(habits)*len(protocols))
	err := share(ctx, 4, len(found), func(ctx context.Context, _, i int) (err error) {
		h, p := habits[i/len(protocols)], protocols[i%len(protocols)]
		if found[i], err = h.try(ctx, p, max(size.of(h.clients), 2)); err != nil {
			return fmt.Errorf("%s on %s: %w", h.name, p, err)
		}
		return nil
	})
	if err != nil {
		return nil, err
	}
	return found, nil
}

// try has some clients take up the habit, and watches the server until it has dropped them
// all. None of them hangs up before that.
func (h habit) try(ctx context.Context, p protocol, clients int) (finding, error) {
	srv, err := start(settings{TLS: true, Patience: patience, SessionIdle: patience, Churn: h.churn})
	if err != nil {
		return finding{}, err
	}
	defer srv.Stop()
	before, err := srv.usage()
	if err != nil {
		return finding{}, err
	}
	if err := othersAreServed(ctx, srv.client(p), h.churn); err != nil { // which also fills the caches
		return finding{}, err
	}
	warm, err := srv.usage()
	if err != nil {
		return finding{}, err
	}
	before.Heap, before.Stacks = warm.Heap, warm.Stacks
	var holding sync.WaitGroup
	defer holding.Wait()
	ctx, hangUp := context.WithCancelCause(ctx)
	defer hangUp(nil)

	began, slow := time.Now(), slowClient{srv.client(p), srv, p}
	var begun sync.WaitGroup
	for range clients {
		begun.Add(1)
		holding.Go(func() {
			ready := sync.OnceFunc(begun.Done)
			defer ready()
			if err := h.hold(ctx, slow, ready); err != nil {
				hangUp(err)
			}
		})
	}
	begun.Wait()
	if err := othersAreServed(ctx, srv.client(p), h.churn); err != nil {
		return finding{}, fmt.Errorf("another client: %w", err)
	}
	peak := before.memory()
	dropped := func(u usage) bool {
		peak = max(peak, u.memory())
		return u.Goroutines <= before.Goroutines
	}
	after, err := srv.settle(ctx, 3*settleWithin, dropped)
	each, fate := (peak-before.memory())/clients, fmt.Sprintf("all gone after %.0f s", time.Since(began).Seconds())
	if !dropped(after) {
		fate = fmt.Sprintf("%d goroutines left", after.Goroutines-before.Goroutines)
	}
	return finding{
		fmt.Sprintf("%d clients %s, %s", clients, h.name, p), "under " + amount(h.most) + " each and " + amount(inFlight) + " besides; dropped; others served",
		amount(each) + " each, " + fate, dropped(after) && peak-before.memory() < clients*h.most+inFlight,
	}, err
}

func othersAreServed(ctx context.Context, c client, notices bool) error {
	defer c.CloseIdleConnections()
	if err := c.send(ctx, http.MethodPost, "/echo", noteOf("me too")).is(ok, noteOf("me too")); err != nil {
		return err
	}
	if err := c.modern().call(ctx, 1, "echo", noteOf("me too")).is(ok, result(noteOf("me too"))); err != nil || !notices {
		return err
	}
	r := c.modern().listen(ctx)
	defer r.hangUp()
	return r.hears("list_changed")
}
