package pipeline

import (
	"net/http"
	"net/url"
	"slices"
	"strings"

	"github.com/labstack/echo/v4"

	"github.com/kickgo/kickgo/internal/shape"
	"github.com/kickgo/kickgo/kick/problem"
)

// A Fallback is app-wide metadata. It returns the GET handler of a path that no route has, or nil.
type Fallback func(*http.Request) echo.HandlerFunc

func (e *Engine) fallback(r *http.Request) echo.HandlerFunc {
	for _, fallback := range All[Fallback](e.miss.Load()) {
		if handle := fallback.Value(r); handle != nil {
			return handle
		}
	}
	return nil
}

// answerMiss is the handler of requests that match no route.
func (e *Engine) answerMiss(c echo.Context) error {
	r, probe := c.Request(), e.echo.NewContext(nil, nil)
	var allowed []string
	for _, method := range e.table.methods {
		if e.table.find(probe, method, r.URL) != nil {
			allowed = append(allowed, method)
		}
	}
	if len(allowed) == 0 {
		if handle := e.fallback(r); handle != nil && (r.Method == http.MethodGet || r.Method == http.MethodHead) {
			return handle(c)
		} else if handle != nil {
			allowed = []string{http.MethodGet}
		}
	}
	where := shape.Clip(r.URL.EscapedPath())
	if len(allowed) == 0 {
		trimmed := &url.URL{Path: strings.TrimRight(r.URL.Path, "/")}
		if trimmed.Path != r.URL.Path && e.table.find(probe, r.Method, trimmed) != nil {
			return problem.New(http.StatusNotFound, "there is no route for %s %s; leave out the slash at its end", r.Method, where)
		}
		return problem.New(http.StatusNotFound, "there is no route for %s %s", shape.Clip(r.Method), where)
	}
	if slices.Contains(allowed, http.MethodGet) {
		allowed = append(allowed, http.MethodHead)
	}
	allowed = append(allowed, http.MethodOptions)
	slices.Sort(allowed)
	allow := strings.Join(slices.Compact(allowed), ", ")
	if c.Response().Header().Set("Allow", allow); r.Method == http.MethodOptions {
		return c.NoContent(http.StatusNoContent)
	}
	return problem.New(http.StatusMethodNotAllowed, "%s does not take %s; it takes %s", where, shape.Clip(r.Method), allow)
}
