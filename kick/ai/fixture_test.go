package ai_test

import (
	"context"
	"net/http"
	"strings"
	"testing"

	"go.uber.org/goleak"

	"github.com/kickgo/kickgo/internal/expect"
	"github.com/kickgo/kickgo/kick"
	"github.com/kickgo/kickgo/kick/ai"
	"github.com/kickgo/kickgo/kick/ai/aitest"
	"github.com/kickgo/kickgo/kick/auth"
	"github.com/kickgo/kickgo/kick/di"
	"github.com/kickgo/kickgo/kick/kicktest"
	"github.com/kickgo/kickgo/kick/routing"
)

func TestMain(m *testing.M) { goleak.VerifyTestMain(m) }

type (
	args   map[string]any
	routes []routing.Route
)

func (r routes) Routes() []routing.Route { return r }

var people = map[string]auth.Principal{
	"ada": {Subject: "ada", Scopes: []string{"write"}},
	"bob": {Subject: "bob"},
}

func mount(rs routes, opts ...routing.Option) kick.Module {
	return kick.Module{Controllers: []kick.Mount{kick.Controller("/", func() *routes { return &rs }, opts...).Prefix(kick.NoPrefix).Version(kick.NoVersion)}}
}

// A rig is a guarded app with an agent and a scripted model, called as ada.
type rig struct {
	*kicktest.App
	agent *ai.Agent
	model *aitest.Model
	work  chan func(context.Context)
}

func newRig(t *testing.T, options ai.Options, rs routes, adapters ...kick.Adapter) rig {
	t.Helper()
	return newRigWith(t, auth.Tokens(people), options, rs, adapters...)
}

func newRigWith(t *testing.T, verifier auth.Verifier, options ai.Options, rs routes, adapters ...kick.Adapter) rig {
	t.Helper()
	r := rig{model: aitest.Script(), work: make(chan func(context.Context), 1)}
	options.Provider = r.model
	r.agent = ai.Adapter(options)
	work := func(ctx context.Context, _ routing.None) (string, error) { (<-r.work)(ctx); return "", nil }
	module := mount(append(rs, routing.Post("/work", work), routing.Post("/open/work", work, auth.Public)))
	module.Providers, module.Global = []di.Provider{di.Value(verifier)}, []routing.Option{auth.Guard()}
	r.App = kicktest.New(t, []kick.Module{module}, append([]kick.Adapter{r.agent}, adapters...)...).As("ada")
	return r
}

func (r rig) with(app *kicktest.App) rig { r.App = app; return r }

func (r rig) as(token string) rig { return r.with(r.As(token)) }

// inside does work in a request to path.
func (r rig) inside(path string, work func(context.Context)) {
	r.work <- work
	if res := r.Do(http.MethodPost, path, nil); len(r.work) > 0 {
		panic(res)
	}
}

func (r rig) run(run ai.Run, steps ...aitest.Step) (result *ai.Result, err error) {
	if r.model.Add(steps...); run.Prompt == "" {
		run.Prompt = "Go."
	}
	r.inside("/work", func(ctx context.Context) { result, err = r.agent.Run(ctx, run) })
	return result, err
}

// call has the model make one call, and returns what it is told.
func (r rig) call(t *testing.T, run ai.Run, tool string, arguments any) ai.ToolResult {
	t.Helper()
	result, err := r.run(run, aitest.Call(tool, arguments), aitest.Echo)
	if err != nil {
		t.Fatal(err)
	}
	return result.Messages[2].Results[0]
}

func (r rig) lastRequest() ai.Request {
	all := r.model.Requests()
	return all[len(all)-1]
}

// shown returns the names of the tools that the model was last shown.
func (r rig) shown() string {
	var names []string
	for _, spec := range r.lastRequest().Tools {
		names = append(names, spec.Name)
	}
	return strings.Join(names, " ")
}

func tool(name string) ai.Tool { return ai.Tool{Name: name, Description: "For a test."} }

func ok(context.Context, routing.None) (string, error) { return "ok", nil }

func never(t *testing.T) func(context.Context, routing.None) (string, error) {
	return func(context.Context, routing.None) (string, error) {
		t.Error("a route ran that must not")
		return "", nil
	}
}

func fails(t *testing.T, result ai.ToolResult, parts ...string) {
	t.Helper()
	expect.DeepEqual(t, result.IsError, true)
	expect.Contains(t, result.Text, parts...)
}
