package routing

import (
	"context"
	"net/http"

	"github.com/labstack/echo/v4"

	"github.com/kickgo/kickgo/internal/pipeline"
)

// Header returns the response's headers, for a handler or a contributor to add to.
// Outside a request, what is added goes nowhere.
func Header(ctx context.Context) http.Header {
	if x := pipeline.From(ctx); x != nil {
		return x.Header
	}
	return http.Header{}
}

// SetCookie adds a cookie to the response.
func SetCookie(ctx context.Context, cookie *http.Cookie) {
	if text := cookie.String(); text != "" {
		Header(ctx).Add("Set-Cookie", text)
	}
}

// SetStatus gives this response another status than its route's.
func SetStatus(ctx context.Context, code int) {
	if x := pipeline.From(ctx); x != nil {
		x.Status = code
	}
}

var (
	textType  = []string{"text/plain; charset=utf-8"}
	bytesType = []string{"application/octet-stream"}
)

// sender decides at boot how an Out is sent.
func sender[Out any]() (pipeline.Reply, func(*echo.Response, *pipeline.Exchange, *Out) error) {
	switch any((*Out)(nil)).(type) {
	case *None:
		return pipeline.ReplyNone, func(w *echo.Response, x *pipeline.Exchange, _ *Out) error { return x.Send(w, nil, nil) }
	case *string:
		return pipeline.ReplyText, func(w *echo.Response, x *pipeline.Exchange, out *Out) error {
			return x.Send(w, textType, []byte(*any(out).(*string)))
		}
	case *[]byte:
		return pipeline.ReplyBytes, func(w *echo.Response, x *pipeline.Exchange, out *Out) error {
			return x.Send(w, bytesType, *any(out).(*[]byte))
		}
	}
	var zero Out
	switch any(zero).(type) {
	case File, *File:
		return pipeline.ReplyBytes, sendOwn[Out]
	case Stream, *Stream:
		return pipeline.ReplyStream, sendOwn[Out]
	case eventStream:
		return pipeline.ReplyStream, sendEvents[Out]
	case Redirect, *Redirect:
		return pipeline.ReplyRedirect, sendOwn[Out]
	}
	return pipeline.ReplyJSON, jsonSender[Out]()
}

// A selfSender is an output that writes its own response.
type selfSender interface {
	send(*echo.Response, *pipeline.Exchange) error
}

func sendOwn[Out any](w *echo.Response, x *pipeline.Exchange, out *Out) error {
	return any(*out).(selfSender).send(w, x)
}

// A Redirect is an output that sends the caller elsewhere, with 303 unless [Status] or
// [SetStatus] gives another.
type Redirect struct {
	URL string
}

func (r Redirect) send(w *echo.Response, x *pipeline.Exchange) error {
	w.Header().Set("Location", r.URL)
	return x.Send(w, nil, nil)
}
