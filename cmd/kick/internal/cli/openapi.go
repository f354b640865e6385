package cli

import (
	"bytes"
	"errors"

	"github.com/spf13/cobra"

	"github.com/kickgo/kickgo/cmd/kick/internal/change"
)

func openapiCommand() *cobra.Command {
	var app appFlags
	var output string
	cmd := &cobra.Command{
		Use:   "openapi",
		Short: "Print the app's OpenAPI document",
		Long:  "Print the app's OpenAPI document as JSON. It opens no port and starts no service.",
		Example: `  kick openapi
  kick openapi --output openapi.json`,
		Args: onlyAppArgs,
		RunE: func(cmd *cobra.Command, _ []string) error {
			described, err := app.source(cmd).Describe(cmd.Context())
			switch {
			case err != nil:
				return err
			case described.OpenAPI == nil:
				return errors.New("the app has no OpenAPI document: give openapi.Adapter(openapi.Options{}) to kick.Bootstrap")
			case output == "":
				return printJSON(cmd.OutOrStdout(), described.OpenAPI)
			}
			var document bytes.Buffer
			if err := printJSON(&document, described.OpenAPI); err != nil {
				return err
			}
			return change.WriteFile(output, document.Bytes())
		},
	}
	app.add(cmd)
	cmd.Flags().StringVarP(&output, "output", "o", "", "write to this `file`, which a failure leaves as it was")
	cmd.Flags().Bool("json", false, "print JSON, as it always does")
	return cmd
}
