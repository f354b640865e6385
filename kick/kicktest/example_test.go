package kicktest_test

import (
	"context"
	"fmt"
	"io"
	"net/http"
	"runtime"
	"slices"
	"testing"

	"github.com/kickgo/kickgo/kick"
	"github.com/kickgo/kickgo/kick/auth"
	"github.com/kickgo/kickgo/kick/di"
	"github.com/kickgo/kickgo/kick/kicktest"
	"github.com/kickgo/kickgo/kick/mcp"
	"github.com/kickgo/kickgo/kick/routing"
)

type Task struct {
	Title string `json:"title" validate:"required"`
	Owner string `json:"owner"`
}

// A Store lists the titles of the tasks.
type Store []string

type Controller struct{ store Store }

func (c Controller) Routes() []routing.Route {
	return []routing.Route{
		routing.Get("/", c.List),
		routing.Post("/", c.Create, mcp.Tool{Name: "create_task", Description: "Add a task."}),
	}
}

func (c Controller) List(context.Context, routing.None) (Store, error) { return c.store, nil }

func (Controller) Create(ctx context.Context, in Task) (Task, error) {
	in.Owner = auth.Caller.Get(ctx).Subject
	return in, nil
}

var Tasks = kick.Module{
	Providers:   []di.Provider{di.Value(Store{"Real"}), di.Value(auth.Tokens(map[string]auth.Principal{"ada-token": {Subject: "ada"}}))},
	Global:      []routing.Option{auth.Guard()},
	Controllers: []kick.Mount{kick.Controller("/tasks", func(s Store) Controller { return Controller{s} })},
}

// A standIn plays the *testing.T that an Example lacks, and notes why it failed.
type standIn struct {
	testing.TB
	ctx      context.Context
	failure  string
	cleanups []func()
}

func (t *standIn) Helper()                           {}
func (t *standIn) Output() io.Writer                 { return io.Discard }
func (t *standIn) Context() context.Context          { return t.ctx }
func (t *standIn) Cleanup(f func())                  { t.cleanups = append(t.cleanups, f) }
func (t *standIn) Fatal(args ...any)                 { t.Fatalf("%s", fmt.Sprint(args...)) }
func (t *standIn) Errorf(format string, args ...any) { t.failure += fmt.Sprintf(format, args...) }

func (t *standIn) Fatalf(format string, args ...any) {
	t.Errorf(format, args...)
	runtime.Goexit()
}

// run runs test as package testing would, and returns its failure or "".
func run(test func(t testing.TB)) string {
	ctx, cancel := context.WithCancel(context.Background())
	t, done := &standIn{ctx: ctx}, make(chan struct{})
	go func() {
		defer close(done)
		test(t)
	}()
	<-done
	cancel()
	for _, cleanup := range slices.Backward(t.cleanups) {
		cleanup()
	}
	return t.failure
}

func Example() {
	fmt.Print(run(func(t testing.TB) {
		app := kicktest.New(t, []kick.Module{Tasks})
		ada := app.As("ada-token")

		task := ada.Post[Task]("/api/v1/tasks", Task{Title: "Paint"})
		refusal := ada.Do(http.MethodPost, "/api/v1/tasks", `{}`).Problem(http.StatusUnprocessableEntity)
		fmt.Println(task.Owner, refusal.Errors)
	}))
	// Output: ada [{title is required}]
}

func ExampleNewWith() {
	fmt.Print(run(func(t testing.TB) {
		config := kick.Config{Overrides: []di.Provider{di.Value(Store{"Fake"})}}
		app := kicktest.NewWith(t, config, []kick.Module{Tasks})
		fmt.Println(app.As("ada-token").Get[[]string]("/api/v1/tasks"))
	}))
	// Output: [Fake]
}

func ExampleApp_MCP() {
	fmt.Print(run(func(t testing.TB) {
		app := kicktest.New(t, []kick.Module{Tasks}, mcp.Adapter(mcp.Options{Name: "task-api", Auth: &mcp.Auth{}}))
		session := app.As("ada-token").MCP(kicktest.Modern)

		task := session.Call[Task]("create_task", map[string]any{"title": "Paint"})
		fmt.Println(session.ToolNames(), task.Owner, session.Do("create_task", `{}`).IsError)
	}))
	// Output: [create_task] ada true
}
