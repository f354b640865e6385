package deploy_test

import (
	"context"
	"fmt"
	"net/http"
	"sync"
	"sync/atomic"
	"time"

	"github.com/jackc/pgx/v5"
	sdk "github.com/modelcontextprotocol/go-sdk/mcp"

	"github.com/kickgo/kickgo/examples/taskapi/internal/tasks"
)

// An api is one way to reach the tasks: the routes, or the tools in one era.
type api struct {
	*client
	create func(title string) (tasks.Task, error)
	finish func(id int64) (tasks.Task, error)
	get    func(id int64) (tasks.Task, error)
}

var kinds = []string{"http", modern, legacy}

// apis returns n clients, of each kind in turn. None of them sends a write again.
func (c *cluster) apis(n int) (all []api) {
	for i := range n {
		kind := kinds[i%len(kinds)]
		client := c.client(kind)
		if kind == "http" {
			all = append(all, api{
				client,
				func(title string) (tasks.Task, error) {
					return client.do(http.MethodPost, tasks.Path, fields{"title": title}).task()
				},
				func(id int64) (tasks.Task, error) {
					return client.do(http.MethodPatch, pathOf(id), fields{"done": true}).task()
				},
				func(id int64) (tasks.Task, error) { return client.do(http.MethodGet, pathOf(id), nil).task() },
			})
			continue
		}
		s := client.connect(kind, nil)
		all = append(all, api{
			client,
			func(title string) (tasks.Task, error) { return s.task("create_task", fields{"title": title}) },
			func(id int64) (tasks.Task, error) { return s.task("update_task", fields{"id": id, "done": true}) },
			func(id int64) (tasks.Task, error) { return s.task("get_task", fields{"id": id}) },
		})
	}
	return all
}

// A load is clients that each create, finish and read one task after another, with no pause.
type load struct {
	*cluster
	rounds  atomic.Int64 // in which all three calls passed
	stopped atomic.Bool
	running sync.WaitGroup

	mu           sync.Mutex
	acknowledged map[string]tasks.Task // the last answer to a write, by title
	failures     []error
}

func (c *cluster) startLoad() *load {
	l := &load{cluster: c, acknowledged: map[string]tasks.Task{}}
	for i, api := range c.apis(9) {
		l.repeat(api.name, func(n int) error { return l.round(api, fmt.Sprint(i, "-", n)) })
	}
	l.goOn()
	return l
}

// addQuestions adds a client that creates a task and deletes it, which takes a question.
func (l *load) addQuestions() {
	s := l.client("questioned").connect(modern, &sdk.ClientOptions{ElicitationHandler: agree})
	l.repeat("questioned", func(int) error {
		_, err := s.task("create_task", fields{"title": "Brief", "done": true, "tags": []string{"brief"}})
		if err == nil {
			_, err = s.call(&sdk.CallToolParams{Name: "delete_done_tasks", Arguments: fields{"tag": "brief"}})
		}
		return err
	})
}

func agree(context.Context, *sdk.ElicitRequest) (*sdk.ElicitResult, error) {
	return &sdk.ElicitResult{Action: "accept", Content: fields{"confirm": true}}, nil
}

func (l *load) repeat(name string, work func(n int) error) {
	l.t.Cleanup(l.stop)
	l.running.Go(func() {
		for n := 0; !l.stopped.Load(); n++ {
			if err := work(n); err != nil {
				l.mu.Lock()
				l.failures = append(l.failures, fmt.Errorf("%s: %w", name, err))
				l.mu.Unlock()
			}
		}
	})
}

func (l *load) stop() {
	l.stopped.Store(true)
	l.running.Wait()
}

func (l *load) round(api api, title string) error {
	task, err := l.record(api.create(title))
	if err == nil {
		task, err = l.record(api.finish(task.ID))
	}
	if err != nil {
		return err
	}
	if read, err := api.get(task.ID); err != nil {
		return err
	} else if read.Title != title || !read.Done {
		l.t.Errorf("wrote %+v, and then read %+v", task, read)
	}
	l.rounds.Add(1)
	return nil
}

func (l *load) record(task tasks.Task, err error) (tasks.Task, error) {
	l.mu.Lock()
	defer l.mu.Unlock()
	if err == nil {
		l.acknowledged[task.Title] = task
	}
	return task, err
}

// goOn waits until the load has done some more work.
func (l *load) goOn() {
	l.t.Helper()
	enough := l.rounds.Load() + 30
	eventually(l.t, "the load had gone on", func() bool { return l.rounds.Load() >= enough })
}

// finish stops the load, and checks that each acknowledged write is stored, and that no task is stored twice.
func (l *load) finish() {
	l.t.Helper()
	l.stop()
	byTitle := map[string]row{}
	for _, stored := range l.stored() {
		if first, twice := byTitle[stored.Title]; twice {
			l.t.Errorf("one write made both %+v and %+v", first, stored)
		}
		byTitle[stored.Title] = stored
	}
	for title, task := range l.acknowledged {
		if stored := byTitle[title]; stored.ID != task.ID || task.Done && !stored.Done {
			l.t.Errorf("%+v was acknowledged, and %+v is stored", task, stored)
		}
	}
	for _, kind := range kinds {
		l.servedBy(kind, 3)
	}
	l.t.Logf("%d tasks acknowledged, %d stored, %d calls failed", len(l.acknowledged), len(byTitle), len(l.failures))
}

type row struct {
	ID    int64
	Title string
	Done  bool
}

// stored reads the tasks from PostgreSQL itself.
func (c *cluster) stored() []row {
	c.t.Helper()
	ctx, cancel := context.WithTimeout(context.Background(), time.Minute)
	defer cancel()
	conn, err := pgx.Connect(ctx, c.database)
	must(c.t, err)
	defer conn.Close(ctx)
	rows, _ := conn.Query(ctx, "SELECT id, title, done FROM tasks")
	all, err := pgx.CollectRows(rows, pgx.RowToStructByPos[row])
	must(c.t, err)
	return all
}
