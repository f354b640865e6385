package cli

import (
	"bytes"
	"cmp"
	"encoding/json"
	"fmt"
	"io"

	"github.com/spf13/cobra"

	"github.com/kickgo/kickgo/cmd/kick/internal/toolclient"
	"github.com/kickgo/kickgo/internal/suggest"
)

func mcpCallCommand() *cobra.Command {
	var target serverFlags
	cmd := &cobra.Command{
		Use:   "call TOOL [key=value]...",
		Short: "Call a tool of the app, or of a URL",
		Long: `Call a tool, and print its result. The local app is started for the call, with its services and no port.

Each value takes the type that the tool's schema gives it, so code=007 stays a string. For a list, repeat
the key or give a JSON array. For an object, give JSON. key:=JSON sends JSON as it is written.
The exit code is 1 if the tool fails.`,
		Example: `  kick mcp call create_task title="Buy milk" priority=2
  kick mcp call tag_task id=7 tags=home tags=urgent --json
  kick mcp call list_tasks --url http://127.0.0.1:3000/_mcp/messages --token "$TOKEN"`,
		Args: func(cmd *cobra.Command, args []string) error {
			if len(beforeDash(cmd, args)) == 0 {
				return usagef("name the tool to call: kick mcp list shows them")
			}
			return nil
		},
		ValidArgsFunction: cobra.NoFileCompletions,
		RunE: func(cmd *cobra.Command, args []string) error {
			client, err := target.connect(cmd)
			if err != nil {
				return err
			}
			defer client.Close()
			definitions, err := client.ToolsWith(cmd.Context(), args[0])
			if err != nil {
				return err
			}
			arguments, err := argumentsFor(definitions, args[0], beforeDash(cmd, args)[1:])
			if err != nil {
				return err
			}
			result, err := client.Call(cmd.Context(), args[0], arguments)
			if err != nil {
				return err
			}
			if err = printResult(cmd.OutOrStdout(), result, target.asJSON); err == nil && result.IsError {
				return fmt.Errorf("%s failed", args[0])
			}
			return err
		},
	}
	target.add(cmd)
	return cmd
}

func argumentsFor(definitions []json.RawMessage, tool string, pairs []string) (json.RawMessage, error) {
	var names []string
	for _, definition := range definitions {
		var d toolDefinition
		if err := json.Unmarshal(definition, &d); err != nil || d.Name != tool {
			names = append(names, d.Name)
			continue
		}
		arguments, err := toolclient.Arguments(d.InputSchema, pairs)
		if err != nil {
			return nil, usageError{err}
		}
		return arguments, nil
	}
	return nil, usagef("there is no tool %q: %s", tool, cmp.Or(suggest.Hint(tool, names), "kick mcp list shows them"))
}

func printResult(w io.Writer, result toolclient.Result, asJSON bool) error {
	if asJSON {
		return printJSON(w, result)
	}
	if len(result.Texts) == 0 && result.StructuredContent != nil {
		return printJSON(w, result.StructuredContent)
	}
	for _, text := range result.Texts {
		var indented bytes.Buffer
		if json.Indent(&indented, []byte(text), "", "  ") == nil {
			text = indented.String()
		}
		if _, err := fmt.Fprintln(w, printable(text)); err != nil {
			return err
		}
	}
	return nil
}
