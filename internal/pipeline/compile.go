package pipeline

import (
	"cmp"
	"errors"
	"net/http"
	"slices"

	"github.com/labstack/echo/v4"

	"github.com/kickgo/kickgo/internal/boot"
	"github.com/kickgo/kickgo/internal/input"
	"github.com/kickgo/kickgo/internal/rules"
	"github.com/kickgo/kickgo/internal/shape"
)

// Mount completes a declared route under prefix and adds it to the router. Outer is the
// metadata of its app, module and controller. The route comes back even with faults, so
// that adapters can add theirs to the same report.
func (e *Engine) Mount(declared *Route, prefix, controller string, outer Metadata) (*Route, error) {
	r := *declared
	r.Path, r.Controller, r.routed = JoinPath(prefix, r.Path), controller, true
	var patternFault error
	if r.Params, patternFault = parsePattern(r.Path); patternFault == nil {
		patternFault = e.table.add(&r)
	}
	global := e.Global
	if r.Has(Builtin) {
		outer = Metadata{}
	}
	r.Meta.entries = slices.Concat(outer.entries, r.Meta.entries)
	if r.Has(SkipMiddleware) {
		global = nil
	}
	err := errors.Join(patternFault, boot.Try(func() error { return e.compile(&r, global) }))
	r.settle(err)
	return &r, r.Site.Within(r.String(), err)
}

// Prepare completes a route that has no place in the router, and can only be dispatched to.
// It skips global middleware, which the request that leads to it has already been through.
func (e *Engine) Prepare(declared *Route, subject string, outer Metadata) (*Route, error) {
	r := *declared
	r.Meta.entries = slices.Concat(outer.entries, r.Meta.entries)
	err := boot.Try(func() error { return e.compile(&r, nil) })
	r.settle(err)
	return &r, r.Site.Within(subject, err)
}

// settle keeps a faulty route from running, since its chain may lack a guard.
func (r *Route) settle(fault error) {
	if r.Faulty = fault != nil; r.Faulty {
		r.chain = func(echo.Context) error { return errors.New("the route has a fault: " + fault.Error()) }
	}
}

func mappersOf(r *Route) (narrowestFirst []MapError) {
	for _, mapper := range slices.Backward(All[MapError](r)) {
		narrowestFirst = append(narrowestFirst, mapper.Value)
	}
	return narrowestFirst
}

func (e *Engine) compile(r *Route, global []*Middleware) error {
	e.making.Lock()
	defer e.making.Unlock()

	limit, _ := Last[BodyLimit](r)
	r.Engine, r.BodyLimit, r.mappers = e, cmp.Or(int64(limit), e.BodyLimit), mappersOf(r)
	if r.Handler == nil {
		return boot.Faultf("the handler is nil")
	}
	faults := []error{r.plan(e.Rules)}

	var own []*Middleware
	if !r.Has(Builtin) {
		own = slices.Clone(e.Inner)
	}
	for _, m := range All[*Middleware](r) {
		own = append(own, m.Value)
	}
	early, contributorFault := e.contributions(r)
	chain, inner, ownFault := e.wrap(r, r.Handler(r), own)
	chain, outer, globalFault := e.wrap(r, contributing(early, r.late, chain), global)
	r.chain, r.outline = chain, Outline{Global: outer, Early: sourcesOf(early), Own: inner, Late: sourcesOf(r.late)}
	return errors.Join(append(faults, contributorFault, ownFault, globalFault)...)
}

// plan works out how r reads its input and writes its output.
func (r *Route) plan(engine *rules.Engine) error {
	var inFault, outFault, statusFault, limitFault error
	if r.In != nil {
		r.Plan, inFault = input.Compile(r.In, r.Method, r.Params, r.Has(IgnoreUnknown), engine)
		inFault = errors.Join(inFault, r.Plan.Fits(r.BodyLimit))
	}
	if r.Reply == ReplyJSON {
		r.Output, outFault = shape.Output(r.Out)
	} else if r.Event != nil {
		r.EventData, outFault = shape.Output(r.Event)
	}
	status, _ := Last[Status](r)
	switch r.Status = int(status); {
	case r.Status == 0 && r.Reply == ReplyNone:
		r.Status = http.StatusNoContent
	case r.Status == 0 && r.Reply == ReplyRedirect:
		r.Status = http.StatusSeeOther
	case r.Status == 0:
		r.Status = http.StatusOK
	case r.Status < 200 || r.Status > 399:
		statusFault = boot.Faultf("the status %d is not one of success", r.Status).Fixf("for a failure, return problem.New")
	case r.Status == http.StatusNoContent && r.Reply != ReplyNone && r.Reply != ReplyUnknown:
		statusFault = boot.Faultf("the status 204 has no body, but the handler returns %s", r.Out).Fixf("return routing.None")
	}
	if r.BodyLimit < 0 {
		limitFault = boot.Faultf("the body limit %d is negative", r.BodyLimit)
	}
	return errors.Join(inFault, outFault, statusFault, limitFault)
}
