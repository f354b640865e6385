package pipeline

import (
	"bufio"
	"cmp"
	"context"
	"errors"
	"net"
	"net/http"
	"slices"

	"github.com/labstack/echo/v4"

	"github.com/kickgo/kickgo/internal/boot"
	"github.com/kickgo/kickgo/kick/problem"
)

// A finisher stands between a route and the client, and finishes the request's values at
// the moment that the response would begin. If that fails, the response never does.
type finisher struct {
	http.ResponseWriter
	x    *Exchange
	open []opened
	done bool
	err  error // replaces the response
}

type opened struct {
	finish func(context.Context, any, error) error
	value  any
}

var errPanicked = errors.New("the request panicked")

func finishing(run func(echo.Context, *Exchange) error) func(echo.Context, *Exchange) error {
	return func(c echo.Context, x *Exchange) error {
		response := c.Response()
		f := &finisher{ResponseWriter: response.Writer, x: x}
		before := response.Header().Clone()
		x.finisher, response.Writer = f, f
		defer func() {
			if !f.done && !f.finish(errPanicked) { // the panic goes on, so nothing else would log this
				x.logError("finishing a request that panicked", f.err)
			}
			if response.Writer = f.ResponseWriter; f.err != nil {
				x.Retract(response, before)
			}
		}()
		err := run(c, x)
		f.finish(err)
		return cmp.Or(f.err, err)
	}
}

// finish runs the finish steps once, in reverse order, and reports whether the response may go.
func (f *finisher) finish(outcome error) bool {
	if f.done {
		return f.err == nil
	}
	f.done = true
	if outcome == nil {
		outcome = cmp.Or(f.x.Unfinished, f.x.stopClock(), f.x.ended())
		f.err = outcome // what is being undone must not be reported as done
	}
	ctx := context.WithoutCancel(f.x.Request.Context())
	for _, o := range slices.Backward(f.open) {
		err := boot.Try(func() error { return o.finish(ctx, o.value, outcome) })
		if err == nil || errors.Is(err, outcome) {
			continue
		}
		if outcome != nil {
			f.x.logError("request failed, and so did finishing it", outcome)
		}
		outcome, f.err = err, err
	}
	return f.err == nil
}

func (f *finisher) WriteHeader(status int) {
	var outcome error
	if status >= http.StatusBadRequest {
		outcome = cmp.Or(f.x.Failure, error(&problem.Problem{Status: status}))
	}
	if status < http.StatusOK && status != http.StatusSwitchingProtocols || f.finish(outcome) {
		f.ResponseWriter.WriteHeader(status)
	}
}

func (f *finisher) Write(p []byte) (int, error) {
	if !f.finish(nil) {
		return 0, f.err
	}
	return f.ResponseWriter.Write(p)
}

func (f *finisher) FlushError() error {
	if !f.finish(nil) {
		return f.err
	}
	return http.NewResponseController(f.ResponseWriter).Flush()
}

func (f *finisher) Flush() { _ = f.FlushError() }

func (f *finisher) Hijack() (net.Conn, *bufio.ReadWriter, error) {
	if !f.finish(nil) {
		return nil, nil, f.err
	}
	return http.NewResponseController(f.ResponseWriter).Hijack()
}

func (f *finisher) Unwrap() http.ResponseWriter { return f.ResponseWriter }
