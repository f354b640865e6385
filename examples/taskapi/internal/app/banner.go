package app

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"strings"

	"github.com/kickgo/kickgo/examples/taskapi/internal/access"
	"github.com/kickgo/kickgo/examples/taskapi/internal/config"
	"github.com/kickgo/kickgo/examples/taskapi/internal/tasks"
	"github.com/kickgo/kickgo/kick"
	"github.com/kickgo/kickgo/kick/di"
)

const banner = `
taskapi is ready.

  API       %[1]s
  MCP       %[2]s
  Database  %[3]s
  Token     %[4]s

Add a task:

  curl %[1]s -H "Authorization: Bearer %[5]s" -H 'Content-Type: application/json' -d '{"title":"Try Kick"}'

Connect an MCP client:

  {"mcpServers":{"taskapi":%[6]s}}

`

// Banner returns the adapter that says how to call the service, once it listens. Unless w is
// a terminal it shows no token, since what is written there ends up in logs.
func Banner(w io.Writer, terminal bool) kick.Adapter {
	return kick.Hooks{Name: "banner", AfterStart: func(_ context.Context, app *kick.App) error {
		if app.URL() == "" { // over stdio
			return nil
		}
		settings, settingsErr := di.Resolve[config.Settings](app.Container())
		local, localErr := di.Resolve[*access.LocalToken](app.Container())
		if err := errors.Join(settingsErr, localErr); err != nil {
			return err
		}
		token, endpoint := describeToken(settings, local, terminal), app.URL()+access.MCPPath
		_, _ = fmt.Fprintf(w, banner, app.URL()+tasks.Path, endpoint, settings.Database, token.source, token.inShell, clientEntry(endpoint, token.inClient))
		if len(settings.Hosts) > 0 {
			_, _ = fmt.Fprintf(w, "Only these hosts are served: %s\n\n", strings.Join(settings.Hosts, ", "))
		}
		return nil
	}}
}

// A tokenHint is where the token comes from, and what stands for it in each example.
type tokenHint struct{ source, inShell, inClient string }

func describeToken(settings config.Settings, local *access.LocalToken, terminal bool) tokenHint {
	switch {
	case settings.Issuer != "":
		return tokenHint{"from " + settings.Issuer + "; put one in $TOKEN", "$TOKEN", ""} // the client signs in by itself
	case !local.InUse():
		return tokenHint{"from TASKAPI_TOKENS; put yours in $TOKEN, and in place of YOUR_TOKEN", "$TOKEN", "YOUR_TOKEN"}
	case terminal:
		return tokenHint{local.Value + ", kept in " + local.File, local.Value, local.Value}
	}
	quoted := "'" + strings.ReplaceAll(local.File, "'", `'\''`) + "'"
	return tokenHint{"in " + local.File + " (put it in place of YOUR_TOKEN)", "$(cat " + quoted + ")", "YOUR_TOKEN"}
}

func clientEntry(endpoint, token string) []byte {
	entry := struct {
		Type    string            `json:"type"`
		URL     string            `json:"url"`
		Headers map[string]string `json:"headers,omitempty"`
	}{Type: "http", URL: endpoint}
	if token != "" {
		entry.Headers = map[string]string{"Authorization": "Bearer " + token}
	}
	data, _ := json.Marshal(entry) // strings always encode
	return data
}
