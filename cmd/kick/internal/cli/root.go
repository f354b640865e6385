// Package cli declares the commands of kick: their flags, their help and what they print.
package cli

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io"
	"runtime/debug"
	"strings"

	"github.com/spf13/cobra"

	"github.com/kickgo/kickgo/internal/suggest"
)

// Execute runs one command line, and returns its exit code: 0 for success, 1 for a failure,
// and 2 for a mistake in the command line. Commands stop when ctx ends.
func Execute(ctx context.Context, args []string, stdin io.Reader, stdout, stderr io.Writer) int {
	root := rootCommand()
	root.SetArgs(append([]string{}, args...)) // for nil, cobra would read os.Args
	root.SetIn(stdin)
	root.SetOut(stdout)
	root.SetErr(stderr)
	root.InitDefaultCompletionCmd(args...)
	began := false
	prepare(root, &began)

	cmd, err := root.ExecuteContextC(ctx)
	if err == nil {
		return 0
	}
	_, _ = fmt.Fprintln(stderr, "kick:", strings.TrimPrefix(err.Error(), "kick: "))
	if _, isUsage := errors.AsType[usageError](err); began && !isUsage {
		return 1
	}
	_, _ = fmt.Fprintf(stderr, "Run '%s --help' for usage.\n", cmd.CommandPath())
	return 2
}

func rootCommand() *cobra.Command {
	root := &cobra.Command{
		Use:   "kick",
		Short: "Make, run and inspect Kick projects",
		Long:  "Kick is a Go web framework in which a route is also an MCP tool.",
		Example: `  kick new shop && cd shop
  kick generate resource invoice number:string total:int due:date paid:bool
  kick dev`,
		Version:       "unknown",
		SilenceErrors: true,
		SilenceUsage:  true,
	}
	if info, ok := debug.ReadBuildInfo(); ok && info.Main.Version != "" {
		root.Version = info.Main.Version
	}
	root.AddCommand(newCommand(), generateCommand(), devCommand(), routesCommand(), graphCommand(), openapiCommand(), mcpCommand())
	return root
}

// prepare has every command note that it began, since an error before that is cobra's
// refusal of the command line. It also has a group refuse an unknown command, where cobra
// would print its help and succeed.
func prepare(cmd *cobra.Command, began *bool) {
	if !cmd.Runnable() {
		cmd.Args, cmd.RunE = cobra.ArbitraryArgs, runGroup
	}
	if run := cmd.RunE; run != nil {
		cmd.RunE = func(cmd *cobra.Command, args []string) error {
			*began = true
			return run(cmd, args)
		}
	}
	for _, child := range cmd.Commands() {
		prepare(child, began)
	}
}

func runGroup(cmd *cobra.Command, args []string) error {
	if len(args) == 0 {
		return cmd.Help()
	}
	cmd.SuggestionsMinimumDistance = 2
	if near := cmd.SuggestionsFor(args[0]); len(near) > 0 {
		nearest, _ := suggest.Nearest(args[0], near) // cobra's are in the order of the commands
		return usagef("%q is not a command of %s: did you mean %q?", args[0], cmd.CommandPath(), cmp.Or(nearest, near[0]))
	}
	return usagef("%q is not a command of %s", args[0], cmd.CommandPath())
}

// completeWith has a shell offer these values for a flag.
func completeWith(cmd *cobra.Command, flag string, values []string) {
	_ = cmd.RegisterFlagCompletionFunc(flag, cobra.FixedCompletions(values, cobra.ShellCompDirectiveNoFileComp)) // fails only for an unknown flag
}

// A usageError is a mistake in the command line that only the command itself can find.
type usageError struct{ error }

func usagef(format string, args ...any) error { return usageError{fmt.Errorf(format, args...)} }
