package main

import (
	"errors"
	"net"
	"net/http"
	"os/exec"

	"github.com/kickgo/kickgo/internal/testserver"
)

// taskapi times the example over loopback, one request at a time, with a hundred tasks in its
// database to begin with.
func taskapi(y *yard) []benchCase {
	s := fresh(100)
	task := object{"title": "Café " + s.uuid(), "priority": 2, "tags": []string{"home", "größe"}, "due": "2027-03-01"}
	title, tasks := contains(task["title"].(string)), "/api/v1/tasks"
	create := httpRequest(http.MethodPost, tasks, encode(task), http.StatusCreated, title)
	calling := func(tool string, arguments object, check check) request {
		r := call(tool, encode(arguments), both(contains(`"structuredContent"`), check))
		r.path = "/_mcp/messages"
		return r
	}
	row := func(name string, r request) benchCase {
		return benchCase{name: name, contenders: []contender{
			leasing("SQLite", func(l *lease) (*runner, error) { return y.serveTasks(l, "", create, r) }),
			leasing("PostgreSQL, fsync off", func(l *lease) (*runner, error) { return y.serveTasks(l, testserver.Database(l), create, r) }),
		}}
	}
	return []benchCase{
		row("create a task, HTTP", create),
		row("create a task, MCP", calling("create_task", task, title)),
		row("get a task, HTTP", get(tasks+"/7", title)),
		row("get a task, MCP", calling("get_task", object{"id": 7}, title)),
		row("page of 100 tasks, HTTP", get(tasks+"?limit=100&sort=-due", counts(100, `"title"`))),
		row("page of 100 tasks, MCP", calling("list_tasks", object{"limit": 100, "sort": "-due"}, counts(100, `"title"`))),
	}
}

// serveTasks starts the example on a database, or with none on a SQLite file, fills it, and repeats r.
func (y *yard) serveTasks(l *lease, database string, fill, r request) (*runner, error) {
	const token = "made-up-for-this-run-alone"
	if err := y.build("examples/taskapi"); err != nil {
		return nil, err
	}
	server := testserver.Start(l, func(addr string) *exec.Cmd {
		host, port, _ := net.SplitHostPort(addr)
		cmd := y.command("", y.path("taskapi"))
		cmd.Env = []string{
			"HOST=" + host, "PORT=" + port, "GOMAXPROCS=1", "DATABASE_URL=" + database,
			"TASKAPI_TOKENS=ada:" + token, "TASKAPI_RATE_LIMIT=0", "TASKAPI_ADDRESS_RATE_LIMIT=0",
		}
		return cmd
	})
	conn, err := connect(server.Addr, fill.with("Authorization", "Bearer "+token), false)
	if err != nil {
		return nil, err
	}
	send := func() error { _, err := conn.send(); return err }
	for i := 0; i < 100 && err == nil; i++ {
		err = send()
	}
	l.Cleanup(func() { _ = conn.Close() })
	return &runner{run: elsewhere(send), stop: func() {}}, errors.Join(err, conn.load(r.with("Authorization", "Bearer "+token)))
}
