package paging_test

import (
	"context"
	"database/sql"
	"encoding/json"
	"fmt"
	"net/url"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/kickgo/kickgo/internal/testapp"
	"github.com/kickgo/kickgo/kick"
	"github.com/kickgo/kickgo/kick/kicktest"
	"github.com/kickgo/kickgo/kick/mcp"
	"github.com/kickgo/kickgo/kick/paging"
	"github.com/kickgo/kickgo/kick/routing"
)

type item struct {
	ID    int       `json:"id" sort:"id,unique"`
	Title string    `json:"title" sort:"title"`
	Rank  *int      `json:"rank" sort:"rank"`
	At    time.Time `json:"at" sort:"at"`
	Note  string    `json:"note"`
}

type filters struct {
	Sort     []paging.Sort[item] `query:"sort"`
	Title    []string            `query:"title" filter:"title" validate:"dive,oneof=t0 t1 t2"`
	Rank     []int               `query:"rank" filter:"rank"`
	NotRank  *int                `query:"not_rank" filter:"rank !="`
	Unranked *bool               `query:"unranked" filter:"rank null"`
	Below    *int                `query:"below" filter:"id <"`
	Before   *time.Time          `query:"before" filter:"at <"`
	Search   string              `query:"q" search:"title,note"`
}

type byPage struct {
	paging.ByPage[item]
	filters
}

type byCursor struct {
	paging.ByCursor[item]
	filters
}

func list[In paging.Input[item]](db *sql.DB) func(context.Context, In) (paging.List[item], error) {
	return func(ctx context.Context, in In) (paging.List[item], error) {
		return paging.Select(ctx, in, paging.From[item]{
			DB: db, SQL: "SELECT id, title, rank, at, note FROM items WHERE id <= ? OR id < 0 -- the caller's own", Args: []any{24},
			Time: func(t time.Time) any { return t.Format(time.RFC3339) },
			Scan: func(row paging.Row) (i item, err error) {
				err = row.Scan(&i.ID, &i.Title, &i.Rank, &i.At, &i.Note)
				return i, err
			},
		})
	}
}

// stocked has 24 visible rows with many equal keys, and times in another form than the driver's.
func stocked(t testing.TB) (*kicktest.App, *sql.DB) {
	db, _ := sql.Open("sqlite", ":memory:")
	db.SetMaxOpenConns(1)
	t.Cleanup(func() { _ = db.Close() })
	if _, err := db.Exec(`CREATE TABLE items (id INTEGER PRIMARY KEY, title TEXT, rank INTEGER, at DATETIME, note TEXT);
		WITH RECURSIVE n(i) AS (SELECT 1 UNION ALL SELECT i+1 FROM n WHERE i < 30)
		INSERT INTO items SELECT i, 't' || (i%3), nullif(i%4, 0), '2027-01-0' || (1+i%5) || 'T00:00:00Z',
			CASE i WHEN 1 THEN '50% off' WHEN 2 THEN '500 off' WHEN 3 THEN 'a_b' WHEN 4 THEN 'axb' WHEN 5 THEN 'it''s!\' ELSE '' END FROM n`); err != nil {
		t.Fatal(err)
	}
	return kicktest.NewWith(t, kick.Config{NoRequestLog: true}, testapp.Modules(
		routing.Get("/pages", list[byPage](db)), routing.Get("/open", list[*byPage](db), routing.IgnoreUnknown),
		routing.Get("/feed", list[byCursor](db), mcp.Tool{Name: "feed", Description: "Lists items."}),
	), mcp.Adapter(mcp.Options{Name: "lists"})), db
}

func ids(l paging.List[item]) (all []int) {
	for _, i := range l.Data {
		all = append(all, i.ID)
	}
	return all
}

func TestCursorsNeitherSkipNorRepeatRowsWithEqualKeys(t *testing.T) {
	t.Parallel()
	app, db := stocked(t)
	for query, order := range map[string]string{
		"": "id", "sort=": "id", "sort=-id&sort=title": "id DESC", "sort=title": "title, id", "sort=at": "at, id", "sort=-at": "at DESC, id DESC",
		"sort=rank": "rank NULLS LAST, id", "sort=-rank&sort=title": "rank DESC NULLS LAST, title, id",
		"sort=title&sort=-rank&sort=at": "title, rank DESC NULLS LAST, at, id",
	} {
		var want string
		if err := db.QueryRow("SELECT '[' || group_concat(id, ' ' ORDER BY " + order + ") || ']' FROM items WHERE id <= 24").Scan(&want); err != nil {
			t.Fatal(err)
		}
		for _, limit := range []int{1, 5, 24} {
			var got []int
			for l := (paging.List[item]{Meta: paging.Meta{HasMore: true}}); l.Meta.HasMore && len(got) < 50; got = append(got, ids(l)...) {
				l = app.Get[paging.List[item]](fmt.Sprintf("/feed?limit=%d&cursor=%s&%s", limit, l.Meta.NextCursor, query))
			}
			if fmt.Sprint(got) != want {
				t.Errorf("%q by %d gives %v, want %s", query, limit, got, want)
			}
		}
	}
}

