package paging_test

import (
	"context"
	"database/sql"
	"fmt"
	"net/http"
	"testing"
	"uuid"

	"github.com/kickgo/kickgo/internal/expect"
	"github.com/kickgo/kickgo/internal/testapp"
	"github.com/kickgo/kickgo/internal/testserver"
	"github.com/kickgo/kickgo/kick/kicktest"
	"github.com/kickgo/kickgo/kick/paging"
	"github.com/kickgo/kickgo/kick/routing"
)

func TestAUUIDCanSortAndFilterAList(t *testing.T) {
	t.Parallel()
	type identity struct {
		ID uuid.UUID `json:"id" sort:"id,unique"`
	}
	type row struct {
		Identity identity `json:",embed"`
	}
	type input struct {
		paging.ByCursor[row]
		IDs []uuid.UUID `query:"id" filter:"id"`
		Not *uuid.UUID  `query:"not" filter:"id !="`
	}
	id := func(n int) string { return fmt.Sprintf("00000000-0000-7000-8000-%012d", n) }
	try := func(t *testing.T, db *sql.DB, dialect paging.Dialect, cast string) {
		t.Cleanup(func() { _ = db.Close() })
		query := fmt.Sprintf("SELECT '%s'%s AS id UNION SELECT '%s' UNION SELECT '%s'", id(1), cast, id(2), id(3))
		app := kicktest.New(t, testapp.Modules(routing.Get("/rows", func(ctx context.Context, in input) (paging.List[row], error) {
			return paging.Select(ctx, in, paging.From[row]{DB: db, Dialect: dialect, SQL: query, Scan: func(r paging.Row) (item row, err error) {
				err = r.Scan(&item.Identity.ID)
				return item, err
			}})
		})))
		cursor := app.Get[paging.List[row]]("/rows?limit=2").Meta.NextCursor
		for query, want := range map[string]int{"cursor=" + cursor: 3, "id=" + id(1) + "&id=" + id(2) + "&not=" + id(1): 2} {
			expect.DeepEqual(t, app.Get[paging.List[row]]("/rows?"+query).Data, []row{{identity{uuid.MustParse(id(want))}}})
		}
		app.Do(http.MethodGet, "/rows?id=x", nil).Problem(http.StatusUnprocessableEntity)
	}
	t.Run("SQLite", func(t *testing.T) { try(t, expect.Must(sql.Open("sqlite", ":memory:")), paging.SQLite, "") })
	t.Run("PostgreSQL", func(t *testing.T) {
		try(t, expect.Must(sql.Open("pgx", testserver.Database(t))), paging.Postgres, "::uuid")
	})
}
