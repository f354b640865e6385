package database

import (
	"context"
	"database/sql"
	"database/sql/driver"
	"encoding/json"
	"errors"

	"github.com/kickgo/kickgo/examples/taskapi/internal/tasks"
	"github.com/kickgo/kickgo/kick/paging"
)

type (
	row     = paging.Row
	querier interface {
		paging.DB
		ExecContext(ctx context.Context, query string, args ...any) (sql.Result, error)
	}
)

func queryAll[T any](ctx context.Context, db querier, scan func(row) (T, error), query string, args ...any) ([]T, error) {
	rows, err := db.QueryContext(ctx, query, args...)
	if err != nil {
		return nil, err
	}
	defer rows.Close()
	var all []T
	for rows.Next() {
		item, err := scan(rows)
		if err != nil {
			return nil, err
		}
		all = append(all, item)
	}
	return all, rows.Err()
}

// taskColumns are those that valuesOf fills.
const taskColumns = `title, folded_title, priority, tags, due, done`

// selectTasks has the columns that scanTask reads.
func (db *DB) selectTasks() string {
	return `SELECT id, title, ` + db.foldedTitle + ` AS folded_title, priority, tags, due, done FROM tasks`
}

func valuesOf(t tasks.Task) []any {
	return []any{t.Title, fold(t.Title), t.Priority, jsonList[string](t.Tags), t.Due, t.Done}
}

func scanTask(r row) (t tasks.Task, err error) {
	err = r.Scan(&t.ID, &t.Title, new(string), &t.Priority, (*jsonList[string])(&t.Tags), &t.Due, &t.Done)
	if errors.Is(err, sql.ErrNoRows) {
		err = tasks.ErrNotFound
	}
	return t, err
}

func scanAttachment(r row) (a tasks.Attachment, err error) {
	err = r.Scan(&a.ID, &a.Name, &a.ContentType, &a.Size)
	return a, err
}

func scanID(r row) (id int64, err error) {
	err = r.Scan(&id)
	return id, err
}

func scanUsage(r row) (u tasks.Usage, err error) {
	err = r.Scan(&u.User, &u.Tasks, &u.Done)
	return u, err
}

// A jsonList is a slice in one column.
type jsonList[T any] []T

func (l jsonList[T]) Value() (driver.Value, error) {
	if l == nil {
		return "[]", nil
	}
	data, err := json.Marshal([]T(l))
	return string(data), err
}

func (l *jsonList[T]) Scan(column any) error {
	var text sql.Null[[]byte] // one driver gives a string, and the other bytes
	if err := text.Scan(column); err != nil {
		return err
	}
	return json.Unmarshal(text.V, l)
}
