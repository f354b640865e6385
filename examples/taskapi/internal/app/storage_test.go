package app_test

import (
	"errors"
	"log/slog"
	"os"
	"path/filepath"
	"strings"
	"sync"
	"testing"

	"github.com/pressly/goose/v3"

	"github.com/kickgo/kickgo/examples/taskapi/internal/app"
	"github.com/kickgo/kickgo/examples/taskapi/internal/tasks"
	"github.com/kickgo/kickgo/examples/taskapi/internal/tenant"
	"github.com/kickgo/kickgo/kick"
	"github.com/kickgo/kickgo/kick/di"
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
	equal(t, os.WriteFile(settings.Database.File, []byte(strings.Repeat("notes\n", 100)), 0o600), nil)
	if _, err := quiet.Bootstrap(app.Modules(settings), app.Adapters(settings, noConsole)...); err == nil || !strings.Contains(err.Error(), "opening the database "+settings.Database.File) {
		t.Errorf("got %v", err)
	}
}

func TestServicesThatShareADatabaseStartAndWriteTogether(t *testing.T) {
	t.Parallel()
	eachStore(t, func(t *testing.T, db store) {
		const services, writers, writes = 3, 5, 6
		vars := db.vars(t)
		settings := settingsOf(t, vars)
		var running sync.WaitGroup
		var first sync.Once // on PostgreSQL, task 2 can commit before task 1
		for range services {
			running.Go(func() {
				service, err := quiet.Bootstrap(app.Modules(settings), app.Adapters(settings, noConsole)...)
				if err != nil {
					t.Error(err)
					return
				}
				store, _ := di.Resolve[tasks.Store](service.Container())
				first.Do(func() {
					_, err := store.Create(t.Context(), owner, tasks.Task{Title: "first"})
					equal(t, err, nil)
				})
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
		page := startWith(t, vars).As("ada-token").Get[tasks.Page](tasks.Path)
		equal(t, *page.Meta.Total, 1+services*writers*writes)
		equal(t, page.Data[0].Priority, services*writers*writes) // no update was lost
	})
}

func TestABulkDeleteSparesATaskThatWasJustReopened(t *testing.T) {
	t.Parallel()
	eachStore(t, func(t *testing.T, db store) {
		ada := db.start(t)
		create(ada, fields{"title": "done", "done": true})
		create(ada, fields{"title": "reopened"})
		create(ada, fields{"title": "unconfirmed", "done": true})
		create(ada.As("bob-token"), fields{"title": "bob's", "done": true})
		store, _ := di.Resolve[tasks.Store](ada.Container())
		deleted, err := store.DeleteDone(t.Context(), owner, []int64{1, 2, 4})
		equal(t, err, nil)
		equal(t, deleted, []int64{1})
	})
}

func TestACommitWaitsForTheDiskWhateverTheDefault(t *testing.T) {
	t.Parallel()
	eachStore(t, func(t *testing.T, db store) {
		vars := db.vars(t)
		vars["DATABASE_URL"] += pick(vars, "", "&synchronous_commit=off")
		ada := startWith(t, vars).As("ada-token")
		execute(t, vars, pick(vars,
			`CREATE TRIGGER durable BEFORE INSERT ON tasks BEGIN SELECT RAISE(ABORT, 'not FULL') FROM pragma_synchronous WHERE synchronous < 2; END`,
			`ALTER TABLE tasks ADD CHECK (current_setting('synchronous_commit') = 'on')`))
		create(ada, fields{"title": "Tea"})
	})
}

func TestAFileWithTheSecondSchemaOpensWhole(t *testing.T) {
	t.Parallel()
	vars := sqlite.vars(t)
	old, err := goose.NewProvider(goose.DialectSQLite3, connect(t, vars), os.DirFS("../database/migrations/sqlite"))
	equal(t, err, nil)
	_, err = old.UpTo(t.Context(), 2)
	equal(t, err, nil)
	execute(t, vars, `
		INSERT INTO tasks VALUES (7, 'localhost', 'ada', 'École', 0, '["a"]', '2027-01-31', 1), (8, 'localhost', 'ada', 'B' || char(0), 3, '[]', NULL, 0);
		UPDATE sqlite_sequence SET seq = 9;
		INSERT INTO attachments VALUES (1, 7, 'note.txt', 'text/plain', CAST('green' AS BLOB))`)

	ada := startWith(t, vars).As("ada-token")
	got := ada.Get[tasks.Task](tasks.Path + "/7")
	equal(t, got, tasks.Task{ID: 7, Title: "École", Tags: []string{"a"}, Due: new("2027-01-31"), Done: true, ETag: got.ETag})
	equal(t, ada.Get[string](tasks.Path+"/7/attachments/1"), "green")
	equal(t, titles(ada, "?q=école"), "École")
	equal(t, titles(ada, "?sort=title"), "B\x00 École")
	equal(t, ada.Patch[tasks.Task](tasks.Path+"/8", fields{"done": true}).Title, "B\x00")
	equal(t, create(ada, fields{"title": "New"}).ID, 10)
}

func TestWhatAProcessOfTheSecondSchemaWritesIsSearchedAndSorted(t *testing.T) {
	t.Parallel()
	vars := sqlite.vars(t)
	ada := startWith(t, vars).As("ada-token")
	create(ada, fields{"title": "Apple"})
	create(ada, fields{"title": "Mango"})
	execute(t, vars, `
		INSERT INTO tasks (tenant, owner, title, priority, tags, due, done) VALUES ('localhost', 'ada', 'Straße', 0, '[]', NULL, 0);
		UPDATE tasks SET title = 'Zürich' WHERE id = 1`)
	ada.Patch[tasks.Task](tasks.Path+"/2", fields{"title": "MANGO"})

	for query, want := range map[string]string{"q=strasse": "Straße", "q=ZÜR": "Zürich", "q=apple": "", "q=mango": "MANGO", "sort=title": "MANGO Straße Zürich"} {
		equal(t, titles(ada, "?"+query), want)
	}
}

func TestADatabaseThatCannotHoldEveryTitleStopsBoot(t *testing.T) {
	t.Parallel()
	db := postgresServer(t)
	execute(t, env{"DATABASE_URL": db.URL}, `CREATE DATABASE latin TEMPLATE template0 ENCODING 'LATIN1' LOCALE 'C' LOCALE_PROVIDER libc`)
	settings := settingsOf(t, env{"DATABASE_URL": db.URL + "&dbname=latin", "TASKAPI_TOKENS": users})
	if _, err := quiet.Bootstrap(app.Modules(settings), app.Adapters(settings, noConsole)...); err == nil || !strings.Contains(err.Error(), "encoding is LATIN1") {
		t.Errorf("got %v", err)
	}
}
