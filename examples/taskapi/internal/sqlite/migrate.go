package sqlite

import (
	"context"
	"database/sql"
	"embed"
	"io/fs"
	"log/slog"
	"time"

	"github.com/pressly/goose/v3"
)

//go:embed migrations/*.sql
var embedded embed.FS

// migrate brings the schema up to date.
//
// Goose has no lock for SQLite. Of two processes that start together, one can fail on a step
// that the other has just taken. The step is rolled back, and the next try finds it done.
func migrate(ctx context.Context, db *sql.DB, logger *slog.Logger) error {
	migrations, err := fs.Sub(embedded, "migrations")
	if err != nil {
		return err
	}
	for try := 1; ; try++ {
		provider, err := goose.NewProvider(goose.DialectSQLite3, db, migrations, goose.WithDisableGlobalRegistry(true))
		if err != nil {
			return err
		}
		applied, err := provider.Up(ctx)
		for _, step := range applied {
			logger.Info("migrated the database", "migration", step.Source.Path)
		}
		if err == nil || try == 4 {
			return err
		}
		time.Sleep(time.Duration(try) * 50 * time.Millisecond)
	}
}
