package cli

import (
	"errors"
	"fmt"
	"io"
	"slices"
	"strconv"
	"strings"

	"github.com/spf13/cobra"

	"github.com/kickgo/kickgo/cmd/kick/internal/toolcheck"
)

func mcpCheckCommand() *cobra.Command {
	var target serverFlags
	var strict bool
	var ignored []string
	rules := strings.Join(toolcheck.Rules, ", ")
	cmd := &cobra.Command{
		Use:   "check",
		Short: "Find what clients would refuse in the tools",
		Long: `Report names and schemas that clients refuse, missing descriptions, write tools with no auth, and what each
tool takes of a model's context. The exit code is 1 if there is a fault.
With --url or --token it checks what that caller sees, and cannot check auth.`,
		Example: `  kick mcp check
  kick mcp check --strict --json
  kick mcp check --ignore auth`,
		Args: onlyAppArgs,
		RunE: func(cmd *cobra.Command, _ []string) error {
			for _, rule := range ignored {
				if !slices.Contains(toolcheck.Rules, rule) {
					return usagef("%q is not a rule: choose from %s", rule, rules)
				}
			}
			server, err := target.tools(cmd)
			if err != nil {
				return err
			}
			report, err := toolcheck.Check(server, ignored)
			if err != nil {
				return err
			}
			if target.asJSON {
				err = printJSON(cmd.OutOrStdout(), report)
			} else {
				err = printCheck(cmd.OutOrStdout(), report)
			}
			if err == nil && (report.Faults > 0 || strict && report.Warnings > 0) {
				return errors.New("the tools do not pass the check")
			}
			return err
		},
	}
	target.add(cmd)
	cmd.Flags().BoolVar(&strict, "strict", false, "fail on warnings too")
	cmd.Flags().StringSliceVar(&ignored, "ignore", nil, "leave out these `rules`: "+rules)
	completeWith(cmd, "ignore", toolcheck.Rules)
	return cmd
}

func printCheck(w io.Writer, report toolcheck.Report) error {
	rows := [][]string{{"TOOL", "BYTES", "TOKENS"}}
	for _, size := range report.Tools {
		rows = append(rows, []string{size.Name, strconv.Itoa(size.Bytes), "~" + strconv.Itoa(size.Tokens)})
	}
	if err := printTable(w, rows); err != nil {
		return err
	}
	var text strings.Builder
	for _, f := range report.Findings {
		parts := slices.DeleteFunc([]string{f.Site, string(f.Level), f.Tool, f.Message}, func(part string) bool { return part == "" })
		fmt.Fprintf(&text, "\n%s [%s]", printable(strings.Join(parts, ": ")), f.Rule)
	}
	if text.Len() > 0 {
		text.WriteString("\n")
	}
	_, err := fmt.Fprintf(w, "%s\nTools: %d, about %d tokens. Faults: %d. Warnings: %d.\n", &text, len(report.Tools), report.Tokens, report.Faults, report.Warnings)
	return err
}
