package app_test

import (
	"context"
	"fmt"
	"log/slog"
	"net/http"
	"net/url"
	"os"
	"path/filepath"
	"strings"
	"testing"

	sdk "github.com/modelcontextprotocol/go-sdk/mcp"

	"github.com/kickgo/kickgo/examples/taskapi/internal/app"
	"github.com/kickgo/kickgo/examples/taskapi/internal/tasks"
	"github.com/kickgo/kickgo/kick"
	"github.com/kickgo/kickgo/kick/kicktest"
)

func ready(a *kicktest.App) bool {
	return a.Do(http.MethodGet, "/health/ready", nil).Status == http.StatusOK
}

func TestWhilePostgresIsAwayCallsSaySoAndThenItRecovers(t *testing.T) {
	t.Parallel()
	for name, outage := range map[string]struct{ begin, end func(*server) }{
		"stopped": {(*server).Stop, (*server).Restart},
		"killed":  {(*server).Kill, (*server).Restart},
		"frozen":  {(*server).Freeze, (*server).Thaw},
	} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			db := postgresServer(t)
			vars := env{"DATABASE_URL": db.URL + "&connect_timeout=60", "TASKAPI_TOKENS": users, "TASKAPI_DATABASE_TIMEOUT": "3s", "TASKAPI_DATABASE_CONNECTIONS": "2"}
			ada := startWith(t, vars).As("ada-token")
			task, session := create(ada, fields{"title": "Tea"}), ada.MCP(kicktest.Modern)

			outage.begin(db)
			refused := func(method, path string, body any) func() {
				return func() {
					answer := ada.Do(method, path, body)
					equal(t, fmt.Sprint(answer.Status, answer.Header["Retry-After"], strings.Contains(answer.Body, "database_unavailable")), "503 [1] true")
				}
			}
			checks := []func(){ // more than the pool has room for
				refused(http.MethodGet, tasks.Path, nil),
				refused(http.MethodGet, pathOf(task), nil),
				refused(http.MethodPost, tasks.Path, fields{"title": "Refused"}),
				refused(http.MethodDelete, pathOf(task), nil),
				func() { fails(t, session.Do("create_task", fields{"title": "Refused"}), "database_unavailable") },
				func() { fails(t, session.Do("duplicate_task", fields{"id": task.ID}), "database_unavailable") },
				func() {
					_, err := session.SDK.ReadResource(t.Context(), &sdk.ReadResourceParams{URI: "tasks://1"})
					equal(t, fmt.Sprint(strings.Contains(fmt.Sprint(err), "unavailable"), err), fmt.Sprint(true, err))
				},
				func() { equal(t, ready(ada), false) },
				func() { equal(t, ada.Do(http.MethodGet, "/health/live", nil).Status, http.StatusOK) },
			}
			together(len(checks), func(i int, _ func(int)) { checks[i]() })

			outage.end(db)
			eventually(t, func() bool { return ready(ada) })
			create(ada, fields{"title": "Milk"})
			equal(t, titles(ada, ""), "Tea Milk")
		})
	}
}

func TestConnectionsThatBrokeWhileIdleFailNoCall(t *testing.T) {
	t.Parallel()
	vars := postgres.vars(t)
	ada := startWith(t, vars).As("ada-token")
	together(8, func(int, func(int)) { ada.Do(http.MethodGet, tasks.Path, nil) })
	titles(ada, "")
	execute(t, vars, `SELECT pg_terminate_backend(pid, 60000) FROM pg_stat_activity WHERE datname = current_database() AND pid != pg_backend_pid()`)
	create(ada, fields{"title": "Tea"})
}

// holdCommits makes the commit of each update wait until release, even if it is cancelled.
func holdCommits(t *testing.T, vars env) (waiting func() bool, release func()) {
	execute(t, vars, `
		CREATE FUNCTION hold() RETURNS trigger LANGUAGE plpgsql AS $$ BEGIN
			LOOP BEGIN PERFORM pg_advisory_xact_lock(1); RETURN NULL; EXCEPTION WHEN query_canceled THEN END; END LOOP;
		END $$;
		CREATE CONSTRAINT TRIGGER hold AFTER UPDATE ON tasks INITIALLY DEFERRED FOR EACH ROW EXECUTE FUNCTION hold()`)
	db := connect(t, vars)
	holder, err := db.BeginTx(t.Context(), nil)
	equal(t, err, nil)
	_, err = holder.ExecContext(t.Context(), `SELECT pg_advisory_xact_lock(1)`)
	equal(t, err, nil)
	return func() (found bool) {
		equal(t, db.QueryRowContext(t.Context(), `SELECT count(*) > 0 FROM pg_stat_activity WHERE datname = current_database() AND wait_event = 'advisory'`).Scan(&found), nil)
		return found
	}, func() { equal(t, holder.Rollback(), nil) }
}

