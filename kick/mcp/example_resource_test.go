package mcp_test

import (
	"context"
	"fmt"
	"log"
	"log/slog"
	"net/http"
	"strings"

	sdk "github.com/modelcontextprotocol/go-sdk/mcp"

	"github.com/kickgo/kickgo/kick"
	"github.com/kickgo/kickgo/kick/mcp"
	"github.com/kickgo/kickgo/kick/problem"
	"github.com/kickgo/kickgo/kick/routing"
)

func must[T any](value T, err error) T {
	if err != nil {
		log.Fatal(err)
	}
	return value
}

// connectInMemory boots an app with the routes, and connects a client to it in memory.
func connectInMemory(server *mcp.Server, options *sdk.ClientOptions, routes ...routing.Route) (client *sdk.ClientSession, stop func()) {
	app := must(kick.Config{Logger: slog.New(slog.DiscardHandler)}.Bootstrap(plainModules(routes...), server))
	transport := &sdk.StreamableClientTransport{Endpoint: "http://localhost" + server.Path(), HTTPClient: app.Client()}
	client = must(sdk.NewClient(&sdk.Implementation{Name: "example"}, options).Connect(context.Background(), transport, &sdk.ClientSessionOptions{ProtocolVersion: "2025-11-25"}))
	return client, func() {
		_ = client.Close()
		_ = app.Shutdown(context.Background())
	}
}

func ExampleResource() {
	type InvoiceID struct {
		ID int `path:"id"`
	}
	type Invoice struct {
		ID    int `json:"id"`
		Total int `json:"total"`
	}
	get := func(_ context.Context, in InvoiceID) (Invoice, error) {
		if in.ID != 7 {
			return Invoice{}, problem.New(http.StatusNotFound, "no invoice %d", in.ID)
		}
		return Invoice{ID: 7, Total: 120}, nil
	}
	route := routing.Get("/invoices/:id", get, mcp.Resource{URI: "invoices://{id}", Description: "One invoice."})

	client, stop := connectInMemory(mcp.Adapter(mcp.Options{Name: "billing"}), nil, route)
	defer stop()
	read := must(client.ReadResource(context.Background(), &sdk.ReadResourceParams{URI: "invoices://7"}))
	fmt.Println(read.Contents[0].MIMEType, read.Contents[0].Text)
	// Output: application/json {"id":7,"total":120}
}

func ExampleServer_RegisterResourceProvider() {
	type PageName struct {
		Name string `json:"name" validate:"required"`
	}
	page := mcp.NewResource(mcp.Resource{
		URI:      "docs://{name}",
		MIMEType: "text/markdown",
		List: func(context.Context) ([]mcp.ResourceEntry, error) {
			return []mcp.ResourceEntry{{URI: "docs://refunds", Title: "Refunds"}}, nil
		},
	}, func(_ context.Context, in PageName) (string, error) { return "# All about " + in.Name, nil })

	server := mcp.Adapter(mcp.Options{Name: "billing"})
	err := server.RegisterResourceProvider(mcp.ResourceProvider{Name: "docs", Resources: []mcp.CustomResource{page}})
	if err != nil {
		log.Fatal(err)
	}

	client, stop := connectInMemory(server, nil)
	defer stop()
	for _, entry := range must(client.ListResources(context.Background(), nil)).Resources {
		fmt.Println(entry.URI, must(client.ReadResource(context.Background(), &sdk.ReadResourceParams{URI: entry.URI})).Contents[0].Text)
	}
	// Output: docs://refunds # All about refunds
}

func ExampleServer_ResourceUpdated() {
	server := mcp.Adapter(mcp.Options{Name: "billing"})
	pay := func(ctx context.Context, _ routing.None) (string, error) {
		server.ResourceUpdated(ctx, "billing://balance")
		return "paid", nil
	}

	updated := make(chan string, 1)
	client, stop := connectInMemory(server,
		&sdk.ClientOptions{ResourceUpdatedHandler: func(_ context.Context, r *sdk.ResourceUpdatedNotificationRequest) { updated <- r.Params.URI }},
		routing.Get("/balance", gives(120), mcp.Resource{URI: "billing://balance"}),
		routing.Post("/pay", pay, mcp.Tool{Name: "pay", Description: "Pay what is due."}))
	defer stop()
	if err := client.Subscribe(context.Background(), &sdk.SubscribeParams{URI: "billing://balance"}); err != nil {
		panic(err)
	}
	must(client.CallTool(context.Background(), &sdk.CallToolParams{Name: "pay"}))
	fmt.Println(<-updated)
	// Output: billing://balance
}

