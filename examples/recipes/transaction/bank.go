package transaction

import (
	"context"
	"database/sql"
	"net/http"

	_ "modernc.org/sqlite" // the driver

	"github.com/kickgo/kickgo/kick"
	"github.com/kickgo/kickgo/kick/di"
	"github.com/kickgo/kickgo/kick/mcp"
	"github.com/kickgo/kickgo/kick/problem"
	"github.com/kickgo/kickgo/kick/routing"
)

// Module keeps its accounts in an SQLite file.
func Module(file string) kick.Module {
	return kick.Module{
		Name:        "bank",
		Providers:   []di.Provider{di.Provide(func(l *di.Lifecycle) (*sql.DB, error) { return open(file, l) })},
		Controllers: []kick.Mount{kick.Controller("/", func(db *sql.DB) Bank { return Bank{db} })},
		Options:     []routing.Option{PerRequest},
	}
}

const schema = `
CREATE TABLE IF NOT EXISTS accounts (name TEXT PRIMARY KEY, balance INTEGER NOT NULL);
CREATE TABLE IF NOT EXISTS payments (payee TEXT NOT NULL REFERENCES accounts DEFERRABLE INITIALLY DEFERRED, amount INTEGER NOT NULL);
INSERT OR IGNORE INTO accounts VALUES ('ada', 100), ('bob', 0);`

func open(file string, lifecycle *di.Lifecycle) (*sql.DB, error) {
	db, err := sql.Open("sqlite", file+"?_txlock=immediate&_pragma=busy_timeout(5000)&_pragma=journal_mode(WAL)&_pragma=foreign_keys(1)")
	if err != nil {
		return nil, err
	}
	lifecycle.OnStart(func(ctx context.Context) error {
		_, err := db.ExecContext(ctx, schema)
		return err
	})
	lifecycle.OnStop(func(context.Context) error { return db.Close() })
	return db, nil
}

// A Bank moves money between accounts.
type Bank struct{ db *sql.DB }

// Routes has one that writes and one that reads.
func (b Bank) Routes() []routing.Route {
	return []routing.Route{
		routing.Post("/payments", b.Pay, routing.Needs(Tx), mcp.Tool{Name: "pay", Description: "Move money between accounts."}),
		routing.Get("/accounts/:name", b.Balance),
	}
}

// A Payment is several writes, of which all or none must last.
type Payment struct {
	From   string `json:"from" validate:"required"`
	To     string `json:"to" validate:"required"`
	Amount int    `json:"amount" validate:"min=1,max=1000000"`
}

// Pay leaves it to the commit to refuse an unknown payee, whose foreign key is deferred.
func (Bank) Pay(ctx context.Context, in Payment) (routing.None, error) {
	tx := Tx.Get(ctx)
	var left int
	err := tx.QueryRowContext(ctx, `UPDATE accounts SET balance = balance - ? WHERE name = ? RETURNING balance`, in.Amount, in.From).Scan(&left)
	if err != nil {
		return routing.None{}, err
	}
	if left < 0 {
		return routing.None{}, problem.New(http.StatusConflict, "%s has too little", in.From) // undoes the update
	}
	_, err = tx.ExecContext(ctx, `UPDATE accounts SET balance = balance + ?2 WHERE name = ?1; INSERT INTO payments VALUES (?1, ?2)`, in.To, in.Amount)
	return routing.None{}, err
}

// ByName picks an account.
type ByName struct {
	Name string `path:"name"`
}

// Balance needs no transaction, and so does not wait for writers.
func (b Bank) Balance(ctx context.Context, in ByName) (balance int, err error) {
	err = b.db.QueryRowContext(ctx, `SELECT balance FROM accounts WHERE name = ?`, in.Name).Scan(&balance)
	return balance, err
}