func TestACommitThatGetsNoAnswerIsNotCalledAFailure(t *testing.T) {
	t.Parallel()
	vars := postgres.vars(t)
	vars["DATABASE_URL"] += "&connect_timeout=60"
	vars["TASKAPI_DATABASE_TIMEOUT"] = "3s"
	ada := startWith(t, vars).As("ada-token")
	first, second := create(ada, fields{"title": "Tea"}), create(ada, fields{"title": "Tea"})
	next, session := watch(t, ada), ada.MCP(kicktest.Modern)
	_, release := holdCommits(t, vars)

	together(2, func(i int, _ func(int)) {
		if i == 0 {
			fails(t, session.Do("update_task", fields{"id": first.ID, "title": "Milk"}), "may or may not")
			return
		}
		answer := ada.Do(http.MethodPatch, pathOf(second), fields{"title": "Milk"})
		equal(t, fmt.Sprint(answer.Status, answer.Header["Retry-After"], strings.Contains(answer.Body, "outcome_unknown")), "503 [] true")
	})
	equal(t, next(), "") // so the watcher reads its list again
	release()
	eventually(t, func() bool { return titles(ada, "") == "Milk Milk" })
}

func TestAChangeIsAnnouncedAfterItsCommitEvenIfTheCallerHasGone(t *testing.T) {
	t.Parallel()
	vars := postgres.vars(t)
	ada := startWith(t, vars).As("ada-token")
	held, other := create(ada, fields{"title": "Tea"}), create(ada, fields{"title": "Other"})
	next := watch(t, ada)
	waiting, release := holdCommits(t, vars)

	ctx, hangUp := context.WithCancel(t.Context())
	go func() {
		r, _ := http.NewRequestWithContext(ctx, http.MethodPatch, "http://localhost"+pathOf(held), strings.NewReader(`{"title":"Milk"}`))
		r.Header.Set("Content-Type", "application/json")
		if res, err := ada.Client().Do(r); err == nil {
			_ = res.Body.Close()
		}
	}()
	eventually(t, waiting)
	hangUp()
	ada.Delete(pathOf(other)) // whose news is the first
	equal(t, next(), `event: deleted data: {"ids":[2]}`)

	release()
	equal(t, next(), `event: updated data: {"ids":[1]}`)
	equal(t, titles(ada, ""), "Milk")
}

func TestTheDatabasesPasswordIsNeverShown(t *testing.T) {
	t.Parallel()
	db := postgresServer(t)
	execute(t, env{"DATABASE_URL": db.URL}, `ALTER ROLE CURRENT_USER PASSWORD 'SECRET@/#'`)
	withPassword := func(password string) env {
		u, _ := url.Parse(db.URL)
		u.User = url.UserPassword(u.User.Username(), password)
		return env{"DATABASE_URL": u.String(), "TASKAPI_TOKENS": users}
	}
	log, err := os.Create(filepath.Join(t.TempDir(), "log"))
	equal(t, err, nil)
	defer log.Close()
	logging := kick.Config{Logger: slog.New(slog.NewTextHandler(log, &slog.HandlerOptions{Level: slog.LevelDebug}))}
	settings := settingsOf(t, withPassword("SECRET@/#"))
	refusal := func(password string) error {
		settings := settingsOf(t, withPassword(password))
		_, err := logging.Bootstrap(app.Modules(settings), app.Adapters(settings, noConsole)...)
		return err
	}

	ada := kicktest.NewWith(t, logging, app.Modules(settings), app.Adapters(settings, noConsole)...).As("ada-token")
	shown := fmt.Sprintf("%+v %#v %s %v", settings, settings, bannerOf(t, withPassword("SECRET@/#"), true), refusal("WRONG-SECRET"))
	db.Kill()
	shown += fmt.Sprint(refusal("SECRET@/#"), ada.Do(http.MethodGet, tasks.Path, nil).Body, ada.Do(http.MethodGet, "/health/ready", nil).Body)
	logged, err := os.ReadFile(log.Name())
	equal(t, err, nil)
	if shown += string(logged); strings.Contains(shown, "SECRET") {
		t.Error(shown)
	}
	for _, want := range []string{"Database  postgres://" + db.Addr, "password authentication failed", "connection refused"} {
		equal(t, fmt.Sprint(want, strings.Contains(shown, want)), fmt.Sprint(want, true))
	}
}
