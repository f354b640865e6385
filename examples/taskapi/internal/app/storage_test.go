package app_test

import (
	"errors"
	"log/slog"
	"os"
	"path/filepath"
	"strings"
	"sync"
	"testing"

	"github.com/kickgo/kickgo/examples/taskapi/internal/app"
	"github.com/kickgo/kickgo/examples/taskapi/internal/tasks"
	"github.com/kickgo/kickgo/examples/taskapi/internal/tenant"
	"github.com/kickgo/kickgo/kick"
	"github.com/kickgo/kickgo/kick/di"
	"github.com/kickgo/kickgo/kick/kicktest"
)

var (
	quiet = kick.Config{Logger: slog.New(slog.DiscardHandler)}
	owner = tasks.Owner{Tenant: tenant.Local, User: "ada"}
)

func TestTheDatabaseIsAPrivateFileOfExactlyThatName(t *testing.T) {
	t.Parallel()
	file := filepath.Join(t.TempDir(), "new dir", "my tasks?v=1#2 %41.db")
	create(startWith(t, env{"DATABASE_URL": file, "TASKAPI_TOKENS": users}).As("ada-token"), fields{"title": "Tea"})
	for _, name := range []string{file, file + "-wal"} {
		if info, err := os.Stat(name); err != nil || info.Size() == 0 || info.Mode().Perm() != 0o600 {
			t.Errorf("%s: %+v, %v", name, info, err)
		}
	}
}

func TestAFileThatIsNoDatabaseStopsBoot(t *testing.T) {
	t.Parallel()
	settings := settingsOf(t, env{"TASKAPI_TOKENS": users})
	equal(t, os.WriteFile(settings.Database, []byte(strings.Repeat("notes\n", 100)), 0o600), nil)
	if _, err := quiet.Bootstrap(app.Modules(settings), app.Adapters(settings, noConsole)...); err == nil || !strings.Contains(err.Error(), "opening the database "+settings.Database) {
		t.Errorf("got %v", err)
	}
}

func TestServicesThatShareAFileStartAndWriteTogether(t *testing.T) {
	t.Parallel()
	const services, writers, writes = 3, 5, 6
	vars := env{"TASKAPI_TOKENS": users}
	settings := settingsOf(t, vars)
	var running sync.WaitGroup
	for range services {
		running.Go(func() {
			service, err := quiet.Bootstrap(app.Modules(settings), app.Adapters(settings, noConsole)...)
			if err != nil {
				t.Error(err)
				return
			}
			store, _ := di.Resolve[tasks.Store](service.Container())
			var writing sync.WaitGroup
			for range writers {
				writing.Go(func() {
					for range writes {
						_, createErr := store.Create(t.Context(), owner, tasks.Task{Title: "x"})
						_, updateErr := store.Update(t.Context(), owner, 1, func(task *tasks.Task) error { task.Priority++; return nil })
						equal(t, errors.Join(createErr, updateErr), nil)
					}
				})
			}
			writing.Wait()
			equal(t, service.Shutdown(t.Context()), nil)
		})
	}
	running.Wait()
	page := kicktest.Get[tasks.Page](startWith(t, vars).As("ada-token"), tasks.Path)
	equal(t, *page.Meta.Total, services*writers*writes)
	equal(t, page.Data[0].Priority, services*writers*writes) // no update was lost
}

func TestABulkDeleteSparesATaskThatWasJustReopened(t *testing.T) {
	t.Parallel()
	ada := start(t)
	create(ada, fields{"title": "done", "done": true})
	create(ada, fields{"title": "reopened"})
	create(ada, fields{"title": "unconfirmed", "done": true})
	create(ada.As("bob-token"), fields{"title": "bob's", "done": true})
	store, _ := di.Resolve[tasks.Store](ada.Container())
	deleted, err := store.DeleteDone(t.Context(), owner, []int64{1, 2, 4})
	equal(t, err, nil)
	equal(t, deleted, []int64{1})
}
