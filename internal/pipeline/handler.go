package pipeline

import (
	"cmp"
	"context"
	"fmt"
	"net/http"
	"reflect"

	"github.com/labstack/echo/v4"

	"github.com/kickgo/kickgo/internal/input"
	"github.com/kickgo/kickgo/internal/jsonx"
)

// Typed returns the innermost step of a typed route: bind, call, send.
func Typed[In, Out any](handle func(context.Context, In) (Out, error), send func(*echo.Response, *Exchange, *Out) error) func(*Route) echo.HandlerFunc {
	return func(r *Route) echo.HandlerFunc {
		binds := len(r.Plan.Shape.Fields) > 0
		return Step(func(c echo.Context, x *Exchange) (err error) {
			call := new(struct { // one allocation for both
				in  In
				out Out
			})
			var spool *input.Spool
			if r.Plan.HasFiles {
				spool = new(input.Spool)
				defer x.discard(spool)
			}
			if binds {
				if err := r.Plan.Bind(reflect.ValueOf(&call.in).Elem(), x.Request, c.ParamValues(), r.BodyLimit, spool); err != nil {
					return err
				}
			}
			x.Input = &call.in
			if err := x.contribute(r.late); err != nil {
				return err
			}
			call.out, err = handle(x.Request.Context(), call.in)
			if err = cmp.Or(x.Unfinished, err); err != nil {
				return err
			}
			x.Status = cmp.Or(x.Status, r.Status)
			return send(c.Response(), x, &call.out)
		})
	}
}

func (x *Exchange) discard(spool *input.Spool) {
	if err := spool.Close(); err != nil {
		x.logError("removing an upload", err)
	}
}

var jsonType = []string{input.JSONType}

// SendJSON answers with v. It is encoded before the response begins, so a value that
// cannot be encoded fails the request whole, and its transaction with it.
func (x *Exchange) SendJSON(response *echo.Response, v any) error {
	buffer := jsonx.NewBuffer()
	defer buffer.Release()
	if err := jsonx.Write(buffer, v); err != nil {
		return fmt.Errorf("encoding the response: %w", err)
	}
	if response.Writer == x.writer || x.finisher != nil && response.Writer == x.finisher && x.finisher.ResponseWriter == x.writer {
		x.Encoded = uint32(len(buffer.Bytes)) //nolint:gosec // a size that wraps round matches no body
	}
	return x.Send(response, jsonType, buffer.Bytes)
}

// Send answers with body, as contentType unless the handler has set its own.
func (x *Exchange) Send(response *echo.Response, contentType []string, body []byte) error {
	if err := x.Conditional(); err != nil {
		return err
	}
	if contentType == nil || x.Status == http.StatusNoContent || x.Status == http.StatusNotModified {
		response.WriteHeader(x.Status)
		return nil
	}
	if h := response.Header(); h["Content-Type"] == nil {
		h["Content-Type"] = contentType
	}
	response.WriteHeader(x.Status)
	_, _ = response.Write(body) // a caller who has gone cannot be told
	return nil
}

// Break records that err cut the response short, and returns it.
func (x *Exchange) Break(response *echo.Response, err error) error {
	x.broken = err != nil && response.Committed
	return err
}
