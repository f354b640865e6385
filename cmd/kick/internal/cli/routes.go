package cli

import (
	"fmt"
	"io"
	"slices"
	"strings"

	"github.com/spf13/cobra"

	"github.com/kickgo/kickgo/internal/inspect"
)

func routesCommand() *cobra.Command {
	var app appFlags
	var asJSON, all, steps bool
	cmd := &cobra.Command{
		Use:   "routes",
		Short: "List the app's routes",
		Long:  "List the app's routes. It opens no port and starts no service.",
		Example: `  kick routes
  kick routes --pipeline
  kick routes --all --json --package ./cmd/api`,
		Args: onlyAppArgs,
		RunE: func(cmd *cobra.Command, _ []string) error {
			described, err := app.source(cmd).Describe(cmd.Context())
			if err != nil {
				return err
			}
			routes := slices.DeleteFunc(described.Routes, func(r inspect.Route) bool { return r.Builtin && !all })
			switch {
			case asJSON:
				return printJSON(cmd.OutOrStdout(), routes)
			case steps:
				return printPipelines(cmd.OutOrStdout(), routes)
			}
			rows := [][]string{{"METHOD", "PATH", "NAME", "TOOL", "SCOPES", "FLAGS", "SOURCE"}}
			for _, r := range routes {
				rows = append(rows, []string{r.Method, r.Path, r.Name, r.Tool, strings.Join(r.Scopes, ","), strings.Join(r.Flags, ","), r.Site})
			}
			return printTable(cmd.OutOrStdout(), rows)
		},
	}
	app.add(cmd)
	cmd.Flags().BoolVar(&asJSON, "json", false, "print JSON, with each route's pipeline")
	cmd.Flags().BoolVarP(&all, "all", "a", false, "include Kick's own routes, such as health and the MCP endpoint")
	cmd.Flags().BoolVar(&steps, "pipeline", false, "show the steps that each route runs, in order")
	return cmd
}

func printPipelines(w io.Writer, routes []inspect.Route) error {
	for i, r := range routes {
		if i > 0 {
			_, _ = fmt.Fprintln(w) // the table reports a broken writer
		}
		_, _ = fmt.Fprintln(w, r.Method, r.Path)
		var rows [][]string
		for _, step := range r.Steps {
			rows = append(rows, []string{"", string(step.Kind), step.Name, step.Site})
		}
		if err := printTable(w, rows); err != nil {
			return err
		}
	}
	return nil
}
