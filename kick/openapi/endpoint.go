package openapi

import (
	"cmp"
	"errors"
	"mime"
	"net/http"
	"reflect"
	"slices"
	"strings"

	"github.com/kickgo/kickgo/internal/boot"
	"github.com/kickgo/kickgo/internal/input"
	"github.com/kickgo/kickgo/internal/pipeline"
	"github.com/kickgo/kickgo/internal/shape"
	"github.com/kickgo/kickgo/kick/routing"
)

// methods are those that OpenAPI 3.1 can describe.
var methods = []string{
	http.MethodGet, http.MethodPost, http.MethodPut, http.MethodPatch, http.MethodDelete, http.MethodHead, http.MethodOptions, http.MethodTrace,
}

// An endpoint is a route, with what its options declare compiled and checked.
type endpoint struct {
	routing.Route
	module   string
	plan     *input.Plan // nil if its input is not known
	outcomes []outcome   // its own comes first

	requests, results examples
}

// An outcome is a response that is not a problem.
type outcome struct {
	status      int
	description string
	reply       pipeline.Reply
	out, event  reflect.Type
	output      *shape.Shape // of out if it is sent as JSON, or of event
}

func newEndpoint(route routing.Route, module string) (*endpoint, error) {
	r := inner(route)
	e := &endpoint{Route: route, module: module, plan: r.Plan}
	err := errors.Join(e.readInput(), e.readOutcomes(), e.checkOptions())
	if err == nil {
		err = e.readExamples()
	}
	return e, r.Site.Within(r.String(), err)
}

func (e *endpoint) readInput() (err error) {
	declared, ok := e.Meta[accepts]()
	switch r := inner(e.Route); {
	case ok && r.Plan != nil:
		return boot.Faultf("openapi.Accepts is for a raw handler, and this one takes a %s", r.In).Fixf("remove it")
	case ok:
		e.plan, err = input.Compile(declared.in, r.Method, r.Params, r.Has(pipeline.IgnoreUnknown), r.Engine.Rules)
	}
	return err
}

func (e *endpoint) readOutcomes() error {
	r, declared := inner(e.Route), e.AllMeta[outcome]()
	if r.Reply != pipeline.ReplyUnknown || len(declared) == 0 {
		e.outcomes = []outcome{{status: r.Status, reply: r.Reply, out: r.Out, event: r.Event, output: cmp.Or(r.Output, r.EventData)}}
	}
	var faults []error
	for _, o := range declared {
		if o.status < 100 || o.status > 599 {
			faults = append(faults, boot.Faultf("openapi.Returns has the status %d, which is not from 100 to 599", o.status))
		}
		if o.reply == pipeline.ReplyJSON || o.event != nil {
			var err error
			o.output, err = shape.Output(cmp.Or(o.event, o.out))
			faults = append(faults, err)
		}
		if at := slices.IndexFunc(e.outcomes, func(wider outcome) bool { return wider.status == o.status }); at >= 0 {
			e.outcomes[at] = o
		} else {
			e.outcomes = append(e.outcomes, o)
		}
	}
	return errors.Join(faults...)
}

func (e *endpoint) checkOptions() error {
	var faults []error
	for _, r := range e.AllMeta[refusal]() {
		if r.status < 400 || r.status > 599 {
			faults = append(faults, boot.Faultf("openapi.Problem has the status %d, which is not from 400 to 599", r.status).
				Fixf("for a success, use openapi.Returns"))
		}
	}
	for _, text := range slices.Concat(e.AllMeta[produces]()...) {
		if media, _, err := mime.ParseMediaType(text); err != nil || !strings.Contains(media, "/") {
			faults = append(faults, boot.Faultf("openapi.Produces has %q, which is not a media type such as text/csv", text))
		}
	}
	for _, s := range e.AllMeta[Scheme]() {
		faults = append(faults, s.check())
	}
	return errors.Join(faults...)
}

func (e *endpoint) tags() []string {
	if tags := e.Tags(); len(tags) > 0 || e.module == "" {
		return tags
	}
	return []string{e.module}
}

func statusText(status int) string { return cmp.Or(http.StatusText(status), "Response") }
