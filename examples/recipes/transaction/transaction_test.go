package transaction_test

import (
	"net/http"
	"path/filepath"
	"sync"
	"testing"

	"github.com/kickgo/kickgo/examples/recipes/transaction"
	"github.com/kickgo/kickgo/kick"
	"github.com/kickgo/kickgo/kick/kicktest"
	"github.com/kickgo/kickgo/kick/mcp"
)

const payments = "/api/v1/payments"

func start(t *testing.T) *kicktest.App {
	return kicktest.New(t, []kick.Module{transaction.Module(filepath.Join(t.TempDir(), "bank.db"))}, mcp.Adapter(mcp.Options{Name: "bank"}))
}

func balances(t *testing.T, app *kicktest.App, ada, bob int) {
	t.Helper()
	if a, b := app.Get[int]("/api/v1/accounts/ada"), app.Get[int]("/api/v1/accounts/bob"); a != ada || b != bob {
		t.Errorf("ada has %d and bob %d, want %d and %d", a, b, ada, bob)
	}
}

func TestOnlyARequestThatSucceedsIsCommitted(t *testing.T) {
	t.Parallel()
	app := start(t)
	session := app.MCP(kicktest.Modern)
	for payment, status := range map[transaction.Payment]int{
		{From: "ada", To: "bob", Amount: 101}:  http.StatusConflict,
		{From: "ada", To: "nobody", Amount: 1}: http.StatusInternalServerError, // the handler succeeds, and the commit fails
	} {
		app.Do(http.MethodPost, payments, payment).Problem(status)
		if !session.Do("pay", payment).IsError {
			t.Errorf("the tool paid %+v", payment)
		}
	}
	balances(t, app, 100, 0)
	session.Do("pay", transaction.Payment{From: "ada", To: "bob", Amount: 30})
	balances(t, app, 70, 30)
}

func TestRequestsThatWriteTakeTurns(t *testing.T) {
	t.Parallel()
	app := start(t)
	var paying sync.WaitGroup
	for range 8 {
		paying.Go(func() { app.Do(http.MethodPost, payments, transaction.Payment{From: "ada", To: "bob", Amount: 20}) })
	}
	paying.Wait()
	balances(t, app, 0, 100)
}
