package mcp_test

import (
	"context"
	"fmt"
	"net/http"
	"runtime"
	"strings"
	"testing"
	"testing/synctest"
	"time"

	"github.com/kickgo/kickgo/internal/expect"
	"github.com/kickgo/kickgo/kick"
	"github.com/kickgo/kickgo/kick/kicktest"
	"github.com/kickgo/kickgo/kick/mcp"
	"github.com/kickgo/kickgo/kick/routing"
)

// heapGrowth returns how much more heap is live after run. Its callers cannot be parallel.
func heapGrowth(run func()) int {
	live := func() int64 {
		synctest.Wait()
		runtime.GC()
		runtime.GC() // for the pools
		var m runtime.MemStats
		runtime.ReadMemStats(&m)
		return int64(m.HeapAlloc) //nolint:gosec // it is far below the limit
	}
	before := live()
	run()
	return int(live() - before)
}

func TestAClosedSessionLeavesNothingOfItsSubscriptions(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		app, long := newSample(mcp.Options{}).boot(t, kick.Config{NoRequestLog: true}), strings.Repeat("x", 4000)
		visit := func(uris int) {
			c := app.raw(t, kicktest.Legacy).begin()
			for i := range uris {
				c.send("resources/subscribe", fmt.Sprintf(`"uri":"page://%s%d"`, long, i)).is(http.StatusOK, `"result"`)
			}
			c.open(http.MethodDelete, "").whole().is(http.StatusNoContent)
		}
		visit(1)
		const uris = 200
		if grown := heapGrowth(func() { visit(uris) }); grown > uris*len(long)/2 {
			t.Errorf("%d bytes are still held", grown)
		}
	})
}

func TestAnIdleSessionKeepsLittleOfWhatItsClientSent(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		app, long := bootSample(t, mcp.Options{}), `"`+strings.Repeat("x", 100_000)+`"`
		handshake := strings.ReplaceAll(`{"jsonrpc":"2.0","id":0,"method":"initialize","params":{"protocolVersion":"2025-11-25","_meta":{"a":$},`+
			`"capabilities":{"experimental":{"a":{"b":$}},"extensions":{"a/b":{"c":$}}},"clientInfo":{"name":$,"version":$,"icons":[{"src":$}]}}}`, "$", long)
		visit := func(endsSmall bool) {
			c := app.raw(t, kicktest.Legacy).with("Padding", strings.Clone(long))
			c = c.with("Mcp-Session-Id", c.post(handshake).is(http.StatusOK).header.Get("Mcp-Session-Id"))
			c.send("logging/setLevel", `"level":`+long).is(http.StatusOK)
			c.post(`{"jsonrpc":"2.0","method":"notifications/initialized","params":{"_meta":{"a":` + long + `}}}`).is(http.StatusAccepted)
			c.post(`{"jsonrpc":"2.0","method":"notifications/roots/list_changed","params":{"_meta":{"a":` + long + `}}}`).is(http.StatusAccepted)
			if endsSmall {
				c.send("ping", "").is(http.StatusOK)
			}
		}
		visit(true)
		const sessions = 20
		grown := heapGrowth(func() {
			for i := range sessions {
				visit(i%2 == 0)
			}
		})
		if each := grown / sessions; each > len(long)/3 {
			t.Errorf("a session holds %d bytes", each)
		}
	})
}

func swapTool(t *testing.T, app *sampleApp) {
	provideTools(t, app.server, mcp.NewTool(toolNamed("swapped"), func(context.Context, routing.None) (string, error) { return "", nil }))
}

// finishesInTime fails the test unless run ends. A goroutine that waits for a lock stops a bubble's
// clock, so these tests use the real one.
func finishesInTime(t *testing.T, run func()) {
	t.Helper()
	done := make(chan struct{})
	go func() {
		defer close(done)
		run()
	}()
	select {
	case <-done:
	case <-time.After(time.Minute):
		t.Fatal("it is held up")
	}
}

func TestAStalledClientKeepsNobodyFromHearingThatAListChanged(t *testing.T) {
	t.Parallel()
	kicktest.EachEra(t, func(t *testing.T, era kicktest.Era) {
		app := bootSample(t, mcp.Options{})
		stalled := app.raw(t, kicktest.Legacy).begin().listen()
		defer stalled.Close()
		notices := app.raw(t, era).begin().listen()
		defer notices.Close()
		finishesInTime(t, func() {
			for range 5 {
				swapTool(t, app)
				expect.Contains(t, notices.next(), "list_changed")
			}
			expect.Contains(t, stalled.next(), "list_changed")
		})
	})
}

// heardBefore counts the messages on a stream up to the first that has last.
func heardBefore(notices *rawStream, last string) (count int) {
	for message := notices.next(); message != "" && !strings.Contains(message, last); message = notices.next() {
		count++
	}
	return count
}

func TestNoticesForResourcesThatAreNoLongerWatchedDoNotPileUp(t *testing.T) {
	t.Parallel()
	app := bootSample(t, mcp.Options{})
	c := app.raw(t, kicktest.Legacy).begin()
	c.send("resources/subscribe", `"uri":"page://last"`).is(http.StatusOK, `"result"`)
	stalled := c.listen()
	defer stalled.Close()
	for i := range 100 {
		uri := fmt.Sprint("page://", i)
		c.send("resources/subscribe", `"uri":"`+uri+`"`).is(http.StatusOK, `"result"`)
		app.server.ResourceUpdatedOn("", uri)
		c.send("resources/unsubscribe", `"uri":"`+uri+`"`).is(http.StatusOK, `"result"`)
	}
	app.server.ResourceUpdatedOn("", "page://last")
	if heard := heardBefore(stalled, "page://last"); heard > 2 {
		t.Errorf("%d notices were kept", heard)
	}
}

func TestWithdrawnQuestionsDoNotPileUpBehindAStalledStream(t *testing.T) {
	app := withConfirmation(t, newSample(mcp.Options{}))
	c := app.raw(t, kicktest.Legacy).begin()
	stalled := c.listen()
	defer stalled.Close()
	withdraw := func(id int) (question string) {
		call := c.open(http.MethodPost, rawRequest(c.era, id, "tools/call", `"name":"confirm"`))
		question = call.next()
		c.post(fmt.Sprintf(`{"jsonrpc":"2.0","method":"notifications/cancelled","params":{"requestId":%d}}`, id)).is(http.StatusAccepted)
		call.whole()
		return question
	}
	before := runtime.NumGoroutine()
	for id := range 300 {
		expect.Contains(t, withdraw(id), "Sure?")
	}
	if waiting := runtime.NumGoroutine() - before; waiting > 200 {
		t.Errorf("%d goroutines wait for the stream", waiting)
	}

	// A client that catches up is told again.
	finishesInTime(t, func() {
		for range 50 {
			expect.Contains(t, stalled.next(), "notifications/cancelled")
		}
		withdraw(300)
		heardBefore(stalled, `"requestId":301`)
	})
}
