package cli

import (
	"fmt"
	"strings"

	"github.com/spf13/cobra"

	"github.com/kickgo/kickgo/cmd/kick/internal/scaffold"
)

// applyPlan makes a project's changes, unless this is a dry run, and lists them.
func applyPlan(cmd *cobra.Command, project *scaffold.Project, dryRun bool) error {
	notes := project.Notes
	if dryRun {
		notes = append(notes, "This was a dry run: nothing was written.")
	} else if err := project.Apply(cmd.Context()); err != nil {
		return fmt.Errorf("%w\nNothing was changed", err)
	}
	var report strings.Builder
	for _, file := range project.Files() {
		verb := "update"
		if file.New {
			verb = "create"
		}
		fmt.Fprintf(&report, "%s  %s\n", verb, file.Path)
	}
	if len(notes) > 0 {
		fmt.Fprintf(&report, "\n%s\n", strings.Join(notes, "\n"))
	}
	_, err := fmt.Fprint(cmd.OutOrStdout(), report.String())
	return err
}
