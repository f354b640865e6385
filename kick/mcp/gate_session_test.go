package mcp_test

import (
	"context"
	"fmt"
	"net/http"
	"net/http/httptest"
	"strings"
	"sync"
	"sync/atomic"
	"testing"
	"testing/synctest"
	"time"

	"github.com/kickgo/kickgo/internal/expect"
	"github.com/kickgo/kickgo/kick/kicktest"
	"github.com/kickgo/kickgo/kick/mcp"
)

func TestTheRouteSeesTheTokenOfThisCallAndNotOfTheHandshake(t *testing.T) {
	t.Parallel()
	eachPath(t, mcp.Options{Auth: sampleAuth()}, func(t *testing.T, app *sampleApp, era kicktest.Era) {
		seen := app.raw(t, era).as("ada").from("192.0.2.1").begin().as("ada-renewed").from("192.0.2.2").whoami()
		expect.Equal(t, seen.Authorization, "Bearer ada-renewed")
		expect.Equal(t, seen.Addr, "192.0.2.2")
	})
}

func TestASessionBelongsToItsCallerAndHost(t *testing.T) {
	t.Parallel()
	type change = func(rawClient) rawClient
	ada := func(c rawClient) rawClient { return c.as("ada") }
	bob := func(c rawClient) rawClient { return c.as("bob") }
	for name, c := range map[string]struct {
		auth               *mcp.Auth
		owner, same, other change
	}{
		"by subject": {sampleAuth(), ada, func(c rawClient) rawClient { return c.as("ada-renewed") }, bob},
		"by host":    {sampleAuth(), ada, func(c rawClient) rawClient { return c.on("LOCALHOST:80") }, func(c rawClient) rawClient { return c.on("b.test") }},
		"by a valid credential": {
			&mcp.Auth{Validate: func(string) bool { return true }}, ada, func(c rawClient) rawClient { return c.from("192.0.2.9") }, bob,
		},
		"by an unchecked credential": {nil, ada, func(c rawClient) rawClient { return c.with("Authorization", "bearer ada") }, bob},
		"by address": {
			nil, func(c rawClient) rawClient { return c.from("192.0.2.1") },
			func(c rawClient) rawClient { return c }, func(c rawClient) rawClient { return c.from("192.0.2.2") },
		},
	} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			app := bootSample(t, mcp.Options{Auth: c.auth})
			owner := c.owner(app.raw(t, kicktest.Legacy)).begin()
			running := owner.later("wait")
			<-app.started

			other := c.other(owner)
			unknown := other.with("Mcp-Session-Id", "unknown").call("echo").refused(http.StatusNotFound)
			expect.Equal(t, other.call("echo").is(http.StatusNotFound).text(), unknown.text())
			other.post(cancelNotice).refused(http.StatusNotFound)
			other.listen().whole().refused(http.StatusNotFound)
			other.open(http.MethodDelete, "").whole().refused(http.StatusNotFound)

			close(app.release)
			(<-running).is(http.StatusOK, "released")
			c.same(owner).call("echo").is(http.StatusOK)
		})
	}
}

const cancelNotice = `{"jsonrpc":"2.0","method":"notifications/cancelled","params":{"requestId":7}}`

func TestA2025RequestWithoutItsSessionIsToldToInitialize(t *testing.T) {
	t.Parallel()
	c := bootSample(t, mcp.Options{}).raw(t, kicktest.Legacy)
	c.call("echo").refused(http.StatusBadRequest, "initialize", `"id":7`)
	c.listen().whole().refused(http.StatusMethodNotAllowed)
}

func TestStatelessServesAnyRequestWithoutASession(t *testing.T) {
	t.Parallel()
	eachPath(t, mcp.Options{Stateless: true, MaxSessions: 1}, func(t *testing.T, app *sampleApp, era kicktest.Era) {
		c := app.raw(t, era)
		c.call("echo").is(http.StatusOK, `"result"`)
		c.with("Mcp-Session-Id", "of-another-server").call("echo").is(http.StatusOK, `"result"`)
		for range 2 {
			expect.Equal(t, c.hello().is(http.StatusOK).header.Get("Mcp-Session-Id"), "")
			expect.Equal(t, app.MCP(era).Do("report", nil).Text, "done")
		}
		for _, method := range []string{http.MethodGet, http.MethodDelete} {
			expect.Equal(t, c.with("Mcp-Session-Id", "any").open(method, "").whole().refused(http.StatusMethodNotAllowed).header.Get("Allow"), "POST")
		}
		if era == kicktest.Legacy {
			c.begin().call("ask").is(http.StatusOK, `"isError":true`, "cannot_ask")
		}
	})
}

