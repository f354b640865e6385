package paging_test

import (
	"context"
	"database/sql"
	"fmt"
	"io"
	"log"

	_ "modernc.org/sqlite"

	"github.com/kickgo/kickgo/kick"
	"github.com/kickgo/kickgo/kick/di"
	"github.com/kickgo/kickgo/kick/paging"
	"github.com/kickgo/kickgo/kick/routing"
)

type Task struct {
	ID       int64  `json:"id" sort:"id,unique"`
	Title    string `json:"title" sort:"title"`
	Status   string `json:"status"`
	Priority int    `json:"priority" sort:"priority"`
}

type ListTasks struct {
	paging.ByPage[Task]
	Project     string            `path:"project"`
	Sort        paging.Sort[Task] `query:"sort" default:"-priority"`
	Status      []string          `query:"status" filter:"status" validate:"dive,oneof=open done"`
	MinPriority *int              `query:"min_priority" filter:"priority >="`
	Search      string            `query:"q" search:"title" doc:"Words in the title"`
}

type TaskController struct{ db *sql.DB }

func (c *TaskController) Routes() []routing.Route {
	return []routing.Route{routing.Get("/:project", c.List)}
}

func (c *TaskController) List(ctx context.Context, in ListTasks) (paging.List[Task], error) {
	return paging.Select(ctx, in, paging.From[Task]{
		DB:   c.db,
		SQL:  "SELECT id, title, status, priority FROM tasks WHERE project = ?",
		Args: []any{in.Project},
		Scan: func(row paging.Row) (t Task, err error) {
			err = row.Scan(&t.ID, &t.Title, &t.Status, &t.Priority)
			return t, err
		},
	})
}

func Example() {
	db, _ := sql.Open("sqlite", ":memory:")
	db.SetMaxOpenConns(1)
	if _, err := db.Exec(`CREATE TABLE tasks (id INTEGER PRIMARY KEY, project, title, status, priority);
		INSERT INTO tasks VALUES (1, 'web', 'Plan', 'done', 3), (2, 'web', 'Build', 'open', 1), (3, 'web', 'Ship', 'open', 5)`); err != nil {
		log.Fatal(err)
	}
	app, err := kick.Bootstrap([]kick.Module{{
		Providers:   []di.Provider{di.Value(db)},
		Controllers: []kick.Mount{kick.Controller("/tasks", func(db *sql.DB) *TaskController { return &TaskController{db} })},
	}})
	if err != nil {
		log.Fatal(err)
	}
	for _, query := range []string{"status=open&limit=1", "staus=open"} {
		res, err := app.Client().Get("http://localhost/api/v1/tasks/web?" + query)
		if err != nil {
			log.Fatal(err)
		}
		body, _ := io.ReadAll(res.Body)
		fmt.Printf("%s\n", body)
		_ = res.Body.Close()
	}
	fmt.Println(app.Shutdown(context.Background()), db.Close())
	// Output:
	// {"data":[{"id":3,"title":"Ship","status":"open","priority":5}],"meta":{"limit":1,"has_more":true,"page":1,"pages":2,"total":2}}
	// {"title":"Unprocessable Entity","status":422,"detail":"staus is not a known parameter; did you mean \"status\"?","errors":[{"field":"staus","message":"is not a known parameter; did you mean \"status\"?"}]}
	// <nil> <nil>
}

type Feed struct {
	paging.ByCursor[Task]
	Limit int                 `query:"limit" default:"50" validate:"min=1,max=500"`
	Sort  []paging.Sort[Task] `query:"sort" default:"-priority,title"`
}

// A store that is not SQL reads the query, and hands back one row more than the limit.
func ExampleQueryOf() {
	in := Feed{Limit: 1, Sort: []paging.Sort[Task]{"-priority"}}
	q, _ := paging.QueryOf(in)
	list, _ := q.List([]Task{{ID: 7, Priority: 5}, {ID: 2, Priority: 4}}, 0)

	in.Cursor = list.Meta.NextCursor
	q, _ = paging.QueryOf(in)
	for i, order := range q.Order {
		fmt.Println(order.Column, order.Descending, q.After[i])
	}
	// Output:
	// priority true 5
	// id true 7
}
