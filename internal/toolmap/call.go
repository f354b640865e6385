package toolmap

import (
	"context"
	"errors"
	"net/http"
	"time"

	"github.com/kickgo/kickgo/internal/jsonx"
	"github.com/kickgo/kickgo/internal/pipeline"
	"github.com/kickgo/kickgo/kick/problem"
)

// Limits bound one call.
type Limits struct {
	Timeout time.Duration // none if zero
	Result  int           // bytes
}

// Call runs the route with arguments. In describes the caller; Call adds the rest.
func (a *Action) Call(ctx context.Context, arguments []byte, in *pipeline.Inner, limits Limits) *Response {
	res := &Response{header: http.Header{}, body: jsonx.NewBuffer(), limit: limits.Result}
	if err := a.build(arguments, in); err != nil {
		return res.refuse(err)
	}
	if limits.Timeout <= 0 {
		return a.dispatch(ctx, in, res)
	}
	return a.dispatchWithin(ctx, limits.Timeout, *in, res)
}

// dispatchWithin answers on time even if the handler ignores its context. The handler's
// goroutine then keeps res to itself.
func (a *Action) dispatchWithin(ctx context.Context, timeout time.Duration, in pipeline.Inner, res *Response) *Response {
	ctx, cancel := context.WithTimeout(ctx, timeout)
	defer cancel()
	done := make(chan *Response, 1)
	go func() { done <- a.dispatch(ctx, &in, res) }()
	select {
	case <-done:
		res.TimedOut = res.Status >= http.StatusInternalServerError && errors.Is(ctx.Err(), context.DeadlineExceeded)
		return res
	case <-ctx.Done():
		left := &Response{header: http.Header{}, body: jsonx.NewBuffer(), TimedOut: errors.Is(ctx.Err(), context.DeadlineExceeded)}
		return left.refuse(problem.New(http.StatusGatewayTimeout, "the call ended before the route answered"))
	}
}

func (a *Action) dispatch(ctx context.Context, in *pipeline.Inner, res *Response) *Response {
	if a.Route.Plan == nil { // only when it answers can a raw handler be seen to be a stream
		ctx, res.stop = context.WithCancel(ctx)
		defer res.stop()
	}
	x, whole := a.Route.Dispatch(ctx, in, (*recorder)(res))
	if x == nil {
		var faults []problem.FieldError
		for _, arg := range a.Arguments[:len(a.Route.Params)] {
			faults = append(faults, problem.FieldError{Field: arg.Name, Message: "has a value that is reserved for another route"})
		}
		return res.refuse(problem.Invalid(faults...))
	}
	(*recorder)(res).WriteHeader(http.StatusOK)
	res.Failure, res.Broken = x.Failure, res.Broken || !whole
	res.Encoded = x.Encoded > 0 && int(x.Encoded) == len(res.body.Bytes)
	if a.renamed && res.Status == http.StatusUnprocessableEntity {
		a.rename(res)
	}
	return res
}
