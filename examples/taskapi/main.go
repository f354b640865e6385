// Taskapi is a task service whose routes are also MCP tools. README.md lists its settings.
package main

import (
	"context"
	"fmt"
	"os"

	"github.com/mattn/go-isatty"

	"github.com/kickgo/kickgo/examples/taskapi/internal/app"
	"github.com/kickgo/kickgo/examples/taskapi/internal/config"
	"github.com/kickgo/kickgo/kick"
	"github.com/kickgo/kickgo/kick/openapi"
)

func main() {
	if err := run(); err != nil {
		fmt.Fprintln(os.Stderr, err)
		os.Exit(1)
	}
}

func run() error {
	settings, err := config.Load(os.Getenv)
	if err != nil {
		return err
	}
	banner := app.Banner(os.Stderr, isatty.IsTerminal(os.Stderr.Fd()))
	docs := openapi.Adapter(openapi.Options{Title: "taskapi"})
	service, err := kick.Config{TrustedProxies: settings.TrustedProxies}.Bootstrap(app.Modules(settings), app.MCP(), docs, banner)
	if err != nil {
		return err
	}
	return service.Run(context.Background())
}
