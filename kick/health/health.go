// Package health answers the probes of a load balancer or an orchestrator.
//
// GET /health/live says that the process serves requests, and checks nothing else, since a
// restart does not mend a database. GET /health/ready runs the checks that services add with
// di.Lifecycle.OnHealth and adapters with kick.Hooks.Health, and fails once shutdown begins.
// To keep serving for a while after that, set kick.Timeouts.DrainDelay.
package health

import (
	"cmp"
	"context"
	"net/http"
	"path"
	"time"

	"github.com/labstack/echo/v4"
	"golang.org/x/sync/singleflight"

	"github.com/kickgo/kickgo/internal/boot"
	"github.com/kickgo/kickgo/kick"
	"github.com/kickgo/kickgo/kick/problem"
	"github.com/kickgo/kickgo/kick/routing"
)

// Options are the settings of the probes. The zero value is ready to use.
type Options struct {
	// Path is what /live and /ready are mounted under. Default: /health.
	Path string
	// Timeout is how long the checks, which run side by side, may take. Default: 2 seconds.
	Timeout time.Duration
}

// Adapter returns an adapter that serves the probes. They need no credentials, skip the
// app's middleware, and are never tools.
func Adapter(options Options) kick.Adapter {
	site := boot.Caller()
	under, timeout := cmp.Or(options.Path, "/health"), cmp.Or(options.Timeout, 2*time.Second)
	return kick.Hooks{Name: "health", BeforeStart: func(host *kick.Host) error {
		if timeout < 0 {
			return site.Faultf("health: Timeout is %s, so every check would fail", timeout).Fixf("leave it out, or make it positive")
		}
		r := &readiness{app: host.App, timeout: timeout}
		_, err := host.Mount(
			routing.Handle(http.MethodGet, path.Join("/", under, "live"), pass, routing.Name("health.live"), routing.Builtin, routing.SkipMiddleware),
			routing.Handle(http.MethodGet, path.Join("/", under, "ready"), r.answer, routing.Name("health.ready"), routing.Builtin, routing.SkipMiddleware))
		return err
	}}
}

type readiness struct {
	app     *kick.App
	timeout time.Duration
	flight  singleflight.Group // probes that overlap share one run of the checks
}

func (r *readiness) answer(c echo.Context) error {
	var err error
	if !r.app.Stopping() {
		_, err, _ = r.flight.Do("", r.check)
	}
	switch {
	case r.app.Stopping():
		// This is sent and not returned, so that no deployment logs an error.
		body, _ := unavailable("shutting_down", "the app is shutting down").MarshalJSON()
		return send(c, http.StatusServiceUnavailable, problem.ContentType, body)
	case err != nil:
		failed := unavailable("check_failed", "a health check failed")
		failed.Cause, failed.Header = err, http.Header{"Cache-Control": {"no-store"}}
		return failed
	}
	return pass(c)
}

// check does not take a probe's context, whose end would fail the others that wait on it.
func (r *readiness) check() (any, error) {
	ctx, cancel := context.WithTimeout(context.Background(), r.timeout)
	defer cancel()
	return nil, r.app.Container().Health(ctx)
}

func unavailable(code, detail string) *problem.Problem {
	p := problem.New(http.StatusServiceUnavailable, "%s", detail)
	p.Code = code
	return p
}

func pass(c echo.Context) error {
	return send(c, http.StatusOK, "application/json", []byte(`{"status":"ok"}`))
}

func send(c echo.Context, status int, contentType string, body []byte) error {
	c.Response().Header().Set("Cache-Control", "no-store")
	return c.Blob(status, contentType, body)
}
