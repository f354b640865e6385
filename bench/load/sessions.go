package main

import (
	"cmp"
	"context"
	"fmt"
	"net/http"
	"strconv"
	"strings"
	"sync"
	"time"

	"github.com/kickgo/kickgo/bench/internal/rpc"
)

// tally makes count attempts, some at a time, and counts them by their status.
func tally(ctx context.Context, count int, attempt func(n int) (status int, err error)) (map[int]int, error) {
	var mu sync.Mutex
	statuses := map[int]int{}
	return statuses, share(ctx, 8, count, func(_ context.Context, _, n int) error {
		status, err := attempt(n)
		mu.Lock()
		defer mu.Unlock()
		statuses[status]++
		return err
	})
}

// abandoned opens ten times as many sessions as the server takes, and ends none.
func abandoned(ctx context.Context, size size) ([]finding, error) {
	attempts, room, idle := size.of(10_000), size.of(1000), time.Duration(3+size.of(12))*time.Second
	srv, err := start(settings{Auth: true, MaxSessions: room, SessionIdle: idle})
	if err != nil {
		return nil, err
	}
	defer srv.Stop()
	c := srv.client(http1)
	flood := func(count int) (map[int]int, error) {
		defer c.CloseIdleConnections()
		return tally(ctx, count, func(n int) (int, error) {
			_, status, err := c.as(strconv.Itoa(n)).open(ctx, rpc.Handshake)
			return status, err
		})
	}
	// Filling the server once has the runtime make what it keeps for that many goroutines.
	empty, err := srv.usage()
	if _, floodErr := flood(room); err != nil || floodErr != nil {
		return nil, cmp.Or(err, floodErr)
	}
	before, err := srv.settle(ctx, idle+settleWithin, func(u usage) bool { return u.Goroutines <= empty.Goroutines })
	if err != nil {
		return nil, err
	}
	before.Goroutines = empty.Goroutines

	began := time.Now()
	got, err := flood(attempts)
	if err != nil {
		return nil, err
	}
	most := room * (1 + int(time.Since(began)/idle)) // on a busy machine the first ones expire meanwhile
	load, opened, refused := fmt.Sprintf("%d abandoned sessions", attempts), got[ok], got[http.StatusServiceUnavailable]
	capped := finding{
		load, fmt.Sprintf("503 past the cap of %d, with every slot of earlier ones free again", room),
		fmt.Sprintf("%d opened, %d got 503", opened, refused), room <= opened && opened <= most && opened+refused == attempts,
	}
	freed, err := srv.returnsTo(ctx, before, idle+settleWithin, load+", once they expire")
	return []finding{capped, freed}, err
}

// idleCost measures what a server holds for a session that has made one call.
func idleCost(ctx context.Context, size size) (found []finding, err error) {
	const most = 16e3
	count := max(size.of(10_000), 500)
	padded := strings.Replace(rpc.Handshake, `"capabilities":{`, `"capabilities":{"experimental":{"pad":{"text":"`+strings.Repeat(filler, 16)+`"}},`, 1)
	for _, c := range []struct {
		peer, name, handshake string
		count                 int
	}{
		{"", "Kick", rpc.Handshake, count},
		{"", "Kick, each begun with a handshake of 64 KiB", padded, max(count/10, 500)},
		{goSDK, goSDK, rpc.Handshake, count},
		{mcpGo, mcpGo, rpc.Handshake, count},
	} {
		grown, err := sessionsCost(ctx, c.peer, c.handshake, c.count)
		if err != nil {
			return found, fmt.Errorf("%s: %w", c.name, err)
		}
		each := grown.memory() / c.count
		f := finding{load: fmt.Sprintf("%d idle sessions on %s", c.count, c.name), held: true}
		f.measured = fmt.Sprintf("%s each: heap %s, stacks %s", amount(each), amount(grown.Heap/c.count), amount(grown.Stacks/c.count))
		if c.peer == "" {
			f.promise, f.held = "under "+amount(most)+" each", each < most
		}
		found = append(found, f)
	}
	return found, nil
}

func sessionsCost(ctx context.Context, peer, handshake string, count int) (grown usage, err error) {
	const warmUp = 50
	srv, err := start(settings{Peer: peer, MaxSessions: warmUp + count, SessionIdle: 30 * time.Minute})
	if err != nil {
		return usage{}, err
	}
	defer srv.Stop()
	c := srv.client(http1)
	defer c.CloseIdleConnections()
	usageAfter := func(sessions int) (usage, error) {
		err := share(ctx, 4, sessions, func(ctx context.Context, _, _ int) error {
			session, err := c.begin(ctx, handshake)
			if err != nil {
				return err
			}
			return session.call(ctx, 1, "echo", noteOf("hello")).is(ok, result(noteOf("hello")))
		})
		u, usageErr := srv.usage()
		return u, cmp.Or(err, usageErr)
	}
	before, err := usageAfter(warmUp)
	if err != nil {
		return usage{}, err
	}
	after, err := usageAfter(count)
	return usage{Heap: after.Heap - before.Heap, Stacks: after.Stacks - before.Stacks}, err
}

// greedy has one caller try for every slot, of sessions and then of listen streams, under the
// default caps.
func greedy(ctx context.Context, _ size) (found []finding, err error) {
	const slots, perCaller = 1000, 100
	ctx, hangUp := context.WithCancel(ctx)
	defer hangUp()
	srv, err := start(settings{Auth: true})
	if err != nil {
		return nil, err
	}
	defer srv.Stop()
	c := srv.client(http1)
	defer c.CloseIdleConnections()
	for _, slot := range []struct {
		name string
		take func(client) (status int, err error)
	}{
		{"sessions", func(c client) (int, error) {
			_, status, err := c.open(ctx, rpc.Handshake)
			return status, err
		}},
		{"listen streams", func(c client) (int, error) {
			r := c.modern().listen(ctx)
			if r.status() != ok {
				return r.status(), r.is(r.status())
			}
			return ok, r.err
		}},
	} {
		got, err := tally(ctx, slots, func(int) (int, error) { return slot.take(c.as("greedy")) })
		other, otherErr := slot.take(c.as("other"))
		if err != nil || otherErr != nil {
			return found, cmp.Or(err, otherErr)
		}
		refused := got[http.StatusTooManyRequests]
		found = append(found, finding{
			fmt.Sprintf("One caller asks for all %d %s", slots, slot.name), fmt.Sprintf("429 past %d, and another caller gets in", perCaller),
			fmt.Sprintf("%d opened, %d got 429; the other got %d", got[ok], refused, other), got[ok] == perCaller && refused == slots-perCaller && other == ok,
		})
	}
	return found, nil
}
