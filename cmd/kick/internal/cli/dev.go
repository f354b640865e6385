package cli

import (
	"github.com/spf13/cobra"

	"github.com/kickgo/kickgo/cmd/kick/internal/dev"
)

func devCommand() *cobra.Command {
	var app appFlags
	cmd := &cobra.Command{
		Use:   "dev [-- app arguments]",
		Short: "Run the app, and rebuild it on each change",
		Long: `Run the app with KICK_ENV=development, and rebuild it when Go code, go.mod, .env or an embedded file changes.
While a change does not compile or boot, its errors are shown and the last good build goes on serving.`,
		Example: `  kick dev
  kick dev --package ./cmd/api -- --verbose`,
		Args: onlyAppArgs,
		RunE: func(cmd *cobra.Command, _ []string) error {
			return dev.Run(cmd.Context(), app.source(cmd), cmd.OutOrStdout())
		},
	}
	app.add(cmd)
	return cmd
}
