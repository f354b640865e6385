package database

import (
	"context"
	"database/sql"
	"errors"
	"fmt"
	"log/slog"
	"time"

	"github.com/kickgo/kickgo/examples/taskapi/internal/config"
	"github.com/kickgo/kickgo/kick/di"
	"github.com/kickgo/kickgo/kick/paging"
)

// A DB is the connections to a database, and what sets its kind apart.
type DB struct {
	writers, readers *sql.DB // which may be one pool
	// timeout bounds a transaction, with its wait for a connection. Zero is no bound.
	timeout time.Duration
	// prepare brings the schema up to date.
	prepare func(context.Context, *slog.Logger) error
	// unavailable reports whether an error is the state of the database, and not a fault of ours.
	unavailable func(error) bool

	dialect paging.Dialect
	// forUpdate ends a SELECT whose rows no other transaction may change before this one ends.
	forUpdate string
	// elements is the function that makes a JSON array a table, with the column value.
	elements string
	// foldedTitle is a task's title as fold returns it.
	foldedTitle string
}

// NewDB opens nothing until the app starts.
func NewDB(settings config.Settings, lifecycle *di.Lifecycle, logger *slog.Logger) (*DB, error) {
	open := openSQLite
	if settings.Database.IsPostgres() {
		open = openPostgres
	}
	db, err := open(settings)
	if err != nil {
		return nil, err
	}
	lifecycle.OnStart(func(ctx context.Context) error {
		if err := db.prepare(ctx, logger); err != nil {
			return errors.Join(fmt.Errorf("opening the database %s: %w", settings.Database.Name, err), db.close())
		}
		return nil
	})
	lifecycle.OnStop(func(context.Context) error { return db.close() })
	lifecycle.OnHealth(db.check)
	return db, nil
}

// check reads a table, since a ping of SQLite passes without touching the file.
func (db *DB) check(ctx context.Context) error {
	_, err := db.query(ctx, func(ctx context.Context, q querier) (exists bool, err error) {
		err = q.QueryRowContext(ctx, `SELECT EXISTS (SELECT 1 FROM tasks)`).Scan(&exists)
		return exists, err
	})
	return err
}

func (db *DB) close() error { return errors.Join(db.readers.Close(), db.writers.Close()) }

func limited(pool *sql.DB, size int) *sql.DB {
	pool.SetMaxOpenConns(size)
	pool.SetMaxIdleConns(size)
	return pool
}
