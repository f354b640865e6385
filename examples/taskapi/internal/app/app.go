// Package app puts the service together, for main and for tests alike.
package app

import (
	"time"

	"github.com/kickgo/kickgo/examples/taskapi/internal/access"
	"github.com/kickgo/kickgo/examples/taskapi/internal/config"
	"github.com/kickgo/kickgo/examples/taskapi/internal/sqlite"
	"github.com/kickgo/kickgo/examples/taskapi/internal/tasks"
	"github.com/kickgo/kickgo/examples/taskapi/internal/tenant"
	"github.com/kickgo/kickgo/kick"
	"github.com/kickgo/kickgo/kick/di"
	"github.com/kickgo/kickgo/kick/mcp"
)

// Modules returns the service's modules. Another database is another module in sqlite's place.
func Modules(settings config.Settings) []kick.Module {
	return []kick.Module{
		{Name: "config", Providers: []di.Provider{di.Value(settings)}},
		tenant.Module, access.Module, sqlite.Module, tasks.Module,
	}
}

// MCP returns the adapter that serves the marked routes as tools.
func MCP() *mcp.Server { return mcp.AdapterFrom(mcpOptions) }

func mcpOptions(settings config.Settings, tenants *tenant.Directory) mcp.Options {
	options := mcp.Options{
		Name:         "taskapi",
		Version:      "1.0.0",
		Instructions: "These tools keep the user's own task list. Find a task's id with list_tasks. Dates are YYYY-MM-DD.",
		Path:         access.MCPPath,
		ToolTimeout:  30 * time.Second,
		Auth:         &mcp.Auth{}, // the routes' verifier
	}
	if len(settings.Hosts) > 0 {
		options.AllowedHosts, options.AllowedHostsFunc = settings.Hosts, tenants.HasHostname
	}
	if settings.Issuer != "" {
		options.Auth.Scopes = []string{access.Read} // a client asks for more when a call needs it
		options.ProtectedResource = &mcp.ProtectedResource{AuthorizationServers: []string{settings.Issuer}, ScopesSupported: []string{access.Read, access.Write}}
	}
	return options
}
