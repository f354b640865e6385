package main

import (
	"context"
	"net/http"
	"time"

	"github.com/kickgo/kickgo/kick/auth"
	"github.com/kickgo/kickgo/kick/di"
	"github.com/kickgo/kickgo/kick/mcp"
	"github.com/kickgo/kickgo/kick/routing"
)

// Order is an input with structs inside lists inside structs.
type Order struct {
	Customer struct {
		Name  string `json:"name" validate:"required,max=80"`
		Email string `json:"email" validate:"required,email"`
	} `json:"customer"`
	Lines []Line `json:"lines" validate:"min=1"`
}

// Line is one part of an order.
type Line struct {
	SKU      string            `json:"sku" validate:"required,max=32"`
	Quantity int               `json:"quantity" validate:"min=1,max=1000"`
	Price    float64           `json:"price" validate:"gt=0"`
	Gift     bool              `json:"gift" default:"false"`
	Deliver  time.Time         `json:"deliver"`
	Options  map[string]string `json:"options"`
}

// Count says how much of something a handler was given.
type Count struct {
	Count int `json:"count"`
}

type pageQuery struct {
	Size  int      `path:"size" validate:"min=1,max=1000"`
	Done  *bool    `query:"done"`
	Tags  []string `query:"tag"`
	Order string   `query:"order" default:"newest" validate:"oneof=newest oldest"`
}

type note struct {
	Text string `json:"text" validate:"required"`
}

var (
	manyTasks = pageOf(1000)
	tx        = routing.NewKey[int]("tx")
)

func pageUpTo(_ context.Context, in pageQuery) (Page, error) {
	return Page{manyTasks.Items[:in.Size]}, nil
}

func reporting(ctx context.Context, in NewTask) (Task, error) {
	mcp.Progress(ctx, 1, 2, "half way")
	return create(in), nil
}

func confirming(ctx context.Context, in NewTask) (Task, error) {
	_, err := mcp.Elicit[struct {
		Sure bool `json:"sure" validate:"required"`
	}](ctx, "sure", "Add "+in.Title+"?")
	return create(in), err
}

func featureRoutes() []routing.Route {
	tool := func(name string) routing.Option { return mcp.Tool{Name: name, Description: "A case of the benchmark."} }
	transaction := routing.Contribute(tx, func(context.Context, routing.None) (int, error) { return 1, nil }).
		Finish(func(context.Context, int, error) error { return nil })
	return []routing.Route{
		routing.Post("/tasks", createTask, tool("create_task")),
		routing.Post("/finished", createTask, transaction),
		routing.Post("/orders", func(_ context.Context, in Order) (Count, error) { return Count{len(in.Lines)}, nil }, tool("order")),
		routing.Post("/notes", func(_ context.Context, in note) (Count, error) { return Count{len(in.Text)}, nil }, tool("note")),
		routing.Get("/pages/:size", pageUpTo, tool("page"), mcp.Resource{URI: "pages://{size}"}),
		routing.Post("/reporting", reporting, tool("reporting")),
		routing.Post("/confirming", confirming, tool("confirming")),
	}
}

// featureServer has a route or a provider for each feature. Guarded puts all behind auth.
func featureServer(options mcp.Options, guarded bool) func() (http.Handler, error) {
	return func() (http.Handler, error) {
		module, options := moduleOf(featureRoutes()...), options
		if options.Name, options.Path = "bench", endpoint; guarded {
			module.Providers = []di.Provider{di.Value(auth.Tokens(map[string]auth.Principal{"secret": {Subject: "ada", Scopes: []string{"read", "write"}}}))}
			module.Global, options.Auth = []routing.Option{auth.Guard(), auth.Scopes("write")}, &mcp.Auth{}
		}
		server := mcp.Adapter(options)
		composed := mcp.NewTool(mcp.Tool{Name: "composed", Description: createDescription}, func(ctx context.Context, in NewTask) (Task, error) {
			return mcp.FetchJSON[Task](ctx, http.MethodPost, "/tasks", in)
		})
		suggest := func(context.Context, mcp.Completion) ([]string, error) { return newTask.Tags, nil }
		prompt := mcp.NewPrompt(mcp.Prompt{Name: "echo", Complete: suggest}, func(_ context.Context, in note) ([]mcp.Message, error) {
			return []mcp.Message{{Role: mcp.User, Content: mcp.Text(in.Text)}}, nil
		})
		_ = server.RegisterProvider(mcp.ToolProvider{Name: "custom", Tools: []mcp.CustomTool{composed}}) // a fault stops boot
		_ = server.RegisterPromptProvider(mcp.PromptProvider{Name: "custom", Prompts: []mcp.CustomPrompt{prompt}})
		return boot(module, server)
	}
}
