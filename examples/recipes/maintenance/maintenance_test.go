package maintenance_test

import (
	"context"
	"fmt"
	"net/http"
	"strings"
	"testing"

	"github.com/kickgo/kickgo/examples/recipes/maintenance"
	"github.com/kickgo/kickgo/kick"
	"github.com/kickgo/kickgo/kick/di"
	"github.com/kickgo/kickgo/kick/kicktest"
	"github.com/kickgo/kickgo/kick/mcp"
	"github.com/kickgo/kickgo/kick/routing"
)

type controller []routing.Route

func (c controller) Routes() []routing.Route { return c }

func modules(routes ...routing.Route) []kick.Module {
	return []kick.Module{{Controllers: []kick.Mount{kick.Controller("/", func() controller { return routes })}}}
}

func ok(context.Context, routing.None) (string, error) { return "ok", nil }

func TestTheSwitchStopsWritesByRouteAndByTool(t *testing.T) {
	t.Parallel()
	app := kicktest.New(t, modules(
		routing.Get("/notes", ok, mcp.Tool{Name: "read", Description: "Read."}),
		routing.Post("/notes", ok, mcp.Tool{Name: "write", Description: "Write."}),
		routing.Post("/login", ok, maintenance.Exempt),
	), maintenance.Adapter(), mcp.Adapter(mcp.Options{Name: "notes"}))
	on, err := di.Resolve[*maintenance.Switch](app.Container())
	if err != nil {
		t.Fatal(err)
	}
	session := app.MCP(kicktest.Modern)
	for state, want := range map[bool]string{false: "false 200 200 false false", true: "true 503 200 true false"} {
		on.Store(state)
		got := fmt.Sprint(app.Get[bool]("/maintenance"),
			app.Do(http.MethodPost, "/api/v1/notes", nil).Status, app.Do(http.MethodPost, "/api/v1/login", nil).Status,
			session.Do("write", nil).IsError, session.Do("read", nil).IsError)
		if got != want {
			t.Errorf("got %s, want %s", got, want)
		}
	}
}

func TestAFlagThatDoesNothingStopsBoot(t *testing.T) {
	t.Parallel()
	_, err := kick.Bootstrap(modules(routing.Get("/notes", ok, maintenance.Exempt)), maintenance.Adapter())
	if text := fmt.Sprint(err); !strings.Contains(text, "maintenance_test.go:") || !strings.Contains(text, "does nothing on a GET") {
		t.Errorf("got %s", text)
	}
}
