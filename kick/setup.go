package kick

import (
	"errors"
	"slices"

	"github.com/kickgo/kickgo/internal/boot"
	"github.com/kickgo/kickgo/internal/inject"
	"github.com/kickgo/kickgo/internal/pipeline"
	"github.com/kickgo/kickgo/kick/di"
	"github.com/kickgo/kickgo/kick/routing"
)

// A Phase is a place in every route's chain.
type Phase int

// The phases, in the order that they run.
const (
	// BeforeGlobal is before Config.Middleware.
	BeforeGlobal Phase = iota
	// AfterGlobal is after Config.Middleware. Requests that match no route get this far.
	AfterGlobal
	// AfterContributors is before route middleware, where request values can be read.
	AfterContributors
)

// Setup is what an adapter can add to an app in BeforeMount.
type Setup struct {
	providers []inject.Provider
	phases    [AfterContributors + 1][]*pipeline.Middleware
	global    routing.Options
	undo      []func()
}

// Provide adds services to the container.
func (s *Setup) Provide(providers ...di.Provider) {
	for _, p := range providers {
		s.providers = append(s.providers, inject.Provider(p))
	}
}

// Use adds global middleware in a phase.
func (s *Setup) Use(phase Phase, middleware ...*routing.Middleware) {
	for _, m := range middleware {
		s.phases[phase] = append(s.phases[phase], (*pipeline.Middleware)(m))
	}
}

// Global adds options, such as contributors, to every route, as Module.Global does.
func (s *Setup) Global(opts ...routing.Option) { s.global = append(s.global, opts...) }

// OnFailure runs undo if boot fails, at whatever point. It takes back what an adapter has changed
// outside the app. Such functions run last, in the reverse of the order that they were added.
func (s *Setup) OnFailure(undo func()) { s.undo = append(s.undo, undo) }

func (s *Setup) rollBack() error {
	var errs []error
	for _, undo := range slices.Backward(s.undo) {
		errs = append(errs, boot.Try(func() error { undo(); return nil }))
	}
	return errors.Join(errs...)
}
