package main

import (
	"context"
	"crypto/tls"
	"log/slog"
	"strconv"
	"strings"
	"sync"
	"time"

	"github.com/kickgo/kickgo/bench/internal/rpc"
	"github.com/kickgo/kickgo/kick"
	"github.com/kickgo/kickgo/kick/mcp"
	"github.com/kickgo/kickgo/kick/routing"
	"github.com/kickgo/kickgo/kick/sse"
)

const (
	largeBody   = 32 << 20 // the limit of the routes that take one
	largeResult = 6 << 20  // more than the kernel buffers for a connection
)

// A leak is planted, to show that the mixed scenario finds it.
type leak string

const (
	noLeak        leak = ""
	leakHeap      leak = "heap"
	leakGoroutine leak = "goroutine"
)

type note struct {
	Text string `json:"text" validate:"required"`
}

type noteID struct {
	ID string `path:"id"`
}

type upload struct {
	File routing.Upload `form:"file"`
}

// An app is the Kick server of every scenario but SQLite's.
type app struct {
	mcp    *mcp.Server
	leak   leak
	leaked sync.Map
}

func serveKick(ctx context.Context, s settings, secure *tls.Config) (addr string) {
	options := mcp.Options{
		Name: "load", Path: rpc.Endpoint, MaxSessions: s.MaxSessions, SessionIdleTimeout: s.SessionIdle,
		ToolTimeout: s.ToolTimeout, MaxResultBytes: 2 * largeResult,
	}
	if s.Auth {
		options.Auth = &mcp.Auth{Authenticate: func(_ context.Context, token string, _ mcp.RequestInfo) (*mcp.Principal, error) {
			return &mcp.Principal{Subject: token}, nil
		}}
	}
	a, listening := &app{mcp: mcp.Adapter(options), leak: s.Leak}, make(chan string)
	config := kick.Config{
		Addr: "127.0.0.1:0", TLS: secure, Prefix: kick.NoPrefix, Version: kick.NoVersion, Logger: slog.New(slog.DiscardHandler),
		Timeouts: kick.Timeouts{ReadHeader: s.Patience, Read: s.Patience, Write: s.Patience, Idle: s.Patience},
	}
	announce := kick.Hooks{AfterStart: func(_ context.Context, app *kick.App) error {
		listening <- app.Addr().String()
		return nil
	}}
	booted, err := config.Bootstrap([]kick.Module{{Controllers: []kick.Mount{kick.Controller("/", func() *app { return a })}}}, a.mcp, announce)
	must(err)
	must(a.provide())
	must(a.mcp.RegisterPromptProvider(mcp.PromptProvider{Name: "prompts", Prompts: []mcp.CustomPrompt{
		mcp.NewPrompt(mcp.Prompt{Name: "say", Description: "Says a text."}, func(_ context.Context, in note) ([]mcp.Message, error) {
			return []mcp.Message{{Role: mcp.User, Content: mcp.Text(in.Text)}}, nil
		}),
	}}))
	if s.Churn {
		go a.churn()
	}
	go func() { must(booted.Run(ctx)) }()
	return <-listening
}

func tool(name string) mcp.Tool { return mcp.Tool{Name: name, Description: "Takes load."} }

func (a *app) Routes() []routing.Route {
	return []routing.Route{
		routing.Post("/echo", a.echo, tool("echo")),
		routing.Post("/panic", func(context.Context, note) (note, error) { panic("planned") }, tool("panic")),
		routing.Post("/report", report, tool("report")),
		routing.Post("/wait", wait, tool("wait")),
		routing.Post("/ask", func(ctx context.Context, in note) (note, error) { return mcp.Elicit[note](ctx, "reply", in.Text) }, tool("ask")),
		routing.Get("/notes/:id", func(_ context.Context, in noteID) (string, error) { return "note " + in.ID, nil }, mcp.Resource{URI: "note://{id}"}),
		routing.Post("/touch", a.touch),
		routing.Post("/swap", func(context.Context, routing.None) (routing.None, error) { return routing.None{}, a.provide() }),
		routing.Get("/events", events),
		routing.Get("/large", func(context.Context, routing.None) (note, error) { return note{strings.Repeat("x", largeResult)}, nil }, tool("large")),
		routing.Post("/flood", flood, tool("flood")),
		routing.Post("/import", a.echo, routing.BodyLimit(largeBody), tool("import")),
		routing.Post("/upload", func(_ context.Context, in upload) (int64, error) { return in.File.Size, nil }, routing.BodyLimit(largeBody)),
	}
}

func (a *app) echo(_ context.Context, in note) (note, error) {
	switch a.leak {
	case leakHeap:
		a.leaked.Store(in.Text, new([512]byte))
	case leakGoroutine:
		if strings.HasSuffix(in.Text, "77") {
			go func() { select {} }()
		}
	}
	return in, nil
}

func report(ctx context.Context, in note) (note, error) {
	mcp.Progress(ctx, 1, 2, in.Text)
	return in, nil
}

// wait says that it has begun, and lasts until it is stopped.
func wait(ctx context.Context, in note) (note, error) {
	mcp.Progress(ctx, 1, 2, in.Text)
	<-ctx.Done()
	return in, ctx.Err()
}

var filler = strings.Repeat("x", 4<<10)

func flood(ctx context.Context, in note) (note, error) {
	for done := 1.0; ctx.Err() == nil; done++ {
		mcp.Progress(ctx, done, 0, filler)
	}
	return in, ctx.Err()
}

// events sends its text once and waits, or with none sends filler without end.
func events(_ context.Context, in struct {
	Text string `query:"text"`
},
) (sse.Stream[string], error) {
	return sse.Stream[string]{Run: func(ctx context.Context, send func(sse.Event[string]) error) (err error) {
		for in.Text == "" && err == nil {
			err = send(sse.Event[string]{Data: filler})
		}
		err = send(sse.Event[string]{Data: in.Text})
		<-ctx.Done()
		return err
	}}, nil
}

func (a *app) touch(ctx context.Context, in note) (routing.None, error) {
	a.mcp.ResourceUpdated(ctx, in.Text)
	return routing.None{}, nil
}

// provide replaces the provider of the tool swapped.
func (a *app) provide() error {
	return a.mcp.RegisterProvider(mcp.ToolProvider{Name: "swapped", Tools: []mcp.CustomTool{mcp.NewTool(tool("swapped"), a.echo)}})
}

// churned returns the resources that churn changes. They are long, to fill a connection soon.
func churned() (uris []string) {
	for i := range 32 {
		uris = append(uris, "note://"+filler[:1500]+strconv.Itoa(i))
	}
	return uris
}

func (a *app) churn() {
	uris := churned()
	for range time.Tick(20 * time.Millisecond) {
		must(a.provide())
		for _, uri := range uris {
			a.mcp.ResourceUpdatedOn("", uri)
		}
	}
}
