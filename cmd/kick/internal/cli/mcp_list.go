package cli

import (
	"encoding/json"
	"maps"
	"slices"
	"strings"

	"github.com/spf13/cobra"
)

// A toolDefinition is what commands read of a tool.
type toolDefinition struct {
	Name, Description string
	InputSchema       map[string]any
	Annotations       struct{ ReadOnlyHint bool }
}

func mcpListCommand() *cobra.Command {
	var target serverFlags
	cmd := &cobra.Command{
		Use:   "list",
		Short: "List the tools of the app, or of a URL",
		Long: `List every tool of the local app, without starting its services.
With --token or --url it connects as a client, and lists what that caller sees.`,
		Example: `  kick mcp list
  kick mcp list --json
  kick mcp list --url http://127.0.0.1:3000/_mcp/messages --token "$TOKEN"`,
		Args: onlyAppArgs,
		RunE: func(cmd *cobra.Command, _ []string) error {
			server, err := target.tools(cmd)
			if err != nil {
				return err
			}
			definitions, rows := []json.RawMessage{}, [][]string{{"TOOL", "ACCESS", "ARGUMENTS", "DESCRIPTION"}}
			for _, tool := range server.Tools {
				var d toolDefinition
				if err := json.Unmarshal(tool.Definition, &d); err != nil {
					return err
				}
				definitions, rows = append(definitions, tool.Definition), append(rows, d.row())
			}
			if target.asJSON {
				return printJSON(cmd.OutOrStdout(), definitions)
			}
			return printTable(cmd.OutOrStdout(), rows)
		},
	}
	target.add(cmd)
	return cmd
}

// row gives the required arguments first, then the others in brackets.
func (d toolDefinition) row() []string {
	properties, _ := d.InputSchema["properties"].(map[string]any)
	required, _ := d.InputSchema["required"].([]any)
	var arguments, optional []string
	for _, name := range slices.Sorted(maps.Keys(properties)) {
		if slices.Contains(required, any(name)) {
			arguments = append(arguments, name)
		} else {
			optional = append(optional, name)
		}
	}
	if len(optional) > 0 {
		arguments = append(arguments, "["+strings.Join(optional, " ")+"]")
	}
	access := "write"
	if d.Annotations.ReadOnlyHint {
		access = "read"
	}
	summary, _, _ := strings.Cut(strings.TrimSpace(d.Description), "\n")
	summary, _, _ = strings.Cut(summary, ". ")
	return []string{d.Name, access, strings.Join(arguments, " "), summary}
}