func TestPagesFiltersAndSearchPickRowsAndCountThem(t *testing.T) {
	t.Parallel()
	app, _ := stocked(t)
	for query, want := range map[string]string{
		"limit=2&page=2": "[3 4] of 24", "limit=10&page=3": "[21 22 23 24] of 24", "limit=100&page=1000000": "[] of 24",
		"rank=1&rank=2&below=7": "[1 2 5 6] of 4", "not_rank=1&below=5": "[2 3 4] of 3", "below=0": "[] of 0",
		"unranked=true&limit=2": "[4 8] of 6", "unranked=false&limit=1": "[1] of 18", "before=2027-01-02T01:00:00%2B01:00": "[5 10 15 20] of 4",
		"q=50%25": "[1] of 1", "q=a_b": "[3] of 1", "q=OFF+t2": "[2] of 1", "q=" + url.QueryEscape(`'s!\`): "[5] of 1",
		"q=" + url.QueryEscape("') OR 1=1 --"): "[] of 0",
	} {
		l := app.Get[paging.List[item]]("/pages?" + query)
		if got := fmt.Sprint(ids(l), " of ", *l.Meta.Total); got != want {
			t.Errorf("%s gives %s, want %s", query, got, want)
		}
	}
	app.Get[paging.List[item]]("/open?utm_source=x")
}

func TestABadRequestForAListIsRefusedByName(t *testing.T) {
	t.Parallel()
	app, _ := stocked(t)
	cursor := app.Get[paging.List[item]]("/feed?sort=title").Meta.NextCursor
	for path, want := range map[string]string{
		"/pages?rnak=1": `rnak is not a known parameter; did you mean "rank"?`, "/pages?cursor=x": "cursor is not a known parameter",
		"/pages?rank=high": "rank[0] must be an integer", "/pages?sort=note": "sort must be one of id, -id, title",
		"/pages?sort=-titel": `did you mean "-title"?`, "/pages?sort=id%3BDROP": "sort must be one of", "/pages?sort=at&sort=-at": "names at twice",
		"/pages?page=9223372036854775807": "page must be at most", "/pages?limit=0": "limit must be at least 1", "/pages?q=a%00": "q must not hold a NUL",
		"/pages?q=" + strings.Repeat("x", 201): "at most 200", "/pages?" + strings.Repeat("rank=1&", 501): "at most 500",
		"/feed?sort=-title&cursor=" + cursor: "made for another sort", "/feed?cursor=AAAA": "is not a cursor",
		"/feed?sort=title&cursor=" + cursor[:len(cursor)-4]: "is not a cursor",
	} {
		if got := app.Do("GET", path, nil).Problem(422).Detail; !strings.Contains(got, want) {
			t.Errorf("%.60s gives %q, want %q", path, got, want)
		}
	}
}

func TestAListIsAToolWithItsAllowListsInTheSchema(t *testing.T) {
	t.Parallel()
	kicktest.EachEra(t, func(t *testing.T, era kicktest.Era) {
		app, _ := stocked(t)
		session := app.MCP(era)
		tools, err := session.SDK.ListTools(t.Context(), nil)
		if schema, _ := json.Marshal(tools); err != nil || !strings.Contains(string(schema), `"enum":["id","-id","title","-title","rank","-rank","at","-at"]`) {
			t.Errorf("the sorts are not in %s (%v)", schema, err)
		}
		arguments := map[string]any{"sort": []string{"-rank"}, "rank": []int{3}, "limit": 4}
		arguments["cursor"] = session.Call[paging.List[item]]("feed", arguments).Meta.NextCursor
		if got := ids(session.Call[paging.List[item]]("feed", arguments)); !slices.Equal(got, []int{7, 3}) {
			t.Errorf("the second page is %v", got)
		}
		if result := session.Do("feed", `{"sort":["note"]}`); !result.IsError || !strings.Contains(result.Text, "must be one of") {
			t.Errorf("a sort that is not allowed gives %+v", result)
		}
	})
}

func TestAnEmptyFilterFiltersNothingOverHTTPAndAsATool(t *testing.T) {
	t.Parallel()
	app, _ := stocked(t)
	session, want := app.MCP(kicktest.Modern), app.Do("GET", "/feed", nil).Body
	for _, name := range []string{"title", "rank", "below", "q"} {
		if got := app.Do("GET", "/feed?"+name+"=", nil).Body; got != want {
			t.Errorf("?%s= gives %s", name, got)
		}
	}
	for _, arguments := range []string{`{"title":[],"rank":[]}`, `{"title":"","rank":"","below":"","q":""}`, `{"title":[""]}`, `{"title":null}`} {
		if got := session.Do("feed", arguments).Text; got != want {
			t.Errorf("%s gives %s", arguments, got)
		}
	}
}

func TestMistakesInAListStopBoot(t *testing.T) {
	t.Parallel()
	type row struct {
		Name string `sort:"lower(name)"`
	}
	type input struct {
		paging.ByPage[row]
		Sort  paging.Sort[row] `query:"sort" default:"age"`
		Done  bool             `query:"done" filter:"done"`
		Owner string           `query:"owner" filtr:"owner"`
		Size  *int             `query:"size" filter:"size =>"`
	}
	_, err := kick.Bootstrap(testapp.Modules(routing.Get("/", func(context.Context, input) (string, error) { return "", nil })))
	for _, want := range []string{"lower(name)", "needs one to break ties", `the default "age"`, "make it a *bool", "Owner is a query parameter", "size =>"} {
		if !strings.Contains(fmt.Sprint(err), want) {
			t.Errorf("%q is not in %v", want, err)
		}
	}
}