func ExampleNewPrompt() {
	type Reminder struct {
		Customer string `json:"customer" validate:"required" doc:"Who to write to"`
		Days     int    `json:"days" default:"30" validate:"min=1" doc:"How late they are"`
	}
	remind := mcp.NewPrompt(mcp.Prompt{Name: "remind", Description: "Draft a payment reminder."},
		func(_ context.Context, in Reminder) ([]mcp.Message, error) {
			text := fmt.Sprintf("Remind %s, who is %d days late.", in.Customer, in.Days)
			return []mcp.Message{{Role: mcp.User, Content: mcp.Text(text)}}, nil
		})

	server := mcp.Adapter(mcp.Options{Name: "billing"})
	err := server.RegisterPromptProvider(mcp.PromptProvider{Name: "letters", Prompts: []mcp.CustomPrompt{remind}})
	if err != nil {
		log.Fatal(err)
	}

	client, stop := connectInMemory(server, nil)
	defer stop()
	got := must(client.GetPrompt(context.Background(), &sdk.GetPromptParams{Name: "remind", Arguments: map[string]string{"customer": "Acme"}}))
	fmt.Println(got.Messages[0].Content.(*sdk.TextContent).Text)
	// Output: Remind Acme, who is 30 days late.
}

func ExampleCompleter() {
	customers := func(_ context.Context, typed mcp.Completion) (matches []string, _ error) {
		for _, name := range []string{"acme", "acorn", "globex"} {
			if typed.Argument == "id" && strings.HasPrefix(name, typed.Value) {
				matches = append(matches, name)
			}
		}
		return matches, nil
	}
	resource := mcp.Resource{URI: "customers://{id}", Complete: customers}

	client, stop := connectInMemory(mcp.Adapter(mcp.Options{Name: "billing"}), nil, routing.Get("/customers/:id", echoPathID, resource))
	defer stop()
	fmt.Println(must(client.Complete(context.Background(), &sdk.CompleteParams{
		Ref: &sdk.CompleteReference{Type: "ref/resource", URI: resource.URI}, Argument: sdk.CompleteParamsArgument{Name: "id", Value: "ac"},
	})).Completion.Values)
	// Output: [acme acorn]
}

func ExampleProgress() {
	export := func(ctx context.Context, _ routing.None) (string, error) {
		tables := []string{"customers", "invoices"}
		for i, table := range tables {
			mcp.Progress(ctx, float64(i+1), float64(len(tables)), "Exported "+table)
		}
		return "done", nil
	}

	heard := make(chan *sdk.ProgressNotificationParams, 2)
	client, stop := connectInMemory(mcp.Adapter(mcp.Options{Name: "billing"}),
		&sdk.ClientOptions{ProgressNotificationHandler: func(_ context.Context, r *sdk.ProgressNotificationClientRequest) { heard <- r.Params }},
		routing.Post("/export", export, mcp.Tool{Name: "export", Description: "Export everything."}))
	defer stop()
	must(client.CallTool(context.Background(), &sdk.CallToolParams{Name: "export", Meta: sdk.Meta{"progressToken": 1}}))
	for range 2 {
		p := <-heard
		fmt.Println(p.Progress, "of", p.Total, p.Message)
	}
	// Output:
	// 1 of 2 Exported customers
	// 2 of 2 Exported invoices
}

//nolint:staticcheck // log messages are deprecated, and still in use
func ExampleLog() {
	export := func(ctx context.Context, _ routing.None) (string, error) {
		mcp.Log(ctx, slog.LevelWarn, "Skipped 3 drafts")
		return "done", nil
	}

	heard := make(chan *sdk.LoggingMessageParams, 1)
	client, stop := connectInMemory(mcp.Adapter(mcp.Options{Name: "billing"}),
		&sdk.ClientOptions{LoggingMessageHandler: func(_ context.Context, r *sdk.LoggingMessageRequest) { heard <- r.Params }},
		routing.Post("/export", export, mcp.Tool{Name: "export", Description: "Export everything."}))
	defer stop()
	if err := client.SetLoggingLevel(context.Background(), &sdk.SetLoggingLevelParams{Level: "info"}); err != nil {
		panic(err)
	}
	must(client.CallTool(context.Background(), &sdk.CallToolParams{Name: "export"}))
	message := <-heard
	fmt.Println(message.Level, message.Data)
	// Output: warning Skipped 3 drafts
}

func ExampleTool_paramHeader() {
	type Report struct {
		Region string `json:"region" validate:"required" mcpheader:"Region"`
	}
	report := func(_ context.Context, in Report) (string, error) { return in.Region, nil }

	client, stop := connectInMemory(mcp.Adapter(mcp.Options{Name: "billing"}), nil, routing.Post("/report", report, mcp.Tool{Description: "Report on a region."}))
	defer stop()
	schema := must(client.ListTools(context.Background(), nil)).Tools[0].InputSchema.(map[string]any)
	fmt.Println(jsonOf(schema["properties"]))
	// Output: {"region":{"minLength":1,"type":"string","x-mcp-header":"Region"}}
}
