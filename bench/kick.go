package main

import (
	"context"
	"fmt"
	"log/slog"
	"net/http"

	"github.com/kickgo/kickgo/kick"
	"github.com/kickgo/kickgo/kick/mcp"
	"github.com/kickgo/kickgo/kick/routing"
)

type controller struct{ routes []routing.Route }

func (c *controller) Routes() []routing.Route { return c.routes }

func createTask(_ context.Context, in NewTask) (Task, error) { return create(in), nil }

func listTasks(context.Context, routing.None) (Page, error) { return page, nil }

func moduleOf(routes ...routing.Route) kick.Module {
	return kick.Module{Controllers: []kick.Mount{kick.Controller("/", func() *controller { return &controller{routes} }).Prefix(kick.NoPrefix).Version(kick.NoVersion)}}
}

// boot starts Kick with its defaults, but for the request log.
func boot(module kick.Module, adapters ...kick.Adapter) (*kick.App, error) {
	announce := kick.Hooks{AfterStart: func(_ context.Context, app *kick.App) error {
		if app.Addr() != nil {
			fmt.Println(app.Addr())
		}
		return nil
	}}
	config := kick.Config{Addr: "127.0.0.1:0", NoRequestLog: true, Logger: slog.New(slog.DiscardHandler)}
	return config.Bootstrap([]kick.Module{module}, append(adapters, announce)...)
}

func kickServer(s shape) (http.Handler, error) {
	routes := []routing.Route{
		routing.Post("/tasks", createTask, routing.Status(http.StatusCreated), mcp.Tool{Name: "create_task", Description: createDescription}),
		routing.Get("/tasks", listTasks, mcp.Tool{Name: "list_tasks", Description: listDescription}),
	}
	for _, name := range s.extraNames() {
		routes = append(routes, routing.Post("/"+name, createTask, mcp.Tool{Name: name, Description: createDescription}))
	}
	options := mcp.Options{Name: "bench", Path: endpoint}
	if s.filtered {
		options.ToolFilter = func(tool mcp.ToolSummary, call mcp.Call) bool { return shown(tool.Name, call.Headers.Get("Role")) }
	}
	return boot(moduleOf(routes...), mcp.Adapter(options))
}
