package cli

import (
	"encoding/json"
	"fmt"
	"io"
	"strings"
	"text/tabwriter"
	"unicode"

	"github.com/spf13/cobra"

	"github.com/kickgo/kickgo/cmd/kick/internal/program"
)

// inspectCommands returns the commands that build the user's app, to run it or to ask it.
func inspectCommands() []*cobra.Command {
	return []*cobra.Command{devCommand(), routesCommand(), graphCommand(), openapiCommand(), mcpCommand()}
}

// appFlags say where the app is.
type appFlags struct{ dir, pkg string }

func (f *appFlags) add(cmd *cobra.Command) {
	cmd.Flags().StringVarP(&f.dir, "dir", "C", "", "the `folder` to build and run the app in (default: this one)")
	cmd.Flags().StringVarP(&f.pkg, "package", "p", "", "the app's main `package`, such as ./cmd/api (default: .)")
	_ = cmd.MarkFlagDirname("dir") // fails only for an unknown flag
}

// source returns the app, with the arguments after -- as its own.
func (f *appFlags) source(cmd *cobra.Command) program.Source {
	source := program.Source{Dir: f.dir, Package: f.pkg, Log: cmd.ErrOrStderr()}
	if dash := cmd.ArgsLenAtDash(); dash >= 0 {
		source.Args = cmd.Flags().Args()[dash:]
	}
	return source
}

// beforeDash returns the command's own arguments.
func beforeDash(cmd *cobra.Command, args []string) []string {
	if dash := cmd.ArgsLenAtDash(); dash >= 0 {
		return args[:dash]
	}
	return args
}

// onlyAppArgs refuses arguments that are not for the app.
func onlyAppArgs(cmd *cobra.Command, args []string) error {
	switch args = beforeDash(cmd, args); {
	case len(args) == 0:
		return nil
	case cmd.HasSubCommands():
		return runGroup(cmd, args)
	}
	return usagef("%s takes no argument %q: name a package with --package, and put the app's own arguments after --", cmd.CommandPath(), args[0])
}

func printJSON(w io.Writer, value any) error {
	encoder := json.NewEncoder(w)
	encoder.SetEscapeHTML(false)
	encoder.SetIndent("", "  ")
	return encoder.Encode(value)
}

// printTable prints rows in columns.
func printTable(w io.Writer, rows [][]string) error {
	var text strings.Builder
	table := tabwriter.NewWriter(&text, 0, 0, 2, ' ', 0)
	for _, row := range rows {
		for _, cell := range row {
			_, _ = fmt.Fprint(table, strings.Join(strings.Fields(printable(cell)), " "), "\t") // to memory
		}
		_, _ = fmt.Fprintln(table)
	}
	_ = table.Flush()
	for line := range strings.Lines(text.String()) {
		if _, err := fmt.Fprintln(w, strings.TrimRight(line, " \n")); err != nil {
			return err
		}
	}
	return nil
}

// printable keeps a server's text from steering the terminal.
func printable(text string) string {
	return strings.Map(func(r rune) rune {
		if unicode.IsControl(r) && r != '\n' && r != '\t' {
			return -1
		}
		return r
	}, text)
}
