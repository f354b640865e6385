package middleware

import (
	"bufio"
	"context"
	"errors"
	"net"
	"net/http"
	"time"

	"github.com/labstack/echo/v4"

	"github.com/kickgo/kickgo/internal/boot"
	"github.com/kickgo/kickgo/internal/pipeline"
	"github.com/kickgo/kickgo/kick/problem"
)

func checkTimeout(limit time.Duration) error {
	if limit < 0 || limit > 0 && limit < time.Millisecond {
		return boot.Faultf("the timeout is %s", limit).Fixf("give a duration such as 30 * time.Second")
	}
	return nil
}

// timing ends the context of a request whose response has not begun in time, and answers 504.
func timing(r *pipeline.Route, limit *time.Duration) echo.MiddlewareFunc {
	if limit == nil || *limit == 0 || r.Method == "" {
		return nil
	}
	detail := "the request took longer than " + limit.String()
	if r.Method != http.MethodGet && r.Method != http.MethodHead {
		detail += "; it may have completed, so check before you repeat it"
	}
	late := refusal(http.StatusGatewayTimeout, "timeout", "%s", detail)
	late.Cause, r.Late = context.DeadlineExceeded, late
	// A deadline cannot be taken back, so a route that may go on to stream does not show one.
	brief := r.Reply == pipeline.ReplyJSON || r.Reply == pipeline.ReplyText || r.Reply == pipeline.ReplyNone || r.Reply == pipeline.ReplyRedirect

	return func(next echo.HandlerFunc) echo.HandlerFunc {
		return pipeline.Step(func(c echo.Context, x *pipeline.Exchange) error {
			response := c.Response()
			w := &timedWriter{ResponseWriter: response.Writer}
			before := x.Timed(&w.clock)
			w.clock.start(x, *limit, brief)
			defer w.clock.release()
			x.Request, response.Writer = x.Request.WithContext(&w.clock), w
			c.SetRequest(x.Request)
			response.Before(func() { w.clock.Stop() }) // even if middleware holds the response back

			err := next(c)
			response.Writer = w.ResponseWriter
			if p, meant := problem.From(err); w.clock.Stop() || w.passed || meant && p.Status < http.StatusInternalServerError {
				return err
			}
			x.Retract(response, before)
			if err == nil || errors.Is(err, context.DeadlineExceeded) {
				return late
			}
			return errors.Join(late, err)
		})
	}
}

// A timedWriter holds back a success that comes too late, since finish steps are told that it failed.
type timedWriter struct {
	http.ResponseWriter
	clock  clock
	passed bool
}

func (w *timedWriter) open() bool {
	w.passed = w.passed || w.clock.Stop()
	return w.passed
}

func (w *timedWriter) WriteHeader(status int) {
	if w.passed = w.passed || status >= http.StatusBadRequest; w.open() {
		w.ResponseWriter.WriteHeader(status)
	}
}

func (w *timedWriter) Write(p []byte) (int, error) {
	if !w.open() {
		return 0, context.DeadlineExceeded
	}
	return w.ResponseWriter.Write(p)
}

func (w *timedWriter) FlushError() error {
	if !w.open() {
		return context.DeadlineExceeded
	}
	return http.NewResponseController(w.ResponseWriter).Flush()
}

func (w *timedWriter) Flush() { _ = w.FlushError() }

func (w *timedWriter) Hijack() (net.Conn, *bufio.ReadWriter, error) {
	if !w.open() {
		return nil, nil, context.DeadlineExceeded
	}
	return http.NewResponseController(w.ResponseWriter).Hijack()
}

func (w *timedWriter) Unwrap() http.ResponseWriter { return w.ResponseWriter }
