package cli

import (
	"cmp"
	"net/url"
	"os"
	"strings"

	"github.com/spf13/cobra"

	"github.com/kickgo/kickgo/cmd/kick/internal/program"
	"github.com/kickgo/kickgo/cmd/kick/internal/toolclient"
	"github.com/kickgo/kickgo/internal/inspect"
)

// serverFlags say which MCP server a command is about: the local app, or one at a URL.
type serverFlags struct {
	appFlags
	url, token string
	asJSON     bool
}

func (f *serverFlags) add(cmd *cobra.Command) {
	f.appFlags.add(cmd)
	cmd.Flags().StringVar(&f.url, "url", "", "the `endpoint` of a running server, in place of the local app")
	cmd.Flags().StringVar(&f.token, "token", "", "the caller's bearer `token` (default for the local app: $KICK_MCP_TOKEN)")
	cmd.Flags().BoolVar(&f.asJSON, "json", false, "print JSON")
	cmd.MarkFlagsMutuallyExclusive("url", "dir")
	cmd.MarkFlagsMutuallyExclusive("url", "package")
}

func checkEndpoint(endpoint string) error {
	if u, err := url.Parse(endpoint); endpoint != "" && (err != nil || u.Scheme != "http" && u.Scheme != "https" || u.Host == "") {
		return usagef("--url takes an endpoint such as http://127.0.0.1:3000/_mcp/messages, not %q", endpoint)
	}
	return nil
}

func (f *serverFlags) connect(cmd *cobra.Command) (*toolclient.Client, error) {
	token := strings.TrimSpace(f.token)
	if f.url == "" { // the variable is the local app's, so it is never sent to a URL
		return toolclient.Start(cmd.Context(), f.source(cmd), cmp.Or(token, os.Getenv("KICK_MCP_TOKEN")))
	}
	if err := checkEndpoint(f.url); err != nil {
		return nil, err
	}
	return toolclient.Dial(cmd.Context(), f.url, token)
}

// tools returns all the tools of the local app without starting it. With a URL or a token it
// asks as a client, and then knows only the definitions of that caller's tools.
func (f *serverFlags) tools(cmd *cobra.Command) (server inspect.MCP, err error) {
	if f.url == "" && f.token == "" {
		app, err := f.source(cmd).Describe(cmd.Context())
		if err != nil || app.MCP == nil {
			return server, cmp.Or(err, program.ErrNoMCP)
		}
		return *app.MCP, nil
	}
	client, err := f.connect(cmd)
	if err != nil {
		return server, err
	}
	defer client.Close()
	definitions, err := client.Tools(cmd.Context())
	for _, definition := range definitions {
		server.Tools = append(server.Tools, inspect.Tool{Definition: definition})
	}
	server.Name = client.Name()
	return server, err
}
