package database

import (
	"context"
	"database/sql"
	"slices"

	"github.com/kickgo/kickgo/examples/taskapi/internal/tasks"
	"github.com/kickgo/kickgo/examples/taskapi/internal/tenant"
	"github.com/kickgo/kickgo/kick/paging"
)

// Every statement on an owner's tasks has this condition, and their arguments come first.
const owned = ` WHERE tenant = $1 AND owner = $2`

// A Store is a tasks.Store.
type Store struct{ db *DB }

// NewStore returns the store of db.
func NewStore(db *DB) *Store { return &Store{db} }

// Create implements tasks.Store.
func (s *Store) Create(ctx context.Context, o tasks.Owner, task tasks.Task) (tasks.Task, error) {
	return s.db.write(ctx, func(ctx context.Context, tx querier) (tasks.Task, error) {
		err := tx.QueryRowContext(ctx, `INSERT INTO tasks (tenant, owner, `+taskColumns+`) VALUES ($1, $2, $3, $4, $5, $6, $7, $8) RETURNING id`,
			append([]any{o.Tenant, o.User}, valuesOf(task)...)...).Scan(&task.ID)
		return task, err
	})
}

// Get implements tasks.Store.
func (s *Store) Get(ctx context.Context, o tasks.Owner, id int64) (tasks.Task, error) {
	return s.db.query(ctx, func(ctx context.Context, q querier) (tasks.Task, error) {
		return s.db.findTask(ctx, q, o, id, "")
	})
}

// List implements tasks.Store.
func (s *Store) List(ctx context.Context, o tasks.Owner, query tasks.ListTasks) (tasks.Page, error) {
	query.Search = fold(query.Search)
	return s.db.read(ctx, func(ctx context.Context, tx querier) (tasks.Page, error) { // so that the count and the page agree
		return paging.Select(ctx, query, paging.From[tasks.Task]{
			DB:      tx,
			Dialect: s.db.dialect,
			SQL:     s.db.selectTasks() + owned + ` AND ($3 = '' OR $3 IN (SELECT value FROM ` + s.db.elements + `(tags)))`,
			Args:    []any{o.Tenant, o.User, query.Tag},
			Scan:    scanTask,
		})
	})
}

// Update implements tasks.Store.
func (s *Store) Update(ctx context.Context, o tasks.Owner, id int64, change func(*tasks.Task) error) (tasks.Task, error) {
	return s.db.writeTask(ctx, o, id, func(ctx context.Context, tx querier, task tasks.Task) (tasks.Task, error) {
		if err := change(&task); err != nil {
			return task, err
		}
		_, err := tx.ExecContext(ctx, `UPDATE tasks SET (`+taskColumns+`) = ($4, $5, $6, $7, $8, $9)`+owned+` AND id = $3`,
			append([]any{o.Tenant, o.User, id}, valuesOf(task)...)...)
		return task, err
	})
}

// Delete implements tasks.Store.
func (s *Store) Delete(ctx context.Context, o tasks.Owner, id int64, check func(tasks.Task) error) error {
	_, err := s.db.writeTask(ctx, o, id, func(ctx context.Context, tx querier, task tasks.Task) (sql.Result, error) {
		if err := check(task); err != nil {
			return nil, err
		}
		return tx.ExecContext(ctx, `DELETE FROM tasks`+owned+` AND id = $3`, o.Tenant, o.User, id)
	})
	return err
}

// DeleteDone implements tasks.Store. It locks in order of id, so two of them cannot deadlock.
func (s *Store) DeleteDone(ctx context.Context, o tasks.Owner, ids []int64) ([]int64, error) {
	done := `SELECT id FROM tasks` + owned + ` AND done AND id IN (SELECT CAST(value AS BIGINT) FROM ` + s.db.elements + `($3)) ORDER BY id` + s.db.forUpdate
	deleted, err := s.db.write(ctx, func(ctx context.Context, tx querier) ([]int64, error) {
		return queryAll(ctx, tx, scanID, `DELETE FROM tasks WHERE id IN (`+done+`) RETURNING id`, o.Tenant, o.User, jsonList[int64](ids))
	})
	if err != nil {
		return nil, err
	}
	slices.Sort(deleted)
	return deleted, nil
}

// Usage implements tasks.Store.
func (s *Store) Usage(ctx context.Context, id tenant.ID) ([]tasks.Usage, error) {
	return s.db.query(ctx, func(ctx context.Context, q querier) ([]tasks.Usage, error) {
		return queryAll(ctx, q, scanUsage, `SELECT owner, count(*), count(*) FILTER (WHERE done) FROM tasks WHERE tenant = $1 GROUP BY owner ORDER BY owner`, id)
	})
}

func (db *DB) findTask(ctx context.Context, q querier, o tasks.Owner, id int64, lock string) (tasks.Task, error) {
	return scanTask(q.QueryRowContext(ctx, db.selectTasks()+owned+` AND id = $3`+lock, o.Tenant, o.User, id))
}

// readTask is read, if the owner has that task.
func (db *DB) readTask[T any](ctx context.Context, o tasks.Owner, id int64, run work[T]) (T, error) {
	return db.read(ctx, func(ctx context.Context, tx querier) (none T, err error) {
		if _, err := db.findTask(ctx, tx, o, id, ""); err != nil {
			return none, err
		}
		return run(ctx, tx)
	})
}

// writeTask is write, if the owner has that task. Other writers of the task wait until it ends.
func (db *DB) writeTask[T any](ctx context.Context, o tasks.Owner, id int64, run func(context.Context, querier, tasks.Task) (T, error)) (T, error) {
	return db.write(ctx, func(ctx context.Context, tx querier) (none T, err error) {
		task, err := db.findTask(ctx, tx, o, id, db.forUpdate)
		if err != nil {
			return none, err
		}
		return run(ctx, tx, task)
	})
}
