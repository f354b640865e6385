package paging_test

import (
	"context"
	"database/sql"
	"net/http"
	"slices"
	"testing"

	_ "github.com/jackc/pgx/v5/stdlib"

	"github.com/kickgo/kickgo/internal/testapp"
	"github.com/kickgo/kickgo/internal/testserver"
	"github.com/kickgo/kickgo/kick/kicktest"
	"github.com/kickgo/kickgo/kick/paging"
	"github.com/kickgo/kickgo/kick/routing"
)

func TestAValueThatItsPostgresColumnCannotHoldIsNoServerError(t *testing.T) {
	t.Parallel()
	type row struct {
		ID  int    `json:"id" sort:"id,unique"`
		Key string `json:"key" sort:"key"`
	}
	type input struct {
		paging.ByCursor[row]
		Sort  paging.Sort[row] `query:"sort"`
		IDs   []uint64         `query:"id" filter:"id"`
		Below *int             `query:"below" filter:"id <"`
		Key   string           `query:"key" filter:"key"`
	}
	db, err := sql.Open("pgx", testserver.Database(t))
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(func() { _ = db.Close() })
	from := func(query string) func(context.Context, input) (paging.List[row], error) {
		return func(ctx context.Context, in input) (paging.List[row], error) {
			return paging.Select(ctx, in, paging.From[row]{DB: db, Dialect: paging.Postgres, SQL: query, Scan: func(r paging.Row) (item row, err error) {
				err = r.Scan(&item.ID, &item.Key)
				return item, err
			}})
		}
	}
	app := kicktest.New(t, testapp.Modules(
		routing.Get("/rows", from("SELECT i AS id, md5(i::text)::uuid AS key FROM generate_series(1, 3) i")),
		routing.Get("/broken", from("SELECT i AS id, i::text::uuid AS key FROM generate_series(1, 3) i"))))
	byID := app.Get[paging.List[row]]("/rows?limit=1").Meta.NextCursor
	byKey := app.Get[paging.List[row]]("/rows?limit=1&sort=key").Meta.NextCursor
	value := func(text string) []byte { return append([]byte{1, byte(len(text))}, text...) } //nolint:gosec // they are short

	for query, want := range map[string]int{"below=99999999999": 3, "id=2&id=99999999999": 1, "cursor=" + forged(byID, value("99999999999")): 0} {
		if got := app.Get[paging.List[row]]("/rows?" + query).Data; len(got) != want {
			t.Errorf("%s gives %v", query, got)
		}
	}
	app.Do(http.MethodGet, "/rows?key=x", nil).Problem(http.StatusUnprocessableEntity)
	for _, key := range []string{"x", "\x00", "\xff"} {
		app.Do(http.MethodGet, "/rows?sort=key&cursor="+forged(byKey, slices.Concat(value(key), value("1"))), nil).Problem(http.StatusUnprocessableEntity)
	}
	app.Do(http.MethodGet, "/broken?below=9", nil).Problem(http.StatusInternalServerError)
}
