package sqlite

import (
	"context"
	"database/sql"
	"errors"
	"fmt"
	"io/fs"
	"log/slog"
	"net/url"
	"os"
	"path/filepath"
	"strings"

	_ "modernc.org/sqlite" // the driver, which needs no cgo

	"github.com/kickgo/kickgo/examples/taskapi/internal/config"
	"github.com/kickgo/kickgo/kick/di"
)

// A DB is the connections to one file.
//
// SQLite has one writer at a time. This process's writes queue for a single connection,
// which takes the lock as its transaction begins and waits for other processes to let go.
// In WAL mode, reads go on meanwhile.
type DB struct{ writer, readers *sql.DB }

// NewDB touches no file until the app starts.
func NewDB(settings config.Settings, lifecycle *di.Lifecycle, logger *slog.Logger) (*DB, error) {
	path := settings.Database
	writer, err := pool(path, 1, "_txlock=immediate&_pragma=journal_mode(WAL)&_pragma=foreign_keys(1)")
	if err != nil {
		return nil, err
	}
	readers, err := pool(path, 8, "_pragma=query_only(1)")
	if err != nil {
		return nil, errors.Join(err, writer.Close())
	}
	db := &DB{writer, readers}

	lifecycle.OnStart(func(ctx context.Context) error {
		err := createPrivate(path)
		if err == nil {
			err = migrate(ctx, writer, logger)
		}
		if err != nil {
			return errors.Join(fmt.Errorf("opening the database %s: %w", path, err), db.close())
		}
		return nil
	})
	lifecycle.OnStop(func(context.Context) error { return db.close() })
	lifecycle.OnHealth(db.check)
	return db, nil
}

// check reads a table, since a ping of SQLite passes without touching the file.
func (db *DB) check(ctx context.Context) error {
	return db.readers.QueryRowContext(ctx, `SELECT EXISTS (SELECT 1 FROM tasks)`).Scan(new(bool))
}

func (db *DB) close() error { return errors.Join(db.readers.Close(), db.writer.Close()) }

func pool(path string, size int, options string) (*sql.DB, error) {
	// As a URL, so that a ? or a # in the path stays part of it.
	file := url.URL{Scheme: "file", Path: "/" + strings.TrimPrefix(filepath.ToSlash(path), "/"), RawQuery: "_pragma=busy_timeout(15000)&" + options}
	db, err := sql.Open("sqlite", file.String())
	if err != nil {
		return nil, err
	}
	db.SetMaxOpenConns(size)
	db.SetMaxIdleConns(size)
	return db, nil
}

// createPrivate makes the file if there is none. SQLite would let every user of the machine read it.
func createPrivate(path string) error {
	if err := os.MkdirAll(filepath.Dir(path), 0o700); err != nil {
		return err
	}
	file, err := os.OpenFile(filepath.Clean(path), os.O_WRONLY|os.O_CREATE|os.O_EXCL, 0o600)
	if errors.Is(err, fs.ErrExist) {
		return nil
	} else if err != nil {
		return err
	}
	return file.Close()
}

// transact commits what run does, unless it fails.
func transact(ctx context.Context, db *sql.DB, run func(*sql.Tx) error) error {
	tx, err := db.BeginTx(ctx, nil)
	if err != nil {
		return err
	}
	defer tx.Rollback() //nolint:errcheck // after a commit there is nothing to undo
	if err := run(tx); err != nil {
		return err
	}
	return tx.Commit()
}
