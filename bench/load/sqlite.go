package main

import (
	"cmp"
	"context"
	"encoding/json"
	"fmt"
	"net/http"
	"os"
)

const tasksPath = "/api/v1/tasks"

type task struct {
	ID    int
	Title string
	Done  bool
}

// sqliteWriters has 64 clients add and change tasks in examples/taskapi, and looks for every
// one after the process has been killed and started again.
func sqliteWriters(ctx context.Context, size size) ([]finding, error) {
	const writers = 64
	dir, err := os.MkdirTemp("", "kick-load-")
	if err != nil {
		return nil, err
	}
	defer os.RemoveAll(dir)
	if err := buildTaskapi(ctx, dir); err != nil {
		return nil, err
	}
	written := make([]task, writers*max(size.of(100), 4))
	locked, err := withTaskapi(ctx, dir, func(c client) error {
		return share(ctx, writers, len(written), func(ctx context.Context, _, n int) (err error) {
			written[n], err = write(ctx, c, n)
			return err
		})
	})
	if err != nil {
		return nil, fmt.Errorf("%w; the log says %d times that the database is locked", err, locked)
	}
	stored, found := map[task]bool{}, 0
	if _, err := withTaskapi(ctx, dir, func(c client) error { return readAll(ctx, c, stored) }); err != nil {
		return nil, err
	}
	for _, t := range written {
		if stored[t] {
			found++
		}
	}
	return []finding{{
		fmt.Sprintf("%d writers add and change %d tasks in SQLite", writers, len(written)), `no "database is locked", and every write is there after a kill`,
		fmt.Sprintf("locked %d times; %d found of %d stored", locked, found, len(stored)), locked == 0 && found == len(written) && found == len(stored),
	}}, nil
}

// write adds a task by the route, and then finishes it by the route or by the tool.
func write(ctx context.Context, c client, n int) (task, error) {
	title := fmt.Sprint("task ", n)
	var added task
	if err := decode(c.send(ctx, http.MethodPost, tasksPath, fmt.Sprintf(`{"title":%q}`, title)), http.StatusCreated, &added); err != nil {
		return task{}, err
	}
	want, tools := task{added.ID, title, true}, c.modern()
	if tools.path = "/_mcp/messages"; n%2 == 0 {
		return want, tools.call(ctx, n, "update_task", fmt.Sprintf(`{"id":%d,"done":true}`, added.ID)).is(ok, `"done":true`)
	}
	return want, c.send(ctx, http.MethodPatch, fmt.Sprint(tasksPath, "/", added.ID), `{"done":true}`).is(ok, `"done":true`)
}

func readAll(ctx context.Context, c client, into map[task]bool) error {
	for number := 1; ; number++ {
		var page struct{ Data []task }
		if err := decode(c.send(ctx, http.MethodGet, fmt.Sprint(tasksPath, "?limit=100&page=", number), ""), ok, &page); err != nil || len(page.Data) == 0 {
			return err
		}
		for _, t := range page.Data {
			into[t] = true
		}
	}
}

func decode(r *reply, status int, into any) error {
	if r.status() != status {
		return r.is(status)
	}
	text, err := r.rest()
	return cmp.Or(err, json.Unmarshal([]byte(text), into))
}
