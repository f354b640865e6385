package cli

import (
	"fmt"
	"path/filepath"
	"strconv"
	"strings"

	"github.com/spf13/cobra"

	"github.com/kickgo/kickgo/cmd/kick/internal/framework"
	"github.com/kickgo/kickgo/cmd/kick/internal/scaffold"
)

func newCommand() *cobra.Command {
	var options scaffold.Options
	var chosen string
	var dryRun bool
	cmd := &cobra.Command{
		Use:   "new NAME",
		Short: "Make a project that serves HTTP and MCP",
		Long: `Make a project in the folder NAME, which must be empty or absent.

The rest template stores its data in SQLite and has bearer auth. The minimal one has neither.
The project uses the checkout that this binary was built from, or the version that it was installed at.`,
		Example: `  kick new shop
  kick new hello --template minimal --module example.com/hello
  kick new shop --framework ../kickgo`,
		Args: oneName,
		RunE: func(cmd *cobra.Command, args []string) (err error) {
			options.Dir = args[0]
			if err := options.Check(); err != nil {
				return usageError{err}
			}
			if chosen == "" {
				options.Framework, err = framework.Own()
			} else if options.Framework, err = framework.Parse(chosen); err != nil {
				return usagef("--framework: %w", err)
			}
			if err != nil {
				return err
			}
			project, err := scaffold.New(cmd.Context(), options)
			if err != nil {
				return err
			}
			if err := applyPlan(cmd, project, dryRun); err != nil || dryRun {
				return err
			}
			_, err = fmt.Fprintf(cmd.OutOrStdout(), "\nMade %s, on %s. Start it:\n\n%s  go run .\n", project.Module, options.Framework, cdLine(options.Dir))
			return err
		},
	}
	cmd.Flags().StringVar(&options.Module, "module", "", "the module `path` (default: NAME)")
	cmd.Flags().StringVarP(&options.Template, "template", "t", scaffold.Templates[0], "the `kind` of project: "+strings.Join(scaffold.Templates, " or "))
	cmd.Flags().StringVar(&chosen, "framework", "", "the checkout or version of Kick to use, as `DIR|VERSION`")
	cmd.Flags().BoolVar(&dryRun, "dry-run", false, "list the files and write nothing")
	completeWith(cmd, "template", scaffold.Templates)
	return cmd
}

func cdLine(dir string) string {
	if dir = filepath.Clean(dir); dir == "." {
		return ""
	}
	if strings.ContainsAny(dir, " '&()") {
		dir = strconv.Quote(filepath.ToSlash(dir))
	}
	return "  cd " + dir + "\n"
}
