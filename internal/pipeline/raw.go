package pipeline

import (
	"bufio"
	"context"
	"net"
	"net/http"
	"strings"

	"github.com/labstack/echo/v4"

	"github.com/kickgo/kickgo/internal/input"
)

// Raw returns the innermost step of a route that has an echo handler.
func Raw(handle echo.HandlerFunc) func(*Route) echo.HandlerFunc {
	return func(r *Route) echo.HandlerFunc {
		if r.Has(Builtin) {
			return handle
		}
		return Step(func(c echo.Context, x *Exchange) error {
			if err := x.contribute(r.late); err != nil {
				return err
			}
			outer, response := x.Request, c.Response()
			ctx, cancel := context.WithCancel(outer.Context())
			w := &rawWriter{ResponseWriter: response.Writer, response: response, closing: r.Engine.closing, cancel: cancel}
			x.Request, response.Writer = outer.WithContext(ctx), w
			c.SetRequest(x.Request)
			defer func() {
				w.end()
				outer.MultipartForm = c.Request().MultipartForm // so that its files are removed
				x.Request = outer
				c.SetRequest(outer)
			}()
			return handle(c)
		})
	}
}

// A rawWriter watches for an event stream or an upgrade, which never end by themselves, so
// shutdown must end them.
type rawWriter struct {
	http.ResponseWriter
	response *echo.Response
	closing  context.Context
	cancel   context.CancelFunc
	stop     func() bool
	begun    bool
}

func (w *rawWriter) WriteHeader(status int) {
	if w.stop == nil && strings.HasPrefix(input.ContentType(w.Header()), "text/event-stream") {
		w.stop = context.AfterFunc(w.closing, w.cancel)
	}
	w.begun = w.begun || status >= http.StatusOK || status == http.StatusSwitchingProtocols
	w.ResponseWriter.WriteHeader(status)
}

func (w *rawWriter) FlushError() error {
	// Echo does not see that a flush begins the response.
	if !w.response.Committed && !w.begun {
		w.response.WriteHeader(w.response.Status)
	}
	return http.NewResponseController(w.ResponseWriter).Flush()
}

func (w *rawWriter) Flush() { _ = w.FlushError() }

func (w *rawWriter) Hijack() (net.Conn, *bufio.ReadWriter, error) {
	if w.begun { // compressing middleware holds the 101 back until a flush
		_ = http.NewResponseController(w.ResponseWriter).Flush() // if it failed, so does what follows
	}
	conn, buffer, err := http.NewResponseController(w.ResponseWriter).Hijack()
	if err == nil { // nothing more can be sent, not even an error
		w.response.Status, w.response.Committed = http.StatusSwitchingProtocols, true
		if w.stop == nil {
			w.stop = context.AfterFunc(w.closing, w.cancel)
		}
	}
	return conn, buffer, err
}

func (w *rawWriter) Unwrap() http.ResponseWriter { return w.ResponseWriter }

func (w *rawWriter) end() {
	if w.response.Writer = w.ResponseWriter; w.stop != nil {
		w.stop()
	}
	w.cancel()
}
