package cli

import (
	"io"
	"os"
	"os/signal"
	"syscall"

	"github.com/mattn/go-isatty"
	"github.com/spf13/cobra"

	"github.com/kickgo/kickgo/cmd/kick/internal/child"
	"github.com/kickgo/kickgo/cmd/kick/internal/program"
)

func mcpCommand() *cobra.Command {
	var app appFlags
	cmd := &cobra.Command{
		Use:   "mcp",
		Short: "Serve the app over stdio, and try its tools",
		Long: `Build the app and serve it to one MCP client over stdio. It opens no port.
Stdout carries only the protocol. Signals reach the app, and kick ends with the app's exit status.
The caller's token comes from KICK_MCP_TOKEN.`,
		Example: `  kick mcp
  kick mcp init
  kick mcp list
  kick mcp call create_task title="Buy milk"
  kick mcp check`,
		Args: onlyAppArgs,
		RunE: func(cmd *cobra.Command, _ []string) error {
			status, err := serveStdio(cmd, app.source(cmd))
			if status != 0 {
				os.Exit(status) // the app has said why
			}
			return err
		},
	}
	app.add(cmd)
	cmd.AddCommand(mcpInitCommand(), mcpListCommand(), mcpCallCommand(), mcpCheckCommand())
	return cmd
}

// serveStdio runs the app on kick's own streams, and returns its exit status.
func serveStdio(cmd *cobra.Command, source program.Source) (status int, err error) {
	signals := make(chan os.Signal, 4)
	signal.Notify(signals, os.Interrupt, syscall.SIGTERM, syscall.SIGHUP, syscall.SIGQUIT)
	defer signal.Stop(signals)
	build, err := source.Build(cmd.Context())
	if err != nil {
		return 0, err
	}
	defer build.Remove()
	app, err := build.Stdio(cmd.Context())
	if err != nil {
		return 0, err
	}
	app.Stdout = cmd.OutOrStdout()
	if in, ok := cmd.InOrStdin().(*os.File); ok && !isatty.IsTerminal(in.Fd()) {
		app.Stdin = in
	} else { // the app is in a process group of its own, which may not read the terminal
		pipe, err := app.StdinPipe()
		if err != nil {
			return 0, err
		}
		go func() {
			defer pipe.Close()
			_, _ = io.Copy(pipe, cmd.InOrStdin()) // either way its input has ended
		}()
	}
	process, err := child.Start(app)
	if err != nil {
		return 0, err
	}
	for {
		select {
		case s := <-signals:
			process.Signal(s)
		case <-process.Done():
			return process.Status(), nil
		}
	}
}
