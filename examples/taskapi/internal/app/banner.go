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

%s
Add a task:

  curl %s -H "Authorization: Bearer %s" -H 'Content-Type: application/json' -d '{"title":"Try Kick"}'

Connect an MCP client:

  {"mcpServers":{"taskapi":%s}}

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
		token := describeToken(settings, local, console.Terminal)
		_, _ = fmt.Fprintf(console.Out, bannerText, summary(app, settings, token), app.URL()+tasks.Path, token.inShell, clientEntry(app.URL()+access.MCPPath, token.inClient))
		return nil
	}}
}

func summary(app *kick.App, settings config.Settings, token tokenHint) string {
	var text strings.Builder
	row := func(name, value string) { fmt.Fprintf(&text, "  %-9s %s\n", name, value) }
	row("API", app.URL()+tasks.Path)
	row("MCP", app.URL()+access.MCPPath)
	row("Docs", app.URL()+"/docs")
	if app.Development() {
		row("Console", app.URL()+kickconsole.Path)
	}
	row("Health", app.URL()+"/health/live, "+app.URL()+"/health/ready")
	row("Database", settings.Database.Name)
	if settings.HasRedis() {
		row("Replicas", "share rate limits, notices and the feed through Redis")
	} else if settings.Stateless() {
		row("Replicas", "each have their own rate limits, notices and feed, until REDIS_URL is set")
	}
	row("Token", token.source)
	if len(settings.Hosts) > 0 {
		row("Hosts", "only "+strings.Join(settings.Hosts, ", "))
	}
	return text.String()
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
