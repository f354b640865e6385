package sqlite

import (
	"context"
	"database/sql"
	"slices"

	"github.com/kickgo/kickgo/examples/taskapi/internal/tasks"
	"github.com/kickgo/kickgo/examples/taskapi/internal/tenant"
)

// Every statement on an owner's tasks has this condition, and their arguments come first.
const owned = ` WHERE tenant = ?1 AND owner = ?2`

// A Store is a tasks.Store.
type Store struct{ db *DB }

// NewStore returns the store of db.
func NewStore(db *DB) *Store { return &Store{db} }

// Create implements tasks.Store.
func (s *Store) Create(ctx context.Context, o tasks.Owner, task tasks.Task) (tasks.Task, error) {
	err := transact(ctx, s.db.writer, func(tx *sql.Tx) error {
		return tx.QueryRowContext(ctx, `INSERT INTO tasks (tenant, owner, title, priority, tags, due, done) VALUES (?, ?, ?, ?, ?, ?, ?) RETURNING id`,
			o.Tenant, o.User, task.Title, task.Priority, jsonList[string](task.Tags), task.Due, task.Done).Scan(&task.ID)
	})
	return task, err
}

const selectOne = selectTasks + owned + ` AND id = ?3`

// Get implements tasks.Store.
func (s *Store) Get(ctx context.Context, o tasks.Owner, id int64) (tasks.Task, error) {
	return scanTask(s.db.readers.QueryRowContext(ctx, selectOne, o.Tenant, o.User, id))
}

// List implements tasks.Store.
func (s *Store) List(ctx context.Context, o tasks.Owner, q tasks.Query) (found []tasks.Task, total int, err error) {
	const matching = owned + `
		AND (?3 IS NULL OR done = ?3)
		AND (?4 = '' OR ?4 IN (SELECT value FROM json_each(tags)))
		AND (?5 = '' OR due <= ?5)`
	args := []any{o.Tenant, o.User, q.Done, q.Tag, q.DueBy}
	err = transact(ctx, s.db.readers, func(tx *sql.Tx) error { // so that the count and the page agree
		err := tx.QueryRowContext(ctx, `SELECT count(*) FROM tasks`+matching, args...).Scan(&total)
		if err == nil {
			found, err = queryAll(ctx, tx, scanTask, selectTasks+matching+` ORDER BY id LIMIT ?6 OFFSET ?7`, append(args, q.Limit, q.Offset)...)
		}
		return err
	})
	return found, total, err
}

// Update implements tasks.Store.
func (s *Store) Update(ctx context.Context, o tasks.Owner, id int64, change func(*tasks.Task)) (task tasks.Task, err error) {
	err = transact(ctx, s.db.writer, func(tx *sql.Tx) (err error) {
		if task, err = scanTask(tx.QueryRowContext(ctx, selectOne, o.Tenant, o.User, id)); err != nil {
			return err
		}
		change(&task)
		_, err = tx.ExecContext(ctx, `UPDATE tasks SET title = ?4, priority = ?5, tags = ?6, due = ?7, done = ?8`+owned+` AND id = ?3`,
			o.Tenant, o.User, id, task.Title, task.Priority, jsonList[string](task.Tags), task.Due, task.Done)
		return err
	})
	return task, err
}

// Delete implements tasks.Store.
func (s *Store) Delete(ctx context.Context, o tasks.Owner, id int64) error {
	deleted, err := s.delete(ctx, `DELETE FROM tasks`+owned+` AND id = ?3 RETURNING id`, o.Tenant, o.User, id)
	if err == nil && len(deleted) == 0 {
		return tasks.ErrNotFound
	}
	return err
}

// DeleteDone implements tasks.Store.
func (s *Store) DeleteDone(ctx context.Context, o tasks.Owner, ids []int64) ([]int64, error) {
	return s.delete(ctx, `DELETE FROM tasks`+owned+` AND done AND id IN (SELECT value FROM json_each(?3)) RETURNING id`,
		o.Tenant, o.User, jsonList[int64](ids))
}

func (s *Store) delete(ctx context.Context, statement string, args ...any) (deleted []int64, err error) {
	err = transact(ctx, s.db.writer, func(tx *sql.Tx) (err error) {
		deleted, err = queryAll(ctx, tx, scanID, statement, args...)
		return err
	})
	if err != nil {
		return nil, err
	}
	slices.Sort(deleted)
	return deleted, nil
}

// Usage implements tasks.Store.
func (s *Store) Usage(ctx context.Context, id tenant.ID) ([]tasks.Usage, error) {
	return queryAll(ctx, s.db.readers, scanUsage, `SELECT owner, count(*), sum(done) FROM tasks WHERE tenant = ? GROUP BY owner ORDER BY owner`, id)
}
