package openapi

import (
	"reflect"

	"github.com/kickgo/kickgo/internal/pipeline"
	"github.com/kickgo/kickgo/kick/routing"
)

var (
	// Hidden leaves a route out of the document. It can still be called.
	Hidden = routing.NewFlag("openapi.hidden")
	// Deprecated tells callers to stop using a route.
	Deprecated = routing.NewFlag("openapi.deprecated")
)

// Description says more about a route than routing.Summary has room for.
func Description(text string) routing.Option { return description(text) }

type description string

func (d description) AttachTo(m *routing.Metadata) { m.Add(d) }

// Problem declares a problem that a route's own code gives, and when. Those that come from
// its input and its guard are listed without it.
func Problem(status int, when string) routing.Option { return refusal{status, when} }

type refusal struct {
	status int
	when   string
}

func (r refusal) AttachTo(m *routing.Metadata) { m.Add(r) }

// Returns declares a response that the handler's type does not show: a raw handler's, or one
// by routing.SetStatus. Out is read as a handler's output is. With the route's own status it
// replaces the response that was derived.
func Returns[Out any](status int, description string) routing.Option {
	like := inner(routing.Get[routing.None, Out]("", nil))
	return outcome{status: status, description: description, reply: like.Reply, out: like.Out, event: like.Event}
}

func (o outcome) AttachTo(m *routing.Metadata) { m.Add(o) }

// Produces gives the media types of a route's text, bytes, file or stream, or of what its raw
// handler writes. Default: text/plain for text, application/octet-stream for bytes, else */*.
func Produces(mediaTypes ...string) routing.Option { return produces(mediaTypes) }

type produces []string

func (p produces) AttachTo(m *routing.Metadata) { m.Add(p) }

// Accepts describes the input of a raw handler, as if it took an In. It does not make Kick
// check that input.
func Accepts[In any]() routing.Option { return accepts{reflect.TypeFor[In]()} }

type accepts struct{ in reflect.Type }

func (a accepts) AttachTo(m *routing.Metadata) { m.Add(a) }

// An Example is a route option that shows a whole call. One that does not fit the route's
// schemas stops boot. For a single field, use the example tag.
type Example struct {
	// Name tells it from the route's other examples. Default: example.
	Name string
	// Request is a JSON body. Default: none is shown.
	Request string
	// Response is what the handler would return as JSON. Default: none is shown.
	Response any
}

// AttachTo adds the example to a route.
func (e Example) AttachTo(m *routing.Metadata) { m.Add(e) }

func inner(r routing.Route) *pipeline.Route { return pipeline.Handle(r).Route() }
