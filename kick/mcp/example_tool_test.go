package mcp_test

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"log"
	"net/http"

	"github.com/modelcontextprotocol/go-sdk/jsonrpc"
	sdk "github.com/modelcontextprotocol/go-sdk/mcp"

	"github.com/kickgo/kickgo/kick"
	"github.com/kickgo/kickgo/kick/mcp"
	"github.com/kickgo/kickgo/kick/routing"
)

// toolDemo boots an app. Call prints the text of a tool's result, as a client gets it.
func toolDemo(server *mcp.Server, routes ...routing.Route) (call func(tool, arguments string), stop func()) {
	ctx := context.Background()
	app, err := kick.Config{NoRequestLog: true}.Bootstrap([]kick.Module{table(routes).Module()}, server)
	if err != nil {
		log.Fatal(err)
	}
	transport := &sdk.StreamableClientTransport{Endpoint: "http://localhost" + server.Path(), HTTPClient: app.Client()}
	session := must(sdk.NewClient(&sdk.Implementation{Name: "example"}, nil).Connect(ctx, transport, nil))
	call = func(tool, arguments string) {
		result, err := session.CallTool(ctx, &sdk.CallToolParams{Name: tool, Arguments: json.RawMessage(arguments)})
		if refusal, ok := errors.AsType[*jsonrpc.Error](err); ok {
			fmt.Println(refusal.Message)
		} else {
			fmt.Println(must(result, err).Content[0].(*sdk.TextContent).Text)
		}
	}
	return call, func() {
		_ = session.Close()
		_ = app.Shutdown(ctx)
	}
}

func ExampleTool() {
	type CreateTask struct {
		Project  string `path:"project" json:"project"`
		Title    string `json:"title" validate:"required" doc:"What needs doing"`
		Priority int    `json:"priority" default:"3"`
	}
	create := func(_ context.Context, in CreateTask) (CreateTask, error) { return in, nil }

	route := routing.Post("/:project/tasks", create, mcp.Tool{Name: "create_task", Description: "Add a task to a project."})
	server := mcp.Adapter(mcp.Options{Name: "task-api"})

	call, stop := toolDemo(server, route)
	defer stop()
	call("create_task", `{"project":"home","title":"Paint"}`)
	call("create_task", `{"project":"home","title":"Paint","priority":"5"}`)
	call("create_task", `{"project":"home"}`)
	// Output:
	// {"project":"home","title":"Paint","priority":3}
	// {"project":"home","title":"Paint","priority":5}
	// {"title":"Unprocessable Entity","status":422,"detail":"title is required","errors":[{"field":"title","message":"is required"}]}
}

func ExampleTool_arguments() {
	type UpdateTask struct {
		ID    int                      `path:"id" tool:"task_id"`
		Key   string                   `header:"Idempotency-Key" tool:"key"`
		Force bool                     `query:"force" tool:"-"`
		Due   routing.Nullable[string] `json:"due"`
	}
	update := func(_ context.Context, in UpdateTask) (string, error) {
		return fmt.Sprintf("task %d, key %q, due cleared: %t", in.ID, in.Key, in.Due.Null), nil
	}
	call, stop := toolDemo(mcp.Adapter(mcp.Options{Name: "task-api"}),
		routing.Patch("/tasks/:id", update, mcp.Tool{Name: "update_task", Description: "Change a task."}))
	defer stop()
	call("update_task", `{"task_id":7,"key":"k1","due":null}`)
	call("update_task", `{"task_id":7,"clear":["due"]}`)
	// Output:
	// task 7, key "k1", due cleared: false
	// task 7, key "", due cleared: true
}

func ExampleServer_Tools() {
	look := func(context.Context, routing.None) (string, error) { return "", nil }

	internal := routing.NewFlag("internal")
	server := mcp.Adapter(mcp.Options{
		Name: "task-api", Mode: mcp.Auto, Include: []string{"GET"}, Exclude: []string{"/admin/*"}, HideWhen: internal,
	})

	_, stop := toolDemo(server, routing.Get("/tasks", look, routing.Name("list_tasks"), routing.Summary("List the tasks.")),
		routing.Post("/tasks", look), routing.Get("/admin/users", look), routing.Get("/debug", look, internal))
	defer stop()
	for _, tool := range server.Tools() {
		fmt.Println(tool.Name, tool.Route, tool.Description)
	}
	// Output: list_tasks GET /api/v1/tasks List the tasks.
}

func ExampleToolSummary() {
	done := func(context.Context, routing.None) (string, error) { return "done", nil }

	server := mcp.Adapter(mcp.Options{Name: "task-api", ToolFilter: func(tool mcp.ToolSummary, call mcp.Call) bool {
		return *tool.Annotations.ReadOnlyHint || call.Principal.HasScopes("write")
	}})

	call, stop := toolDemo(server, routing.Get("/", done, mcp.Tool{Name: "count", Description: "Count the tasks."}),
		routing.Delete("/", done, mcp.Tool{Name: "purge", Description: "Delete every task."}))
	defer stop()
	call("count", `{}`)
	call("purge", `{}`)
	// Output:
	// done
	// unknown tool "purge"
}

func ExampleToolError() {
	order := func(context.Context, routing.None) (routing.None, error) {
		return routing.None{}, mcp.ToolError{Code: "sold_out", Message: "Red is sold out; offer blue.", Data: []string{"blue"}}
	}
	call, stop := toolDemo(mcp.Adapter(mcp.Options{Name: "shop"}), routing.Post("/orders", order, mcp.Tool{Name: "order", Description: "Place an order."}))
	defer stop()
	call("order", `{}`)
	// Output: {"error":{"code":"sold_out","message":"Red is sold out; offer blue.","data":["blue"]}}
}

func ExampleServer_RegisterProvider() {
	server := mcp.Adapter(mcp.Options{Name: "task-api"})
	call, stop := toolDemo(server, routing.Get("/tasks", gives([]string{"Paint", "Sand"})))
	defer stop()

	count := mcp.NewTool(mcp.Tool{Name: "count_tasks", Description: "Count the caller's tasks."},
		func(ctx context.Context, _ routing.None) (int, error) {
			tasks, err := mcp.FetchJSON[[]string](ctx, http.MethodGet, "/api/v1/tasks", nil)
			return len(tasks), err
		})
	if err := server.RegisterProvider(mcp.ToolProvider{Name: "reports", Tools: []mcp.CustomTool{count}}); err != nil {
		log.Print(err)
	}

	call("count_tasks", `{}`)
	server.UnregisterProvider("reports")
	call("count_tasks", `{}`)
	// Output:
	// 2
	// unknown tool "count_tasks"
}
