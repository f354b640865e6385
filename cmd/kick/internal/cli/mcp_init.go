package cli

import (
	"cmp"
	"errors"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"runtime"
	"slices"
	"strings"

	"github.com/spf13/cobra"

	"github.com/kickgo/kickgo/cmd/kick/internal/mcpconfig"
)

func mcpInitCommand() *cobra.Command {
	var app appFlags
	var server mcpconfig.Server
	var client string
	var force bool
	var clients []string
	for _, c := range mcpconfig.Clients {
		clients = append(clients, c.Name)
	}
	cmd := &cobra.Command{
		Use:   "init",
		Short: "Add the app to .mcp.json, or print a client's entry",
		Long: `Add an entry for the app to .mcp.json, and keep all else in that file.
With --client it writes nothing, and prints the entry for that client.`,
		Example: `  kick mcp init
  kick mcp init --auth --url http://127.0.0.1:3000/_mcp/messages
  kick mcp init --client claude-desktop`,
		Args: onlyAppArgs,
		RunE: func(cmd *cobra.Command, _ []string) error {
			at := slices.Index(clients, strings.ToLower(client))
			switch {
			case client != "" && at < 0:
				return usagef("%q is not a client: choose %s", client, strings.Join(clients, ", "))
			case at >= 0 && mcpconfig.Clients[at] == mcpconfig.Desktop && server.URL != "":
				return usagef("Claude Desktop's file takes no URL: leave out --url, or add the URL in its settings as a custom connector")
			}
			if err := checkEndpoint(server.URL); err != nil {
				return err
			}
			dir, err := filepath.Abs(app.dir)
			if info, statErr := os.Stat(dir); cmp.Or(err, statErr) != nil || !info.IsDir() {
				return fmt.Errorf("%s is not a folder", dir)
			}
			server.Name, server.Command, server.Args = cmp.Or(server.Name, filepath.Base(dir)), "kick", []string{"mcp"}
			if at >= 0 && mcpconfig.Clients[at] != mcpconfig.Project {
				if err := runAnywhere(&server, dir); err != nil {
					return err
				}
			}
			if app.pkg != "" {
				server.Args = append(server.Args, "--package", app.pkg)
			}
			if own := app.source(cmd).Args; len(own) > 0 {
				server.Args = append(append(server.Args, "--"), own...)
			}
			if at < 0 {
				return addToProject(cmd, filepath.Join(app.dir, mcpconfig.Project.File), server, force)
			}
			cmd.PrintErrf("Put this in %s:\n", mcpconfig.Clients[at].File)
			_, err = cmd.OutOrStdout().Write(mcpconfig.Clients[at].Config(server))
			return err
		},
	}
	app.add(cmd)
	cmd.Flags().StringVar(&client, "client", "", "print the entry for this `client`: "+strings.Join(clients, ", "))
	cmd.Flags().StringVar(&server.Name, "name", "", "the entry's `name` (default: the folder's)")
	cmd.Flags().StringVar(&server.URL, "url", "", "connect to this `endpoint`, in place of starting the app")
	cmd.Flags().BoolVar(&server.Auth, "auth", false, "give the entry a place for a token")
	cmd.Flags().BoolVar(&force, "force", false, "replace another entry of the same name")
	completeWith(cmd, "client", clients)
	return cmd
}

// runAnywhere writes paths in full, since a desktop client has neither the project's folder nor
// a shell's PATH.
func runAnywhere(server *mcpconfig.Server, dir string) (err error) {
	server.Args = append(server.Args, "--dir", dir)
	if tool, err := exec.LookPath("go"); err == nil && runtime.GOOS != "windows" {
		server.Path = filepath.Dir(tool) + ":/usr/bin:/bin"
	}
	server.Command, err = os.Executable()
	return err
}

func addToProject(cmd *cobra.Command, file string, server mcpconfig.Server, force bool) error {
	changed, err := mcpconfig.Add(file, server, force)
	message := fmt.Sprintf("%s already has %q.", file, server.Name)
	switch plain := server.URL == "" && !server.Auth && len(server.Args) == 1; {
	case plain && errors.Is(err, mcpconfig.ErrTaken): // no form was asked for, so any will do, such as kick new's
		message += " It is kept as it is; --force replaces it."
	case err != nil:
		return err
	case changed:
		message = fmt.Sprintf("Added %q to %s.", server.Name, file)
	}
	if server.Auth {
		message += fmt.Sprintf(" Set %s to your token before you start the client.", server.TokenVariable())
	}
	_, err = fmt.Fprintln(cmd.OutOrStdout(), message)
	return err
}
