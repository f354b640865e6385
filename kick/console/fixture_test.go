package console_test

import (
	"context"
	"encoding/json"
	"errors"
	"net/http"
	"os"
	"testing"

	"github.com/labstack/echo/v4"

	"github.com/kickgo/kickgo/kick"
	"github.com/kickgo/kickgo/kick/auth"
	"github.com/kickgo/kickgo/kick/console"
	"github.com/kickgo/kickgo/kick/di"
	"github.com/kickgo/kickgo/kick/kicktest"
	"github.com/kickgo/kickgo/kick/mcp"
	"github.com/kickgo/kickgo/kick/routing"
)

func TestMain(m *testing.M) {
	if err := os.Setenv("KICK_ENV", "development"); err != nil {
		panic(err)
	}
	m.Run()
}

const writer, reader = "writer-token", "reader-token"

type (
	notes struct{ release chan struct{} }
	note  struct {
		Text string `json:"text" validate:"required" mcpheader:"Text"`
	}
)

func (*notes) Add(ctx context.Context, in note) (note, error) {
	switch in.Text {
	case "panic":
		panic("no ink")
	case "fail":
		return note{}, errors.New("the store refused " + writer)
	}
	return note{in.Text + " at " + routing.ClientOf(ctx).Origin()}, nil
}

func (n *notes) Routes() []routing.Route {
	return []routing.Route{
		routing.Post("/", n.Add, auth.Scopes("write"), routing.IgnoreUnknown, routing.Status(201), mcp.Tool{Name: "add", Description: "Add a note."}),
		routing.Handle(http.MethodGet, "/shared/:token", func(c echo.Context) error { return c.NoContent(http.StatusNoContent) }),
		routing.Get("/slow", func(context.Context, routing.None) (string, error) { <-n.release; return "", nil }),
	}
}

func newNotes(server *mcp.Server, release chan struct{}) (*notes, error) {
	return &notes{release}, server.RegisterProvider(mcp.ToolProvider{Name: "custom", Tools: []mcp.CustomTool{
		mcp.NewTool(mcp.Tool{Name: "post", Description: "Post a note to a path."}, func(ctx context.Context, in note) (note, error) {
			return mcp.FetchJSON[note](ctx, http.MethodPost, in.Text, note{"posted"})
		}),
		mcp.NewTool(mcp.Tool{Name: "get", Description: "Get a path."}, func(ctx context.Context, in note) (any, error) {
			return mcp.FetchJSON[any](ctx, http.MethodGet, in.Text, nil)
		}),
	}})
}

func boot(t *testing.T, config kick.Config, options console.Options) *kicktest.App {
	t.Helper()
	tokens := auth.Tokens(map[string]auth.Principal{writer: {Subject: "ada", Scopes: []string{"write"}}, reader: {Subject: "bob"}})
	return kicktest.NewWith(t, config, []kick.Module{{
		Name: "notes", Global: []routing.Option{auth.Guard()},
		Providers:   []di.Provider{di.Value(tokens), di.Value(make(chan struct{}))},
		Controllers: []kick.Mount{kick.Controller("/notes", newNotes)},
	}}, console.Adapter(options), mcp.Adapter(mcp.Options{Name: "notes", Path: "/mcp", Auth: &mcp.Auth{}}))
}

func newApp(t *testing.T) *kicktest.App {
	t.Helper()
	return boot(t, kick.Config{}, console.Options{})
}

func asPage(app *kicktest.App) *kicktest.App { return app.WithHeader("Kick-Console", "1") }

type call struct {
	ID, Parent, Status                     int
	BodySize                               int
	Route, Tool, URL, Subject, Body, Error string
	Headers                                [][2]string
}

type update struct {
	Calls  []call
	Oldest int
}

// follow returns a function that waits for the next update.
func follow(t *testing.T, app *kicktest.App) func() (update, error) {
	t.Helper()
	res, err := asPage(app).Client().Get("http://localhost/_kick/api/calls")
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(func() { _ = res.Body.Close() })
	decoder := json.NewDecoder(res.Body)
	return func() (u update, err error) {
		err = decoder.Decode(&u)
		return u, err
	}
}

// ended returns the kept calls, once none is running but a session's own stream.
func ended(t *testing.T, app *kicktest.App) []call {
	t.Helper()
	next, all := follow(t, app), map[int]call{}
	for {
		u, err := next()
		if err != nil {
			t.Fatal(err)
		}
		for _, c := range u.Calls {
			all[c.ID] = c
		}
		var list []call
		running := false
		for id := u.Oldest; all[id].ID != 0; id++ {
			list, running = append(list, all[id]), running || all[id].Status == 0 && all[id].Route != "/mcp"
		}
		if !running {
			return list
		}
	}
}
