package pipeline

import (
	"context"
	"net/netip"
	"reflect"

	"github.com/labstack/echo/v4"

	"github.com/kickgo/kickgo/internal/boot"
	"github.com/kickgo/kickgo/internal/input"
	"github.com/kickgo/kickgo/internal/shape"
	"github.com/kickgo/kickgo/kick/problem"
)

// A Route is declared by the user, then copied and completed when it is mounted.
type Route struct {
	Site    boot.Site
	Method  string
	Path    string
	Func    boot.Func
	Meta    Metadata
	In, Out reflect.Type // nil for a raw handler
	Reply   Reply
	Event   reflect.Type // the data of each event, if Reply is a stream of server-sent events
	// Handler makes the innermost step for the mounted route. It is nil if the user's was.
	Handler func(*Route) echo.HandlerFunc

	Engine     *Engine
	Module     string
	Controller string // its type's name
	Params     []string
	Plan       *input.Plan  // nil for a raw handler
	Output     *shape.Shape // nil unless Reply is JSON
	EventData  *shape.Shape // of Event; a Go string is sent as text, and all else as JSON
	Status     int
	BodyLimit  int64
	// LimitNow, if set, replaces BodyLimit on a route whose limit changes while the app runs.
	// Such a route refuses a declared length that is over it in its own words.
	LimitNow func() int64
	Faulty   bool
	// Gateway marks the MCP endpoint, which has its own origin rules and dispatches to other routes.
	Gateway bool
	// Preface, if set, adds headers that even a request that is refused before its chain gets.
	Preface func(*Exchange)
	// Late, if set, answers for a request that is still running a moment after it was Overdue.
	Late *problem.Problem
	// Meter, if set on a Gateway, counts a request that it answers itself, and may refuse it.
	Meter func(ctx context.Context, addr netip.Addr, subject string) *problem.Problem
	Keys  []*Key // those that it has a contributor for

	routed  bool // has a place in the router
	chain   echo.HandlerFunc
	late    []contribution
	outline Outline
	mappers []MapError
}

// Reply is the sort of answer that a route gives.
type Reply uint8

// The sorts of answer.
const (
	ReplyUnknown Reply = iota // a raw handler's
	ReplyNone
	ReplyJSON
	ReplyText
	ReplyBytes
	ReplyRedirect
	ReplyStream
)

func (r *Route) String() string { return r.Method + " " + r.Path }

// Routed reports whether r has a place in the router, which a custom MCP tool has not.
func (r *Route) Routed() bool { return r.routed }

func (r *Route) limit() int64 {
	if r.LimitNow != nil {
		return r.LimitNow()
	}
	return r.BodyLimit
}

// Name returns the name that was given, else Controller.Method, else the function's name.
// It is empty for an unnamed function literal.
func (r *Route) Name() string {
	if name, ok := Last[Name](r); ok {
		return string(name)
	}
	switch {
	case r.Func.Receiver == "":
		return r.Func.Name
	case r.Controller != "":
		return r.Controller + "." + r.Func.Name
	}
	return r.Func.Receiver + "." + r.Func.Name
}

// A Handle is a Route with nothing exported, from which routing.Route is defined.
type Handle struct{ route *Route }

// Handle returns r's handle.
func (r *Route) Handle() Handle { return Handle{r} }

// Route returns the route behind h, or an empty one.
func (h Handle) Route() *Route {
	if h.route == nil {
		return &Route{}
	}
	return h.route
}
