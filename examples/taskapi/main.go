// Taskapi is a task service whose routes are also MCP tools. README.md lists its settings.
package main

import (
	"context"
	"fmt"
	"os"

	"github.com/mattn/go-isatty"

	"github.com/kickgo/kickgo/examples/taskapi/internal/app"
	"github.com/kickgo/kickgo/examples/taskapi/internal/config"
)

func main() {
	if err := run(); err != nil {
		fmt.Fprintln(os.Stderr, err)
		os.Exit(1)
	}
}

func run() error {
	settings, err := config.Load(nil)
	if err != nil {
		return err
	}
	console := app.Console{Out: os.Stderr, Terminal: isatty.IsTerminal(os.Stderr.Fd())}
	service, err := app.Config(settings).Bootstrap(app.Modules(settings), app.Adapters(settings, console)...)
	if err != nil {
		return err
	}
	return service.Run(context.Background())
}
