package pipeline

import (
	"cmp"
	"context"
	"errors"
	"log/slog"
	"net/http"
	"strings"

	"github.com/labstack/echo/v4"

	"github.com/kickgo/kickgo/internal/boot"
	"github.com/kickgo/kickgo/internal/input"
	"github.com/kickgo/kickgo/internal/jsonx"
	"github.com/kickgo/kickgo/kick/problem"
)

// statusClientGone is how nginx, and so most dashboards, count a caller who hung up.
const statusClientGone = 499

var problemType = []string{problem.ContentType}

// fail answers with err as a problem, or only logs it if the response has begun.
func (x *Exchange) fail(response *echo.Response, err error) {
	if response.Committed {
		told := x.Err() != nil || errors.Is(err, x.Route.Engine.closing.Err()) // to stop, by the caller or by shutdown
		if x.Failure == nil && !told && !errors.Is(err, http.ErrAbortHandler) {
			x.logError("request failed after its response began", err)
		}
		x.Failure = cmp.Or(x.Failure, err)
		return
	}
	x.Failure = err
	var p problem.Problem
	var data []byte
	if failure := boot.Try(func() (failure error) {
		p = *x.describe(err)
		data, failure = x.encode(&p)
		return failure
	}); failure != nil {
		p, err = problem.Problem{}, errors.Join(err, failure)
		data, _ = x.encode(&p)
	}
	if p.Status >= http.StatusInternalServerError {
		x.logError("request failed", err)
	}

	h := response.Header()
	for _, name := range []string{"Content-Length", "Content-Disposition", "Content-Range", "Etag", "Last-Modified", "Location"} {
		delete(h, name) // they described the answer that is not coming
	}
	if !strings.Contains(h.Get("Cache-Control"), "no-store") {
		delete(h, "Cache-Control")
	}
	if response.Writer == x.writer { // no middleware is left to encode it
		delete(h, "Content-Encoding")
	}
	for name, values := range p.Header {
		h[http.CanonicalHeaderKey(name)] = values[:len(values):len(values)]
	}
	h["Content-Type"] = problemType
	response.WriteHeader(p.Status)
	_, _ = response.Write(data) // a caller who has gone cannot be told
}

// encode completes a copy of a problem, and returns its JSON.
func (x *Exchange) encode(p *problem.Problem) ([]byte, error) {
	if p.Status < http.StatusBadRequest || p.Status > 599 {
		p.Status, p.Title = http.StatusInternalServerError, ""
	}
	if p.Title = cmp.Or(p.Title, http.StatusText(p.Status)); p.Status >= http.StatusInternalServerError {
		p.RequestID = x.ID()
	}
	return jsonx.Marshal(p)
}

// describe says how the caller should see err. The text of an error that was not meant for
// them is never part of that.
func (x *Exchange) describe(err error) *problem.Problem {
	if p, ok := problem.From(err); ok {
		return p
	}
	for _, mapper := range x.Route.mappers {
		if p := mapper(err); p != nil {
			return p
		}
	}
	if over, ok := errors.AsType[*http.MaxBytesError](err); ok {
		return input.TooLarge(over.Limit)
	}
	if fromEcho, ok := errors.AsType[*echo.HTTPError](err); ok {
		p := &problem.Problem{Status: fromEcho.Code}
		if text, ok := fromEcho.Message.(string); ok && p.Status < http.StatusInternalServerError && text != http.StatusText(p.Status) {
			p.Detail = text
		}
		return p
	}
	switch ended := x.ended(); {
	case ended == nil || !errors.Is(err, ended):
		return &problem.Problem{}
	case errors.Is(ended, context.DeadlineExceeded):
		return problem.New(http.StatusGatewayTimeout, "the request took too long")
	}
	return &problem.Problem{Status: statusClientGone, Title: "Client Closed Request"}
}

func (x *Exchange) logError(message string, err error) {
	var text string
	if boot.Try(func() error { text = err.Error(); return nil }) != nil {
		text = "a nil pointer was returned as an error"
	}
	attrs := x.identity([]slog.Attr{slog.String("route", x.Route.String())})
	x.Route.Engine.plain.LogAttrs(x, slog.LevelError, message, append(attrs, slog.String("error", x.Secrets().Redact(text)))...)
}