func TestSessionsAreCappedAndASlotComesBack(t *testing.T) {
	t.Parallel()
	app := bootSample(t, mcp.Options{MaxSessions: 1})
	c := app.raw(t, kicktest.Legacy)
	for _, failed := range []rawAnswer{
		c.post(`{"jsonrpc":"2.0","id":1,"method":"initialize","params":{"capabilities":5}}`),
		c.post(`{"jsonrpc":"2.0","method":"initialize","params":{}}`),
		c.with("Accept").hello(),
	} {
		expect.Equal(t, strings.Contains(failed.text(), `"result"`), false)
	}
	first := c.begin()
	expect.Equal(t, c.hello().refused(http.StatusServiceUnavailable).header.Get("Retry-After"), "5")
	app.raw(t, kicktest.Modern).call("echo").is(http.StatusOK)
	first.open(http.MethodDelete, "").whole().is(http.StatusNoContent)
	first.call("echo").refused(http.StatusNotFound)
	c.begin().call("echo").is(http.StatusOK)
}

func TestHandshakesUnderWayCountTowardsTheCap(t *testing.T) {
	t.Parallel()
	c := bootSample(t, mcp.Options{MaxSessions: 3}).raw(t, kicktest.Legacy)
	var opened, refused atomic.Int64
	var all sync.WaitGroup
	for range 40 {
		all.Go(func() {
			switch c.hello().status {
			case http.StatusOK:
				opened.Add(1)
			case http.StatusServiceUnavailable:
				refused.Add(1)
			}
		})
	}
	all.Wait()
	expect.Equal(t, [2]int64{opened.Load(), refused.Load()}, [2]int64{3, 37})
}

func TestListenStreamsAreCapped(t *testing.T) {
	t.Parallel()
	synctest.Test(t, func(t *testing.T) {
		app := bootSample(t, mcp.Options{MaxSessions: 1, Stateless: true})
		c := app.raw(t, kicktest.Modern)
		first := c.listen()
		first.is(http.StatusOK)
		c.listen().whole().refused(http.StatusServiceUnavailable)

		const listen = `{"jsonrpc":"2.0","id":1,"method":"subscriptions/listen","Method":"ping","params":{"name":5,"notifications":{"toolsListChanged":true}}}`
		old := app.raw(t, "2025-03-26")
		old.open(http.MethodPost, listen).is(http.StatusServiceUnavailable)
		old.open(http.MethodPost, "["+listen+"]").is(http.StatusBadRequest)

		expect.NoError(t, first.Close())
		synctest.Wait()
		c.listen().is(http.StatusOK)
	})
}

func TestOneCallerCannotTakeEverySession(t *testing.T) {
	t.Parallel()
	for limit, options := range map[int]mcp.Options{100: {}, 2: {MaxSessions: 4}, 3: {MaxSessions: 4, MaxSessionsPerCaller: 3}} {
		options.Auth = sampleAuth()
		c := bootSample(t, options).raw(t, kicktest.Legacy)
		var last rawClient
		for range limit {
			last = c.as("ada").begin()
		}
		refusal := c.as("ada-renewed").from("192.0.2.9").on("b.test").hello().refused(http.StatusTooManyRequests, fmt.Sprintf("limit of %d open sessions", limit))
		expect.Equal(t, refusal.header.Get("Retry-After"), "5")
		c.as("bob").begin().call("echo").is(http.StatusOK)
		last.open(http.MethodDelete, "").whole().is(http.StatusNoContent)
		c.as("ada").begin().call("echo").is(http.StatusOK)
	}
}

