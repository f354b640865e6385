package middleware

import (
	"context"
	"net/http"
	"sync"

	"github.com/labstack/echo/v4"

	"github.com/kickgo/kickgo/internal/pipeline"
)

// Wrap turns net/http middleware into the sort that Config.Middleware and routing.Use take.
//
// Unlike echo.WrapMiddleware, it sends a route's error through the middleware, which so sees
// the real status and body. It calls middleware once for each route, at boot.
func Wrap(middleware func(http.Handler) http.Handler) echo.MiddlewareFunc {
	if middleware == nil {
		return nil // which stops boot
	}
	return func(next echo.HandlerFunc) echo.HandlerFunc {
		key := &passageKey{}
		handler := middleware(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
			p, ok := r.Context().Value(key).(*passage)
			if !ok {
				panic("net/http middleware replaced the request's context: derive the new one from the old")
			}
			p.enter(w, r, next)
		}))
		return pipeline.Step(func(c echo.Context, x *pipeline.Exchange) error {
			p := &passage{c: c, x: x, header: x.Header, outer: *echo.NewResponse(c.Response().Writer, c.Echo())}
			p.outer.Status, p.outer.Committed = c.Response().Status, c.Response().Committed
			func() {
				defer p.leave()
				handler.ServeHTTP(&p.outer, x.Request.WithContext(context.WithValue(x.Request.Context(), key, p)))
			}()
			return p.err
		})
	}
}

type passageKey struct{ _ byte } // with a size, so that each has its own address

// A passage is one request's way through net/http middleware, which may go on from any goroutine.
type passage struct {
	c      echo.Context
	x      *pipeline.Exchange
	header http.Header
	outer  echo.Response // what the middleware has really sent

	mu   sync.Mutex
	over bool
	err  error
}

func (p *passage) enter(w http.ResponseWriter, r *http.Request, next echo.HandlerFunc) {
	p.mu.Lock()
	defer p.mu.Unlock()
	if p.over {
		return
	}
	response := p.c.Response()
	response.Writer, response.Committed, p.x.Header, p.x.Request = w, false, w.Header(), r
	p.c.SetRequest(r)
	if p.err = next(p.c); p.err != nil {
		response.Writer = w
		p.c.Error(p.err)
	}
}

// leave waits for the route, since its echo.Context is about to be used for another request.
func (p *passage) leave() {
	p.mu.Lock()
	defer p.mu.Unlock()
	response := p.c.Response()
	p.over, response.Writer, p.x.Header = true, p.outer.Writer, p.header
	if response.Status != http.StatusSwitchingProtocols { // a hijack goes round the writer
		response.Status, response.Size, response.Committed = p.outer.Status, p.outer.Size, p.outer.Committed
	}
}
