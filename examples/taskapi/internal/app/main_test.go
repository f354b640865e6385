package app_test

import (
	"cmp"
	"fmt"
	"io"
	"reflect"
	"strings"
	"testing"
	"time"

	"go.uber.org/goleak"

	"github.com/kickgo/kickgo/examples/taskapi/internal/app"
	"github.com/kickgo/kickgo/examples/taskapi/internal/config"
	"github.com/kickgo/kickgo/examples/taskapi/internal/tasks"
	"github.com/kickgo/kickgo/kick/di"
	"github.com/kickgo/kickgo/kick/kicktest"
)

func TestMain(m *testing.M) { goleak.VerifyTestMain(m) }

type (
	env    map[string]string
	fields map[string]any
)

func settingsOf(t *testing.T, vars env) config.Settings {
	t.Helper()
	vars["DATABASE_URL"] = cmp.Or(vars["DATABASE_URL"], sqlite(t))
	settings, err := config.Load(vars)
	if err != nil {
		t.Fatal(err)
	}
	return settings
}

func startWith(t *testing.T, vars env, overrides ...di.Provider) *kicktest.App {
	t.Helper()
	settings := settingsOf(t, vars)
	server := app.Config(settings)
	server.Overrides = overrides
	return kicktest.NewWith(t, server, app.Modules(settings), app.Adapters(settings, noConsole)...)
}

var noConsole = app.Console{Out: io.Discard}

const users = "ada:ada-token, ada/read:ada-reads, bob:bob-token, root/admin:root-token"

func create(a *kicktest.App, task fields) tasks.Task {
	return a.Post[tasks.Task](tasks.Path, task)
}

func pathOf(task tasks.Task) string { return fmt.Sprint(tasks.Path, "/", task.ID) }

// titles returns those of the first page that query picks.
func titles(a *kicktest.App, query string) string {
	var all []string
	for _, task := range a.Get[tasks.Page](tasks.Path + query).Data {
		all = append(all, task.Title)
	}
	return strings.Join(all, " ")
}

func equal[T any](t *testing.T, got, want T) {
	t.Helper()
	if !reflect.DeepEqual(got, want) {
		t.Errorf("got %+v, want %+v", got, want)
	}
}

func eventually(t *testing.T, holds func() bool) {
	t.Helper()
	for deadline := time.Now().Add(time.Minute); !holds(); time.Sleep(20 * time.Millisecond) {
		if time.Now().After(deadline) {
			t.Fatal("it never happened")
		}
	}
}

func fails(t *testing.T, result kicktest.Result, want string) {
	t.Helper()
	if !result.IsError || !strings.Contains(result.Text, want) {
		t.Errorf("got %+v, want an error with %q", result, want)
	}
}
