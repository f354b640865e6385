package inspect

import (
	"cmp"
	"slices"

	"github.com/kickgo/kickgo/internal/pipeline"
	"github.com/kickgo/kickgo/kick/auth"
	"github.com/kickgo/kickgo/kick/routing"
)

// A Route is a mounted route. Its lists are never nil.
type Route struct {
	Method  string   `json:"method"`
	Path    string   `json:"path"`
	Name    string   `json:"name"`
	Summary string   `json:"summary,omitempty"`
	Module  string   `json:"module"`
	Flags   []string `json:"flags"`
	Scopes  []string `json:"scopes"`
	// Builtin marks the routes of Kick's own adapters.
	Builtin bool `json:"builtin"`
	// Guarded says that something contributes auth.Caller, as auth.Guard does.
	Guarded bool `json:"guarded"`
	// Tool is its name as an MCP tool, if it is one.
	Tool string `json:"tool,omitempty"`
	// Site is the file and line of its declaration.
	Site string `json:"site"`
	// Steps are its pipeline, in order, after the defaults that every request passes.
	Steps []Step `json:"steps"`
}

// A Step is one part of a route's pipeline.
type Step struct {
	Kind StepKind `json:"kind"`
	Name string   `json:"name"`
	// Site is empty for Kick's own middleware, and where it is not known.
	Site string `json:"site,omitempty"`
}

// StepKind says what a step does.
type StepKind string

// The kinds of step.
const (
	Global      StepKind = "global"      // the app's middleware
	Contributor StepKind = "contributor" // named for its key
	Middleware  StepKind = "middleware"
	Validate    StepKind = "validate" // named for the input type
	Handler     StepKind = "handler"
	Finish      StepKind = "finish" // of a contributor
)

// RouteOf describes a compiled route.
func RouteOf(route routing.Route) Route {
	r := pipeline.Handle(route).Route()
	return Route{
		Method: r.Method, Path: r.Path, Name: r.Name(), Summary: route.Summary(), Module: r.Module,
		Flags: append([]string{}, route.Flags()...), Scopes: append([]string{}, auth.ScopesOf(route)...),
		Builtin: routing.Builtin.Match(route),
		Guarded: slices.ContainsFunc(r.Keys, func(key *pipeline.Key) bool { return key.Name == "auth.Caller" }),
		Site:    place(r.Site), Steps: stepsOf(r),
	}
}

func stepsOf(r *pipeline.Route) []Step {
	var steps []Step
	outline := r.Outline()
	contribute := func(sources []*pipeline.Source) {
		for _, c := range sources {
			steps = append(steps, Step{Contributor, c.Key.Name, place(c.Site)})
		}
	}
	if r.Preface != nil { // only CORS has one
		steps = append(steps, Step{Kind: Global, Name: "CORS"})
	}
	for _, layer := range outline.Global {
		steps = append(steps, middlewareStep(Global, layer))
	}
	contribute(outline.Early)
	for _, layer := range outline.Own {
		steps = append(steps, middlewareStep(Middleware, layer))
	}
	if r.In != nil && r.In.String() != "routing.None" {
		steps = append(steps, Step{Kind: Validate, Name: cmp.Or(r.In.Name(), "input")})
	}
	contribute(outline.Late)
	steps = append(steps, Step{Handler, cmp.Or(r.Name(), "func"), place(r.Site)})
	for _, c := range slices.Backward(slices.Concat(outline.Early, outline.Late)) {
		if c.Finish != nil {
			steps = append(steps, Step{Finish, c.Key.Name, place(c.Site)})
		}
	}
	return steps
}
