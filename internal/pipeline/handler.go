package pipeline

import (
	"cmp"
	"context"
	"reflect"

	"github.com/labstack/echo/v4"

	"github.com/kickgo/kickgo/internal/input"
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
