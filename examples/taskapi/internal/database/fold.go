package database

import (
	"context"
	"database/sql"

	"golang.org/x/text/cases"
	"golang.org/x/text/unicode/norm"
)

// fold returns the form in which titles are searched and sorted: without case, and with one
// spelling of each accent. Left to itself, SQLite would fold only ASCII, and PostgreSQL as its
// locale says. The result is stored, so a change here needs a migration.
func fold(text string) string { return norm.NFC.String(cases.Fold().String(norm.NFD.String(text))) }

// addFoldedTitles is SQLite's third migration. It is in Go because SQL cannot call fold.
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
