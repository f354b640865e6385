package pipeline

import (
	"context"
	"errors"
	"net/http"

	"github.com/kickgo/kickgo/internal/input"
)

// An Exchange is one request on its way through a route, and the root of its context.
// It is never pooled, since a handler may keep its context.
type Exchange struct {
	context.Context

	Route   *Route
	Request *http.Request // as the step that is running sees it
	Client  Client
	Header  http.Header // of the response
	Status  int         // what the handler asked for, or 0
	Input   any         // a pointer to the valid input, for late contributors

	// Verified is a credential that has been checked, here or by the request that made this one.
	Verified *Verified
	// Tool and Call are set on the inner request of a tool call.
	Tool string
	Call any
	// Unfinished, once set, is the request's outcome whatever the handler returns.
	Unfinished error
	// Failure is the error that the request ended with.
	Failure error
	// Trace is the request's span, if the app has an Observer.
	Trace *Trace

	// Encoded is the size of the JSON that a typed route wrote straight to the client.
	Encoded uint32

	inner    bool      // made in process, so it inherits no context values
	broken   bool      // failed after part of the response was sent
	values   *value    // the latest
	id       [1]string // an array, so that it can be a header's value
	finisher *finisher
	writer   http.ResponseWriter
	request  http.Request
	body     input.Body
}

// Verified is the result of checking a credential. It holds only for the same verifier,
// credential and host.
type Verified struct {
	Verifier   any
	Credential string
	Host       string
	Principal  any
}

// A Key names a request value, and is known by its address.
type Key struct{ Name string }

type value struct {
	key     *Key
	value   any
	earlier *value
}

type exchangeKey struct{}

// From returns the exchange that ctx belongs to, or nil.
func From(ctx context.Context) *Exchange {
	if x, ok := ctx.(*Exchange); ok {
		return x
	}
	x, _ := ctx.Value(exchangeKey{}).(*Exchange)
	return x
}

// ID returns the request's id.
func (x *Exchange) ID() string { return x.id[0] }

// Value answers for request values itself, so that none passes from one request to another.
func (x *Exchange) Value(key any) any {
	switch key := key.(type) {
	case exchangeKey:
		return x
	case *Key:
		for v := x.values; v != nil; v = v.earlier {
			if v.key == key {
				return v.value
			}
		}
		return nil
	}
	if x.Trace != nil {
		if v := x.Trace.Values.Value(key); v != nil {
			return v
		}
	}
	if x.inner {
		return nil
	}
	return x.Context.Value(key)
}

// Put gives the request a value.
func (x *Exchange) Put(key *Key, v any) { x.values = &value{key, v, x.values} }

// InProcess reports whether x was made by Fetch or Dispatch, and did not come from outside.
func (x *Exchange) InProcess() bool { return x.inner }

// Parent returns the request to the same app that made x, or nil.
func (x *Exchange) Parent() *Exchange {
	if !x.inner {
		return nil
	}
	if parent := From(x.Context); parent != nil && parent.Route.Engine == x.Route.Engine {
		return parent
	}
	return nil
}

// AfterFunc lets derived contexts follow an inner request without a goroutine each.
func (x *Exchange) AfterFunc(f func()) (stop func() bool) { return context.AfterFunc(x.Context, f) }

// ended says why the request is over, if it is. Of a context that middleware derived only the
// deadline counts, since middleware cancels its own on the way out of every request.
func (x *Exchange) ended() error {
	if err := x.Request.Context().Err(); errors.Is(err, context.DeadlineExceeded) {
		return err
	}
	return x.Err()
}

// Body returns the exact bytes of the request's body.
func (x *Exchange) Body() ([]byte, error) { return input.Bytes(x.Request, x.Route.limit()) }
