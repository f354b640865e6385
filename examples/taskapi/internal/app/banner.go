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
	kickconsole "github.com/kickgo/kickgo/kick/console"
	"github.com/kickgo/kickgo/kick/di"
)

const bannerText = `
taskapi is ready.

  API       %[1]s
  MCP       %[2]s
  Docs      %[7]s/docs%[8]s
  Health    %[7]s/health/live, %[7]s/health/ready
  Database  %[3]s
  Token     %[4]s

Add a task:

  curl %[1]s -H "Authorization: Bearer %[5]s" -H 'Content-Type: application/json' -d '{"title":"Try Kick"}'

Connect an MCP client:

  {"mcpServers":{"taskapi":%[6]s}}

`

// A Console is where the banner goes. Unless it is a terminal it is shown no token, since
// what is written there ends up in logs.
type Console struct {
	Out      io.Writer
	Terminal bool
}

// banner says how to call the service, once it listens.
func banner(console Console) kick.Adapter {
	return kick.Hooks{Name: "banner", AfterStart: func(_ context.Context, app *kick.App) error {
		if app.URL() == "" { // over stdio
			return nil
		}
		settings, settingsErr := di.Resolve[config.Settings](app.Container())
		local, localErr := di.Resolve[*access.LocalToken](app.Container())
		if err := errors.Join(settingsErr, localErr); err != nil {
			return err
		}
		token, endpoint := describeToken(settings, local, console.Terminal), app.URL()+access.MCPPath
		var consoleLine string
		if app.Development() {
			consoleLine = "\n  Console   " + app.URL() + kickconsole.Path
		}
		_, _ = fmt.Fprintf(console.Out, bannerText, app.URL()+tasks.Path, endpoint, settings.Database.Name, token.source, token.inShell, clientEntry(endpoint, token.inClient), app.URL(), consoleLine)
		if len(settings.Hosts) > 0 {
			_, _ = fmt.Fprintf(console.Out, "Only these hosts are served: %s\n\n", strings.Join(settings.Hosts, ", "))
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