func TestACallersAbandonedSessionGivesWayToTheirNext(t *testing.T) {
	t.Parallel()
	synctest.Test(t, func(t *testing.T) {
		app := bootSample(t, mcp.Options{Auth: sampleAuth(), MaxSessionsPerCaller: 3})
		c := app.raw(t, kicktest.Legacy)
		bobs, busy := c.as("bob").begin(), c.as("ada").begin()
		running := busy.later("wait")
		time.Sleep(time.Second)
		older := c.as("ada").begin()
		time.Sleep(time.Second)
		newer := c.as("ada").begin()

		time.Sleep(58 * time.Second)
		c.as("ada").hello().refused(http.StatusTooManyRequests)
		time.Sleep(2 * time.Second)
		c.as("ada").begin().call("echo").is(http.StatusOK)
		older.call("echo").refused(http.StatusNotFound, "initialize")
		newer.call("echo").is(http.StatusOK)
		bobs.call("echo").is(http.StatusOK)
		close(app.release)
		(<-running).is(http.StatusOK, "released")

		kept := bootSample(t, mcp.Options{Auth: sampleAuth(), MaxSessionsPerCaller: 1, SessionIdleTimeout: -1}).raw(t, kicktest.Legacy).as("ada")
		kept.begin()
		time.Sleep(time.Hour)
		kept.hello().refused(http.StatusTooManyRequests)
	})
}

func TestASessionDoesNotGiveWayToItsOwnersNamesakeOnAnotherHost(t *testing.T) {
	t.Parallel()
	synctest.Test(t, func(t *testing.T) {
		ada := bootSample(t, mcp.Options{Auth: sampleAuth(), MaxSessionsPerCaller: 1}).raw(t, kicktest.Legacy).as("ada")
		idle := ada.on("a.test").begin()
		time.Sleep(2 * time.Minute)
		ada.on("b.test").hello().refused(http.StatusTooManyRequests)
		idle.call("echo").is(http.StatusOK)
	})
}

func TestOneCallerCannotTakeEveryListenStream(t *testing.T) {
	t.Parallel()
	synctest.Test(t, func(t *testing.T) {
		c := bootSample(t, mcp.Options{Auth: sampleAuth(), MaxSessions: 3}).raw(t, kicktest.Modern)
		first := c.as("ada").listen()
		first.is(http.StatusOK)
		c.as("ada").listen().whole().refused(http.StatusTooManyRequests, "limit of 1 open listeners")
		c.as("bob").listen().is(http.StatusOK)

		expect.NoError(t, first.Close())
		synctest.Wait()
		c.as("ada").listen().is(http.StatusOK)
	})
}

func TestASessionEndsOnlyAfterItsIdleTime(t *testing.T) {
	t.Parallel()
	for option, idle := range map[time.Duration]time.Duration{0: 30 * time.Minute, time.Second: time.Second} {
		synctest.Test(t, func(t *testing.T) {
			app := bootSample(t, mcp.Options{SessionIdleTimeout: option, MaxSessions: 1})
			c := app.raw(t, kicktest.Legacy).begin()
			for range 3 {
				time.Sleep(idle - time.Millisecond)
				c.call("echo").is(http.StatusOK)
			}

			running := c.later("wait")
			time.Sleep(3 * idle)
			close(app.release)
			(<-running).is(http.StatusOK, "released")

			stream := c.listen()
			go stream.next()
			time.Sleep(3 * idle)
			expect.NoError(t, stream.Close())
			c.call("echo").is(http.StatusOK)

			time.Sleep(idle + time.Millisecond)
			c.call("echo").refused(http.StatusNotFound)
			app.raw(t, kicktest.Legacy).begin()
		})
	}
	synctest.Test(t, func(t *testing.T) {
		c := bootSample(t, mcp.Options{SessionIdleTimeout: -1}).raw(t, kicktest.Legacy).begin()
		time.Sleep(1000 * time.Hour)
		c.call("echo").is(http.StatusOK)
	})
}

func TestACancelNoticeOrADeleteCancelsTheRoute(t *testing.T) {
	t.Parallel()
	eachPath(t, mcp.Options{}, func(t *testing.T, app *sampleApp, era kicktest.Era) {
		if era == kicktest.Modern { // which has neither
			return
		}
		c, bystander := app.raw(t, era).begin(), app.raw(t, era).begin()
		other := bystander.later("wait")
		<-app.started
		for _, cancel := range []func(){
			func() { c.post(cancelNotice).is(http.StatusAccepted) },
			func() { c.open(http.MethodDelete, "").whole().is(http.StatusNoContent) },
		} {
			running := c.later("wait")
			<-app.started
			cancel()
			expect.Equal(t, <-app.ended, context.Canceled)
			expect.Equal(t, (<-running).is(http.StatusOK).text(), "")
			c = app.raw(t, era).begin()
		}
		close(app.release)
		(<-other).is(http.StatusOK, "released")
	})
}

