package database

import (
	"context"
	"database/sql"
	"errors"
	"io/fs"
	"log/slog"
	"net/url"
	"os"
	"path/filepath"
	"strings"
	"time"

	"github.com/pressly/goose/v3"
	"modernc.org/sqlite" // needs no cgo
	codes "modernc.org/sqlite/lib"

	"github.com/kickgo/kickgo/examples/taskapi/internal/config"
	"github.com/kickgo/kickgo/kick/paging"
)

// openSQLite returns the connections to one file.
//
// SQLite has one writer at a time. This process's writes queue for a single connection,
// which takes the lock as its transaction begins and waits for other processes to let go.
// In WAL mode, reads go on meanwhile. A commit returns once it is on the disk.
func openSQLite(settings config.Settings) (*DB, error) {
	path := settings.Database.File
	writer, err := openFile(path, "_txlock=immediate&_pragma=journal_mode(WAL)&_pragma=synchronous(FULL)&_pragma=fullfsync(1)&_pragma=foreign_keys(1)")
	if err != nil {
		return nil, err
	}
	readers, err := openFile(path, "_pragma=query_only(1)")
	if err != nil {
		return nil, errors.Join(err, writer.Close())
	}
	return &DB{
		writers: limited(writer, 1),
		readers: limited(readers, settings.DatabaseConnections),
		prepare: func(ctx context.Context, logger *slog.Logger) error {
			if err := createPrivate(path); err != nil {
				return err
			}
			return migrateSQLite(ctx, writer, logger)
		},
		unavailable: sqliteUnavailable,
		dialect:     paging.SQLite,
		elements:    "json_each",
		foldedTitle: "coalesce(nullif(folded_title, ''), fold(title))",
	}, nil
}

func openFile(path, options string) (*sql.DB, error) {
	// As a URL, so that a ? or a # in the path stays part of it.
	file := url.URL{Scheme: "file", Path: "/" + strings.TrimPrefix(filepath.ToSlash(path), "/"), RawQuery: "_pragma=busy_timeout(15000)&" + options}
	return sql.Open("sqlite", file.String())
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

// migrateSQLite has no lock to take. Of two processes that start together, one can fail on a
// step that the other has just taken. The step is rolled back, and the next try finds it done.
func migrateSQLite(ctx context.Context, db *sql.DB, logger *slog.Logger) error {
	for try := 1; ; try++ {
		err := migrate(ctx, db, logger, goose.DialectSQLite3, "sqlite", goose.NewGoMigration(3, &goose.GoFunc{RunTx: addFoldedTitles}, nil))
		if err == nil || try == 6 {
			return err
		}
		time.Sleep(time.Duration(try) * 50 * time.Millisecond)
	}
}

func sqliteUnavailable(err error) bool {
	const primary = 0xff // the other bits are detail
	failure, ok := errors.AsType[*sqlite.Error](err)
	return ok && (failure.Code()&primary == codes.SQLITE_BUSY || failure.Code()&primary == codes.SQLITE_FULL)
}
