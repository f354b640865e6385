// Package transaction gives each request that writes an SQLite transaction.
package transaction

import (
	"context"
	"database/sql"
	"errors"
	"net/http"

	"github.com/kickgo/kickgo/kick/routing"
)

// Tx is the transaction of a request that writes.
var Tx = routing.NewKey[*sql.Tx]("transaction")

var writes = routing.TestFunc(func(r routing.Route) bool { return r.Method() != http.MethodGet })

// PerRequest begins it once the input is valid, and ends it before the response is sent.
var PerRequest = routing.Contribute(Tx, begin).Only(writes).AfterValidation().Finish(finish)

func begin(ctx context.Context, db *sql.DB) (*sql.Tx, error) { return db.BeginTx(ctx, nil) }

func finish(_ context.Context, tx *sql.Tx, outcome error) error {
	if outcome == nil {
		return tx.Commit()
	}
	if err := tx.Rollback(); !errors.Is(err, sql.ErrTxDone) { // it is done already if the request was cancelled
		return err
	}
	return nil
}
