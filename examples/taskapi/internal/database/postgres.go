package database

import (
	"context"
	"database/sql"
	"database/sql/driver"
	"errors"
	"fmt"
	"io"
	"log/slog"
	"net"
	"slices"
	"strings"
	"time"

	"github.com/jackc/pgx/v5/pgconn"
	"github.com/jackc/pgx/v5/stdlib"
	"github.com/pressly/goose/v3"

	"github.com/kickgo/kickgo/examples/taskapi/internal/config"
	"github.com/kickgo/kickgo/kick/paging"
)

// openPostgres returns a pool that connects as it is used, and so again after an outage.
func openPostgres(settings config.Settings) (*DB, error) {
	server, err := settings.Database.Postgres()
	if err != nil {
		return nil, err
	}
	if server.ConnectTimeout == 0 {
		server.ConnectTimeout = settings.DatabaseTimeout
	}
	server.RuntimeParams["client_encoding"] = "UTF8"
	server.AfterConnect = func(ctx context.Context, conn *pgconn.PgConn) error {
		ctx, cancel := context.WithTimeout(ctx, server.ConnectTimeout)
		defer cancel()
		return setUpSession(ctx, conn)
	}
	// Without a ping, each connection that a restart has broken would fail one more call.
	connector := stdlib.GetConnector(*server, stdlib.OptionShouldPing(func(context.Context, stdlib.ShouldPingParams) bool { return true }))
	pool := limited(sql.OpenDB(connector), settings.DatabaseConnections)
	pool.SetConnMaxLifetime(5 * time.Minute) // to follow a name that has moved to another server
	return &DB{
		writers:     pool,
		readers:     pool,
		timeout:     settings.DatabaseTimeout,
		prepare:     func(ctx context.Context, logger *slog.Logger) error { return migratePostgres(ctx, connector, logger) },
		unavailable: postgresUnavailable,
		dialect:     paging.Postgres,
		forUpdate:   " FOR UPDATE",
		elements:    "jsonb_array_elements_text",
		foldedTitle: "folded_title",
	}, nil
}

// setUpSession makes a commit wait for the disk even where the server's default is not to, and
// has the server free the rows that a replica has locked if that replica falls silent.
func setUpSession(ctx context.Context, conn *pgconn.PgConn) error {
	if encoding := conn.ParameterStatus("server_encoding"); encoding != "UTF8" && encoding != "SQL_ASCII" { // which keeps any bytes
		return fmt.Errorf("its encoding is %s, which cannot hold every title: create it with ENCODING 'UTF8'", encoding)
	}
	return conn.Exec(ctx, `SELECT set_config('synchronous_commit', replace(current_setting('synchronous_commit'), 'off', 'on'), false);
		SET idle_in_transaction_session_timeout = '30s'`).Close()
}

// migratePostgres lets one replica migrate while the others wait. Goose's own lock is polled
// for, and does not cover the making of its table of versions.
func migratePostgres(ctx context.Context, connector driver.Connector, logger *slog.Logger) error {
	db := sql.OpenDB(connector)
	defer db.Close() // which lets go of the lock
	holder, err := db.Conn(ctx)
	if err != nil {
		return err
	}
	defer holder.Close()
	if _, err := holder.ExecContext(ctx, `SELECT pg_advisory_lock(hashtext('taskapi migrations'))`); err != nil {
		return err
	}
	return migrate(ctx, db, logger, goose.DialectPostgres, "postgres")
}

// outages are how the SQLSTATE codes begin that say to try later: connection, read-only server,
// idle transaction, rollback, resources, lock timeout, and shutdown or cancellation.
var outages = []string{"08", "25006", "25P03", "40", "53", "55P03", "57"}

func postgresUnavailable(err error) bool {
	if _, ok := errors.AsType[*pgconn.ConnectError](err); ok {
		return true
	}
	if refusal, ok := errors.AsType[*pgconn.PgError](err); ok {
		return slices.ContainsFunc(outages, func(prefix string) bool { return strings.HasPrefix(refusal.Code, prefix) })
	}
	_, broken := errors.AsType[net.Error](err)
	return broken || errors.Is(err, io.ErrUnexpectedEOF) || errors.Is(err, io.EOF) || errors.Is(err, pgconn.ErrConnClosed) || errors.Is(err, driver.ErrBadConn)
}
