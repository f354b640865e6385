package database

import (
	"context"
	"database/sql"
	"embed"
	"io/fs"
	"log/slog"

	"github.com/pressly/goose/v3"
)

//go:embed migrations
var migrations embed.FS

// migrate takes those steps that db has not had, from one folder of migrations and from inGo.
func migrate(ctx context.Context, db *sql.DB, logger *slog.Logger, dialect goose.Dialect, folder string, inGo ...*goose.Migration) error {
	files, err := fs.Sub(migrations, "migrations/"+folder)
	if err != nil {
		return err
	}
	provider, err := goose.NewProvider(dialect, db, files, goose.WithDisableGlobalRegistry(true), goose.WithGoMigrations(inGo...))
	if err != nil {
		return err
	}
	applied, err := provider.Up(ctx)
	for _, step := range applied {
		logger.Info("migrated the database", "version", step.Source.Version)
	}
	return err
}
