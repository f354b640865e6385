package app_test

import (
	"database/sql"
	"path/filepath"
	"strings"
	"testing"

	"github.com/kickgo/kickgo/kick/kicktest"
)

// A store is a kind of database. It returns the DATABASE_URL of an empty one.
type store func(testing.TB) string

var (
	sqlite   store = func(t testing.TB) string { return filepath.Join(t.TempDir(), "tasks.db") }
	postgres store = postgresDatabase
)

func eachStore(t *testing.T, test func(t *testing.T, db store)) {
	for name, db := range map[string]store{"sqlite": sqlite, "postgres": postgres} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			test(t, db)
		})
	}
}

func eachStoreAndEra(t *testing.T, test func(t *testing.T, db store, era kicktest.Era)) {
	eachStore(t, func(t *testing.T, db store) {
		kicktest.EachEra(t, func(t *testing.T, era kicktest.Era) { test(t, db, era) })
	})
}

// vars are the settings of a service with an empty database, on a machine that may be slow.
func (db store) vars(t *testing.T) env {
	return env{"DATABASE_URL": db(t), "TASKAPI_TOKENS": users, "TASKAPI_DATABASE_TIMEOUT": "1m", "TASKAPI_TIMEOUT": "2m"}
}

// start returns a service with an empty database, called as ada.
func (db store) start(t *testing.T) *kicktest.App {
	t.Helper()
	return startWith(t, db.vars(t)).As("ada-token")
}

// pick returns the text that suits the service's database.
func pick(vars env, forSQLite, forPostgres string) string {
	if strings.HasPrefix(vars["DATABASE_URL"], "postgres:") {
		return forPostgres
	}
	return forSQLite
}

// connect opens the service's database from outside.
func connect(t *testing.T, vars env) *sql.DB {
	t.Helper()
	db, err := sql.Open(pick(vars, "sqlite", "pgx"), vars["DATABASE_URL"])
	equal(t, err, nil)
	t.Cleanup(func() { _ = db.Close() })
	return db
}

func execute(t *testing.T, vars env, statement string) (rows int64) {
	t.Helper()
	result, err := connect(t, vars).ExecContext(t.Context(), statement)
	if err != nil {
		t.Fatal(err)
	}
	rows, _ = result.RowsAffected()
	return rows
}
