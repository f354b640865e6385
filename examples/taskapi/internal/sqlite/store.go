package sqlite

import (
	"context"
	"database/sql"
	"slices"

	"github.com/kickgo/kickgo/examples/taskapi/internal/tasks"
	"github.com/kickgo/kickgo/examples/taskapi/internal/tenant"
	"github.com/kickgo/kickgo/kick/paging"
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
func (s *Store) List(ctx context.Context, o tasks.Owner, query tasks.ListTasks) (page tasks.Page, err error) {
	err = transact(ctx, s.db.readers, func(tx *sql.Tx) (err error) { // so that the count and the page agree
		page, err = paging.Select(ctx, query, paging.From[tasks.Task]{
			DB:   tx,
			SQL:  selectTasks + owned + ` AND (?3 = '' OR ?3 IN (SELECT value FROM json_each(tags)))`,
			Args: []any{o.Tenant, o.User, query.Tag},
			Scan: scanTask,
		})
		return err
	})
	return page, err
}

// Update implements tasks.Store.
func (s *Store) Update(ctx context.Context, o tasks.Owner, id int64, change func(*tasks.Task) error) (task tasks.Task, err error) {
	err = withTask(ctx, s.db.writer, o, id, func(tx *sql.Tx, stored tasks.Task) error {
		task = stored
		if err := change(&task); err != nil {
			return err
		}
		_, err := tx.ExecContext(ctx, `UPDATE tasks SET title = ?4, priority = ?5, tags = ?6, due = ?7, done = ?8`+owned+` AND id = ?3`,
			o.Tenant, o.User, id, task.Title, task.Priority, jsonList[string](task.Tags), task.Due, task.Done)
		return err
	})
	return task, err
}

// Delete implements tasks.Store.
func (s *Store) Delete(ctx context.Context, o tasks.Owner, id int64, check func(tasks.Task) error) error {
	return withTask(ctx, s.db.writer, o, id, func(tx *sql.Tx, task tasks.Task) error {
		if err := check(task); err != nil {
			return err
		}
		_, err := tx.ExecContext(ctx, `DELETE FROM tasks`+owned+` AND id = ?3`, o.Tenant, o.User, id)
		return err
	})
}

// withTask calls run in a transaction, if the owner has that task.
func withTask(ctx context.Context, db *sql.DB, o tasks.Owner, id int64, run func(*sql.Tx, tasks.Task) error) error {
	return transact(ctx, db, func(tx *sql.Tx) error {
		task, err := scanTask(tx.QueryRowContext(ctx, selectOne, o.Tenant, o.User, id))
		if err != nil {
			return err
		}
		return run(tx, task)
	})
}

// DeleteDone implements tasks.Store.
func (s *Store) DeleteDone(ctx context.Context, o tasks.Owner, ids []int64) (deleted []int64, err error) {
	err = transact(ctx, s.db.writer, func(tx *sql.Tx) (err error) {
		deleted, err = queryAll(ctx, tx, scanID, `DELETE FROM tasks`+owned+` AND done AND id IN (SELECT value FROM json_each(?3)) RETURNING id`,
			o.Tenant, o.User, jsonList[int64](ids))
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
