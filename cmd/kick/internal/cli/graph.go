package cli

import (
	"fmt"
	"io"
	"strings"

	"github.com/spf13/cobra"

	"github.com/kickgo/kickgo/internal/inspect"
)

func graphCommand() *cobra.Command {
	var app appFlags
	var asJSON, asDot bool
	cmd := &cobra.Command{
		Use:   "graph",
		Short: "Show the app's services and what each needs",
		Long:  "Show the DI graph: each provider, where it is declared, and what it needs. It opens no port and starts no service.",
		Example: `  kick graph
  kick graph --json
  kick graph --dot | dot -Tsvg > graph.svg`,
		Args: onlyAppArgs,
		RunE: func(cmd *cobra.Command, _ []string) error {
			if asJSON && asDot {
				return usagef("choose one of --json and --dot")
			}
			described, err := app.source(cmd).Describe(cmd.Context())
			if err != nil {
				return err
			}
			switch {
			case asJSON:
				return printJSON(cmd.OutOrStdout(), described.Providers)
			case asDot:
				_, err = io.WriteString(cmd.OutOrStdout(), graphAsDot(described.Providers))
			default:
				_, err = io.WriteString(cmd.OutOrStdout(), graphAsText(described.Providers))
			}
			return err
		},
	}
	app.add(cmd)
	cmd.Flags().BoolVar(&asJSON, "json", false, "print JSON")
	cmd.Flags().BoolVar(&asDot, "dot", false, "print the graph for Graphviz")
	return cmd
}

func graphAsText(providers []inspect.Provider) string {
	var modules []string
	texts := map[string]string{}
	for _, p := range providers {
		heading, origin := "module "+p.Module, fmt.Sprintf("  (%s, %s)", p.Constructor, p.Site)
		if p.Module == "" {
			heading = "outside any named module"
		}
		if texts[heading] == "" {
			modules = append(modules, heading)
		}
		texts[heading] += "  " + p.ID + origin + "\n"
		for _, need := range p.Needs {
			texts[heading] += "    needs " + need + "\n"
		}
	}
	for i, heading := range modules {
		modules[i] += "\n" + texts[heading]
	}
	return strings.Join(modules, "\n")
}

func graphAsDot(providers []inspect.Provider) string {
	var b strings.Builder
	b.WriteString("digraph app {\n  rankdir=LR;\n  node [shape=box];\n")
	for _, p := range providers {
		fmt.Fprintf(&b, "  %q;\n", p.ID)
		for _, need := range p.Needs {
			fmt.Fprintf(&b, "  %q -> %q;\n", p.ID, need)
		}
	}
	return b.String() + "}\n"
}
