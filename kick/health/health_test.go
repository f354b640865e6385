package health_test

import (
	"bytes"
	"context"
	"errors"
	"log/slog"
	"strings"
	"sync"
	"sync/atomic"
	"testing"
	"testing/synctest"
	"time"

	"github.com/labstack/echo/v4"

	"github.com/kickgo/kickgo/kick"
	"github.com/kickgo/kickgo/kick/di"
	"github.com/kickgo/kickgo/kick/health"
	"github.com/kickgo/kickgo/kick/kicktest"
)

func expect(t *testing.T, app *kicktest.App, path string, status int) string {
	t.Helper()
	r := app.Do("GET", path, nil)
	if r.Status != status || r.Header.Get("Cache-Control") != "no-store" {
		t.Errorf("%s gives %d %v %s, want %d", path, r.Status, r.Header, r.Body, status)
	}
	return r.Body
}

func TestAFailingChecksTextIsLoggedAndNotSent(t *testing.T) {
	t.Parallel()
	var log bytes.Buffer
	refuse := func(echo.HandlerFunc) echo.HandlerFunc { return func(echo.Context) error { return echo.ErrForbidden } }
	app := kicktest.NewWith(t, kick.Config{Logger: slog.New(slog.NewTextHandler(&log, nil)), NoRequestLog: true, Middleware: []echo.MiddlewareFunc{refuse}},
		[]kick.Module{{Providers: []di.Provider{di.Provide(NewDB)}}}, health.Adapter(health.Options{Path: "/probe/"}),
		kick.Hooks{Name: "queue", Health: func(context.Context) error { return errors.New("full") }})
	expect(t, app, "/probe/live", 200)
	body := expect(t, app, "/probe/ready", 503)
	for _, text := range []string{"*health_test.DB: db.internal refuses", "adapter queue: full"} {
		if strings.Contains(body, text) || !strings.Contains(log.String(), text) {
			t.Errorf("%q belongs in the log %s, and not in %s", text, &log, body)
		}
	}
}

func TestOverlappingProbesShareOneParallelRunOfTheChecks(t *testing.T) {
	t.Parallel()
	synctest.Test(t, func(t *testing.T) {
		var runs atomic.Int32
		slow := kick.Hooks{Health: func(ctx context.Context) error {
			runs.Add(1)
			time.Sleep(1500 * time.Millisecond) // two in a row would outlast the timeout
			return ctx.Err()
		}}
		app := kicktest.New(t, nil, health.Adapter(health.Options{}), slow, slow)
		var probes sync.WaitGroup
		for range 20 {
			probes.Go(func() { expect(t, app, "/health/ready", 200) })
		}
		if probes.Wait(); runs.Load() != 2 {
			t.Errorf("two checks ran %d times", runs.Load())
		}
	})
}

func TestACheckThatHangsFailsAndIsNotStartedAgainUntilItReturns(t *testing.T) {
	t.Parallel()
	synctest.Test(t, func(t *testing.T) {
		var runs atomic.Int32
		release := make(chan struct{})
		app := kicktest.New(t, nil, health.Adapter(health.Options{}), kick.Hooks{Health: func(context.Context) error { runs.Add(1); <-release; return nil }})
		for range 3 {
			expect(t, app, "/health/ready", 503)
		}
		close(release)
		synctest.Wait()
		if expect(t, app, "/health/ready", 200); runs.Load() != 2 {
			t.Errorf("the check ran %d times", runs.Load())
		}
	})
}

func TestDuringTheDelayReadinessFailsButTheAppServes(t *testing.T) {
	t.Parallel()
	synctest.Test(t, func(t *testing.T) {
		app := kicktest.NewWith(t, kick.Config{Timeouts: kick.Timeouts{DrainDelay: 5 * time.Second}}, nil, health.Adapter(health.Options{}))
		expect(t, app, "/health/ready", 200)
		go func() { _ = app.Shutdown(context.Background()) }() // the cleanup reports its result
		time.Sleep(4 * time.Second)
		expect(t, app, "/health/ready", 503)
		expect(t, app, "/health/live", 200)
		select {
		case <-app.Closing():
			t.Error("streams were ended during the delay")
		default:
		}
		<-app.Closing()
	})
}

func TestADelayThatLeavesNoTimeToDrainStopsBoot(t *testing.T) {
	t.Parallel()
	if _, err := (kick.Config{Timeouts: kick.Timeouts{DrainDelay: time.Hour}}).Bootstrap(nil); err == nil || !strings.Contains(err.Error(), "DrainDelay") {
		t.Errorf("got %v", err)
	}
}
