package inspect_test

import (
	"context"
	"fmt"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/labstack/echo/v4"

	"github.com/kickgo/kickgo/internal/inspect"
	"github.com/kickgo/kickgo/kick"
	"github.com/kickgo/kickgo/kick/auth"
	"github.com/kickgo/kickgo/kick/di"
	"github.com/kickgo/kickgo/kick/kicktest"
	"github.com/kickgo/kickgo/kick/mcp"
	"github.com/kickgo/kickgo/kick/middleware"
	"github.com/kickgo/kickgo/kick/openapi"
	"github.com/kickgo/kickgo/kick/routing"
)

type (
	store struct{}
	notes struct{}
	note  struct {
		Text string `json:"text"`
	}
)

func newNotes(*store) *notes { return &notes{} }

func audit(next echo.HandlerFunc) echo.HandlerFunc { return next }

func tagging(tag string) echo.MiddlewareFunc {
	return func(next echo.HandlerFunc) echo.HandlerFunc {
		return func(c echo.Context) error { c.Set("tag", tag); return next(c) }
	}
}

func (*notes) Add(_ context.Context, in note) (note, error) { return in, nil }

func (n *notes) Routes() []routing.Route {
	tx := routing.Contribute(routing.NewKey[int]("tx"), func(context.Context, routing.None) (int, error) { return 0, nil }).
		AfterValidation().Finish(func(context.Context, int, error) error { return nil })
	return []routing.Route{
		routing.Post("/", n.Add, tx, auth.Scopes("write"), routing.Use(tagging("a")), mcp.Tool{Name: "add", Description: "Add."}),
		routing.Put("/", n.Add, auth.Public),
	}
}

func boot(t *testing.T, adapters ...kick.Adapter) *kicktest.App {
	t.Helper()
	return kicktest.NewWith(t, kick.Config{Middleware: []echo.MiddlewareFunc{audit}}, []kick.Module{{
		Name: "notes", Global: []routing.Option{auth.Guard()},
		Providers:   []di.Provider{di.Value(&store{}), di.Value(auth.Tokens(nil))},
		Controllers: []kick.Mount{kick.Controller("/notes", newNotes)},
	}}, adapters...)
}

func equal(t *testing.T, got any, want string) {
	t.Helper()
	if text := fmt.Sprint(got); text != want {
		t.Errorf("got  %s\nwant %s", text, want)
	}
}

func TestARoutesStepsAreNamedInTheOrderThatTheyRun(t *testing.T) {
	t.Parallel()
	rate := middleware.Rate{Requests: 1, Per: time.Second}
	app := inspect.Of(boot(t, middleware.Adapter(middleware.Options{
		Hosts: []string{"a.test"}, CORS: middleware.CORSPolicy{Origins: []string{"https://a.test"}}, Compression: &middleware.Compress{},
		RateLimit: middleware.Limits{PerCaller: rate, PerAddress: rate}, Timeout: time.Second,
	})))
	var steps []string
	for _, step := range app.Routes[0].Steps {
		steps = append(steps, string(step.Kind)+" "+step.Name)
	}
	equal(t, strings.Join(steps, ", "), "global CORS, global allowed hosts, global cross-site check, global rate limit, global compression, global timeout, "+
		"global audit, contributor auth.Caller, middleware rate limit, middleware scopes, middleware tagging, validate note, contributor tx, handler notes.Add, finish tx")
}

func TestARouteSaysWhoseItIsAndWhoMayCallIt(t *testing.T) {
	t.Parallel()
	app := inspect.Of(boot(t))
	guarded, open := app.Routes[0], app.Routes[1]
	equal(t, []any{guarded.Method, guarded.Path, guarded.Module, guarded.Guarded, guarded.Scopes}, "[POST /api/v1/notes notes true [write]]")
	equal(t, []any{open.Guarded, open.Flags, strings.HasPrefix(open.Site, "inspect_test.go:")}, "[false [auth.public] true]")
	equal(t, app.MCP == nil && app.OpenAPI == nil, "true")
}

func TestTheGraphLinksAProviderToItsNeeds(t *testing.T) {
	t.Parallel()
	all := inspect.Of(boot(t)).Providers
	p := all[slices.IndexFunc(all, func(p inspect.Provider) bool { return p.Constructor == "newNotes" })]
	equal(t, []any{p.ID, p.Module, p.Needs}, "[*inspect_test.notes notes [*inspect_test.store]]")
	equal(t, strings.Contains(fmt.Sprint(all), "rules.Engine"), "false")
}

func TestAdaptersAddTheDocumentAndTheToolsThatThereAreNow(t *testing.T) {
	t.Parallel()
	server := mcp.Adapter(mcp.Options{Name: "n"})
	booted := boot(t, server, openapi.Adapter(openapi.Options{}))
	late := mcp.NewTool(mcp.Tool{Name: "late", Description: "Late."}, (&notes{}).Add)
	if err := server.RegisterProvider(mcp.ToolProvider{Name: "p", Tools: []mcp.CustomTool{late}}); err != nil {
		t.Fatal(err)
	}
	app := inspect.Of(booted)
	add, custom := app.MCP.Tools[0], app.MCP.Tools[1]
	equal(t, []any{app.Routes[0].Tool, add.Scopes, add.Custom, custom.Name, custom.Custom, custom.Route.Guarded}, "[add [write] false late true true]")
	equal(t, strings.Contains(string(app.OpenAPI), "/api/v1/notes"), "true")
}
