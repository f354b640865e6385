package main

import (
	"os"
	"slices"

	"github.com/kickgo/kickgo/kick"
	"github.com/kickgo/kickgo/kick/mcp"
	"github.com/kickgo/kickgo/kick/routing"
)

// An app is what a case needs booted. It always has the MCP adapter.
type app struct {
	routes   []routing.Route
	module   kick.Module // providers and global options
	options  mcp.Options
	tools    []mcp.CustomTool
	prompts  []mcp.CustomPrompt
	adapters []kick.Adapter
	env      []string // names and values, set while it boots
}

func (a app) boot() (*kick.App, error) {
	for pair := range slices.Chunk(a.env, 2) {
		defer os.Setenv(pair[0], os.Getenv(pair[0]))
		if err := os.Setenv(pair[0], pair[1]); err != nil {
			return nil, err
		}
	}
	a.options.Name, a.options.Path = "bench", endpoint
	server := mcp.Adapter(a.options)
	_ = server.RegisterProvider(mcp.ToolProvider{Name: "custom", Tools: a.tools}) // a fault stops boot
	_ = server.RegisterPromptProvider(mcp.PromptProvider{Name: "custom", Prompts: a.prompts})
	a.module.Controllers = moduleOf(a.routes...).Controllers
	return boot(a.module, append([]kick.Adapter{server}, a.adapters...)...)
}

// run boots the app, and repeats the operation that prepare returns.
func (a app) run(prepare func(*kick.App) (op func() error, err error)) (*runner, error) {
	booted, err := a.boot()
	if err != nil {
		return nil, err
	}
	op, err := prepare(booted)
	if err != nil {
		shutDown(booted)
		return nil, err
	}
	return &runner{run: warmed(op), stop: func() { shutDown(booted) }}, nil
}

// serving repeats one request to the app.
func (a app) serving(r request) (*runner, error) {
	return a.run(func(booted *kick.App) (func() error, error) { return sender(booted, r), nil })
}