func TestADisconnectCancelsTheRoute(t *testing.T) {
	t.Parallel()
	for name, stateless := range map[string]bool{"sessions": false, "stateless": true} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			eachPath(t, mcp.Options{Stateless: stateless}, func(t *testing.T, app *sampleApp, era kicktest.Era) {
				server := httptest.NewServer(app)
				defer server.Close()
				c := app.raw(t, era).via(server).begin()
				ctx, hangUp := context.WithCancel(t.Context())
				running := c.within(ctx).later("wait")
				<-app.started
				hangUp()
				expect.Equal(t, <-app.ended, context.Canceled)
				<-running
				c.hello().is(http.StatusOK)
			})
		})
	}
}

func TestAStreamEndsWhenItsTokenExpires(t *testing.T) {
	t.Parallel()
	for _, era := range []kicktest.Era{kicktest.Modern, kicktest.Legacy} {
		synctest.Test(t, func(t *testing.T) {
			c := bootSample(t, mcp.Options{Auth: sampleAuth()}).raw(t, era).as("brief").begin()
			began := time.Now()
			c.listen().whole().is(http.StatusOK)
			expect.Equal(t, time.Since(began), time.Minute)
			c.as("ada").call("echo").is(http.StatusOK)
		})
	}
}

func TestShutdownEndsStreamsAndLetsCallsFinish(t *testing.T) {
	t.Parallel()
	eachPath(t, mcp.Options{}, func(t *testing.T, app *sampleApp, era kicktest.Era) {
		server := httptest.NewServer(app)
		defer server.Close()
		c := app.raw(t, era).via(server).begin()
		stream, running := c.listen(), c.later("wait")
		<-app.started

		stopped := make(chan error)
		go func() { stopped <- app.Shutdown(t.Context()) }()
		stream.whole().is(http.StatusOK)
		close(app.release)
		(<-running).is(http.StatusOK, "released")
		expect.NoError(t, <-stopped)
	})
}

func TestAnUnansweredQuestionDoesNotHoldUpShutdown(t *testing.T) {
	t.Parallel()
	app := bootSample(t, mcp.Options{})
	c, body := app.raw(t, kicktest.Legacy).begin().prepare("tools/call", `"name":"ask"`)
	stream := c.open(http.MethodPost, body)
	expect.Contains(t, stream.next()+stream.next(), "notifications/progress", "elicitation/create")
	stopped := make(chan error)
	go func() { stopped <- app.Shutdown(t.Context()) }()
	stream.whole().is(http.StatusOK, "no_answer")
	expect.NoError(t, <-stopped)
}

func TestARequestCannotTakeTheIDOfOneThatIsRunning(t *testing.T) {
	t.Parallel()
	eachPath(t, mcp.Options{}, func(t *testing.T, app *sampleApp, era kicktest.Era) {
		if era == kicktest.Modern { // whose requests share nothing
			return
		}
		c := app.raw(t, era).begin()
		running := c.later("wait")
		<-app.started
		c.call("echo").refused(http.StatusBadRequest, "-32600", `"id":7`, "still running")
		c.send("ping", "").refused(http.StatusBadRequest, "still running")
		c.post(yesAnswer("7")).is(http.StatusAccepted) // the server numbers its questions by itself
		expect.Equal(t, app.effects.Load(), 0)
		close(app.release)
		(<-running).is(http.StatusOK, "released")

		for range 100 { // the id is free as soon as its answer can be read
			for _, method := range []string{"tools/call", "ping"} {
				c, body := c.prepare(method, `"name":"report"`)
				stream := c.open(http.MethodPost, body)
				stream.is(http.StatusOK)
				for strings.Contains(stream.next(), "notifications/") {
					continue
				}
				defer stream.Close()
			}
		}
	})
}
