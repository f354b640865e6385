package cli

import (
	"fmt"
	"strings"

	"github.com/spf13/cobra"

	"github.com/kickgo/kickgo/cmd/kick/internal/names"
	"github.com/kickgo/kickgo/cmd/kick/internal/scaffold"
)

func generateCommand() *cobra.Command {
	cmd := &cobra.Command{
		Use:     "generate",
		Aliases: []string{"g"},
		Short:   "Add code to a project, and register it",
		Long:    "Add code to the project that you are in, and register it. No file is overwritten, and a failure changes nothing.",
		Example: `  kick generate resource invoice number:string total:int due:date paid:bool
  kick generate module billing
  kick generate tool send-reminder --in billing --dry-run`,
	}
	cmd.PersistentFlags().Bool("dry-run", false, "list the changes and write nothing")
	cmd.PersistentFlags().StringP("dir", "C", ".", "work as if in this `folder`")
	cmd.AddCommand(
		resourceGenerator(),
		namedGenerator("module", "Add an empty module", "billing", (*scaffold.Project).AddModule),
		namedGenerator("adapter", "Add an adapter, with hooks into the app's lifecycle", "metrics", (*scaffold.Project).AddAdapter),
		partGenerator("controller", "Add a controller with a route that is a tool, and a test", "reports"),
		partGenerator("service", "Add a service to the container", "mailer"),
		partGenerator("middleware", "Add middleware", "audit"),
		partGenerator("contributor", "Add a request value and its contributor", "tenant"),
		partGenerator("tool", "Add an MCP tool that is no route, and a test", "send-reminder"),
	)
	return cmd
}

func resourceGenerator() *cobra.Command {
	var plural string
	cmd := &cobra.Command{
		Use:   "resource NAME [FIELD:TYPE[:optional]]...",
		Short: "Add stored CRUD with validation, tools, a migration and tests",
		Long: `Add a module that stores records in SQLite, with five routes that are also tools, a migration and tests.
A project without a database gets one.

The types are string, text, email, url, int, float, bool, date, time and enum=a,b,c.`,
		Example: `  kick generate resource invoice number:string total:int due:date paid:bool
  kick generate resource ticket title status:enum=open,closed closed_at:time:optional
  kick generate resource cactus --plural cacti`,
		ValidArgsFunction: cobra.NoFileCompletions,
		Args:              func(cmd *cobra.Command, args []string) error { return oneName(cmd, args[:min(1, len(args))]) },
		RunE: func(cmd *cobra.Command, args []string) error {
			resource, err := scaffold.ParseResource(args[0], plural, args[1:])
			if err != nil {
				return usageError{err}
			}
			return runGenerator(cmd, func(p *scaffold.Project) error { return p.AddResource(resource) })
		},
	}
	cmd.Flags().StringVar(&plural, "plural", "", "the plural `name`, for the path, table and package (default: by the rules of English)")
	return cmd
}

func namedGenerator(kind, short, example string, plan func(*scaffold.Project, names.Name) error) *cobra.Command {
	return &cobra.Command{
		Use:               kind + " NAME",
		Short:             short,
		Example:           "  kick generate " + kind + " " + example,
		ValidArgsFunction: cobra.NoFileCompletions,
		Args:              oneName,
		RunE: func(cmd *cobra.Command, args []string) error {
			name, err := names.Parse(args[0])
			if err != nil {
				return usageError{err}
			}
			return runGenerator(cmd, func(p *scaffold.Project) error { return plan(p, name) })
		},
	}
}

func partGenerator(kind, short, example string) *cobra.Command {
	var module string
	cmd := namedGenerator(kind, short, example, func(p *scaffold.Project, name names.Name) error { return p.AddPart(kind, name, module) })
	cmd.Example += "\n" + cmd.Example + " --in billing"
	cmd.Flags().StringVar(&module, "in", "", "the `module` to add to (default: the one that you are in, or else one called NAME)")
	return cmd
}

func oneName(cmd *cobra.Command, args []string) error {
	if len(args) != 1 {
		example, _, _ := strings.Cut(strings.TrimSpace(cmd.Example), "\n")
		return fmt.Errorf("give one name, as in: %s", example)
	}
	return nil
}

func runGenerator(cmd *cobra.Command, plan func(*scaffold.Project) error) error {
	dryRun, err := cmd.Flags().GetBool("dry-run")
	if err != nil {
		return err
	}
	project, err := scaffold.Open(cmd.Flag("dir").Value.String())
	if err != nil {
		return err
	}
	if err := plan(project); err != nil {
		return fmt.Errorf("%w\nNothing was changed", err)
	}
	return applyPlan(cmd, project, dryRun)
}
