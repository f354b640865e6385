package console

import (
	"io"
	"net/http"
	"sync"
	"time"

	"github.com/labstack/echo/v4"

	"github.com/kickgo/kickgo/internal/boot"
	"github.com/kickgo/kickgo/internal/pipeline"
	"github.com/kickgo/kickgo/kick"
	"github.com/kickgo/kickgo/kick/routing"
)

// recording returns middleware for the routes that have a URL, or for those that have none.
func (c *console) recording(withURL bool) *routing.Middleware {
	return routing.UseFrom(func(app *kick.App) func(routing.Route) echo.MiddlewareFunc {
		return func(route routing.Route) echo.MiddlewareFunc {
			if !app.Development() || !withURL && inner(route).Routed() {
				return nil
			}
			return c.record(withURL)
		}
	})
}

// record only watches, so that an app answers in development as it will in production.
func (c *console) record(withURL bool) echo.MiddlewareFunc {
	return func(next echo.HandlerFunc) echo.HandlerFunc {
		return pipeline.Step(func(e echo.Context, x *pipeline.Exchange) (err error) {
			entry := &call{Method: clip(x.Request.Method), Route: x.Route.Path, Tool: x.Tool, Gateway: x.Route.Gateway, Custom: !withURL}
			c.history.begin(x, entry)
			request, response := watch(e, x), e.Response()
			returned := false
			defer func() {
				took, status := time.Since(entry.Began), response.Status
				if !response.Committed && (err != nil || !returned) {
					status = http.StatusInternalServerError
				}
				c.history.end(x, entry, status, took, request.details(x, textOf(err)))
				if !response.Committed { // an error or a panic becomes a response further out
					response.Before(func() {
						c.history.end(x, entry, response.Status, took, request.details(x, textOf(x.Failure, err)))
					})
				}
			}()
			err = next(e)
			returned = true
			return err
		})
	}
}

// textOf returns the text of the first error that is not nil.
func textOf(errs ...error) (text string) {
	for _, err := range errs {
		if err != nil {
			_ = boot.Try(func() error { text = err.Error(); return nil }) // a nil pointer has no text
			break
		}
	}
	return text
}

// A watched request is as it came, before middleware could change it.
type watched struct {
	path, query string
	inPath      []string // parameters whose names suggest a credential
	header      http.Header
	body        bodyCopy
}

func watch(e echo.Context, x *pipeline.Exchange) *watched {
	r := x.Request
	w := &watched{path: r.URL.Path, query: r.URL.RawQuery, header: r.Header.Clone()}
	for _, name := range e.ParamNames() {
		if isSecretName(name) {
			w.inPath = append(w.inPath, e.Param(name))
		}
	}
	switch {
	case r.Body == nil || r.Body == http.NoBody:
	case x.Call != nil: // already in memory
		data, _ := x.Body()
		w.body.add(data)
	default:
		w.body.ReadCloser, r.Body = r.Body, &w.body
	}
	return w
}

// longestBody is the size of the largest body that is kept.
const longestBody = 8 << 10

// A bodyCopy keeps what the route reads of a body, and reads nothing itself.
type bodyCopy struct {
	io.ReadCloser

	mu   sync.Mutex // a handler may outlive its request
	data []byte
	size int64
}

func (b *bodyCopy) Read(p []byte) (int, error) {
	n, err := b.ReadCloser.Read(p)
	b.add(p[:n])
	return n, err
}

func (b *bodyCopy) add(p []byte) {
	b.mu.Lock()
	defer b.mu.Unlock()
	if b.size += int64(len(p)); b.size <= longestBody {
		b.data = append(b.data, p...)
	} else {
		b.data = nil // a part could end in the middle of a credential
	}
}

func (b *bodyCopy) read() (data []byte, size int64) {
	b.mu.Lock()
	defer b.mu.Unlock()
	return b.data, b.size
}
