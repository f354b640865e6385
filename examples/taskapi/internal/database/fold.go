package database

import (
	"context"
	"database/sql"
	"database/sql/driver"

	"golang.org/x/text/cases"
	"golang.org/x/text/unicode/norm"
	"modernc.org/sqlite"
)

// fold returns the form in which titles are searched and sorted: without case, and with one
// spelling of each accent. Left to itself, SQLite would fold only ASCII, and PostgreSQL as its
// locale says. The result is stored, so a change here needs a migration.
func fold(text string) string { return norm.NFC.String(cases.Fold().String(norm.NFD.String(text))) }

// SQLite calls fold for a task whose folded_title is empty; its fourth migration says which those are.
func init() {
	sqlite.MustRegisterDeterministicScalarFunction("fold", 1, func(_ *sqlite.FunctionContext, args []driver.Value) (driver.Value, error) {
		text, _ := args[0].(string)
		return fold(text), nil
	})
}

// addFoldedTitles is SQLite's third migration.
func addFoldedTitles(ctx context.Context, tx *sql.Tx) error {
	if _, err := tx.ExecContext(ctx, `ALTER TABLE tasks ADD COLUMN folded_title TEXT NOT NULL DEFAULT ''`); err != nil {
		return err
	}
	type titled struct {
		id    int64
		title string
	}
	all, err := queryAll(ctx, tx, func(r row) (t titled, err error) {
		err = r.Scan(&t.id, &t.title)
		return t, err
	}, `SELECT id, title FROM tasks`)
	if err != nil {
		return err
	}
	for _, task := range all {
		if _, err := tx.ExecContext(ctx, `UPDATE tasks SET folded_title = $1 WHERE id = $2`, fold(task.title), task.id); err != nil {
			return err
		}
	}
	return nil
}
