package database

import (
	"context"
	"database/sql"
	"errors"
	"fmt"

	"github.com/kickgo/kickgo/examples/taskapi/internal/tasks"
)

// work is the statements of one store method. It uses the context that it is given.
type work[T any] func(context.Context, querier) (T, error)

// query runs a single statement that reads.
func (db *DB) query[T any](caller context.Context, run work[T]) (T, error) {
	ctx, cancel := db.bounded(caller)
	defer cancel()
	result, err := run(ctx, db.readers)
	return result, db.explain(caller, ctx, err)
}

// read runs statements that all see the database as it was at one moment.
func (db *DB) read[T any](caller context.Context, run work[T]) (T, error) {
	return db.query(caller, func(ctx context.Context, _ querier) (none T, err error) {
		tx, err := db.readers.BeginTx(ctx, &sql.TxOptions{Isolation: sql.LevelRepeatableRead, ReadOnly: true})
		if err != nil {
			return none, err
		}
		defer tx.Rollback() //nolint:errcheck // it has changed nothing
		return run(ctx, tx)
	})
}

// write commits what run does, unless it fails.
//
// The caller can cancel it until the commit begins, and no later. Otherwise one who hangs up
// could leave a change that is stored and never announced.
func (db *DB) write[T any](caller context.Context, run work[T]) (result T, err error) {
	ctx, cancel := db.bounded(context.WithoutCancel(caller))
	defer cancel()
	detach := context.AfterFunc(caller, cancel)
	defer detach()

	tx, err := db.writers.BeginTx(ctx, &sql.TxOptions{Isolation: sql.LevelReadCommitted})
	if err != nil {
		return result, db.explain(caller, ctx, err)
	}
	defer tx.Rollback() //nolint:errcheck // after a commit there is nothing to undo
	if result, err = run(ctx, tx); err != nil {
		return result, db.explain(caller, ctx, err)
	}
	if !detach() {
		return result, caller.Err()
	}
	if err := tx.Commit(); err != nil { // it may be only the answer that was lost
		return result, fmt.Errorf("%w: %w", tasks.ErrOutcomeUnknown, err)
	}
	return result, nil
}

func (db *DB) bounded(ctx context.Context) (context.Context, context.CancelFunc) {
	if db.timeout == 0 {
		return context.WithCancel(ctx)
	}
	return context.WithTimeout(ctx, db.timeout)
}

// explain marks an error as tasks.ErrUnavailable if the database is to blame.
func (db *DB) explain(caller, bounded context.Context, err error) error {
	switch {
	case err == nil:
		return nil
	case caller.Err() != nil:
		return caller.Err()
	case errors.Is(bounded.Err(), context.DeadlineExceeded):
		return fmt.Errorf("%w: no answer in %s", tasks.ErrUnavailable, db.timeout)
	case db.unavailable(err):
		return fmt.Errorf("%w: %w", tasks.ErrUnavailable, err)
	}
	return err
}
