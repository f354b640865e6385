package app

import (
	"time"

	"github.com/kickgo/kickgo/examples/taskapi/internal/access"
	"github.com/kickgo/kickgo/examples/taskapi/internal/assistant"
	"github.com/kickgo/kickgo/examples/taskapi/internal/config"
	"github.com/kickgo/kickgo/examples/taskapi/internal/tenant"
	"github.com/kickgo/kickgo/kick"
	"github.com/kickgo/kickgo/kick/ai"
	kickconsole "github.com/kickgo/kickgo/kick/console"
	"github.com/kickgo/kickgo/kick/health"
	"github.com/kickgo/kickgo/kick/mcp"
	"github.com/kickgo/kickgo/kick/middleware"
	"github.com/kickgo/kickgo/kick/openapi"
	"github.com/kickgo/kickgo/kick/redis"
)

const name, version = "taskapi", "1.0.0"

// Adapters returns all that the service has besides its modules.
func Adapters(settings config.Settings, console Console) []kick.Adapter {
	adapters := []kick.Adapter{
		kickconsole.Adapter(kickconsole.Options{}), // only when KICK_ENV=development
		middleware.AdapterFrom(middlewareOptions),
		health.Adapter(health.Options{}),
		openapi.Adapter(openapi.Options{
			Title: name, Version: version,
			Description: "A task list for each user. Authorize with a bearer token. Past a rate limit, any route answers 429.",
			Tags:        map[string]string{"tasks": "Your own tasks", "attachments": "The files of a task", "admin": "All the users of a tenant"},
		}),
		mcp.AdapterFrom(mcpOptions),
		banner(console),
	}
	if settings.AIProvider != "" {
		adapters = append(adapters, ai.AdapterFrom(assistant.Options))
	}
	return adapters
}

func middlewareOptions(settings config.Settings, shared *redis.Client) middleware.Options {
	options := middleware.Options{
		CORS:        middleware.CORSPolicy{Origins: settings.Origins},
		Compression: &middleware.Compress{},
		RateLimit:   middleware.Limits{PerCaller: perMinute(settings.UserLimit), PerAddress: perMinute(settings.AddressLimit)},
		Timeout:     settings.Timeout,
	}
	if shared != nil {
		options.Store = shared.Counts()
	}
	return options
}

func perMinute(requests int) middleware.Rate {
	if requests == 0 {
		return middleware.Rate{}
	}
	return middleware.Rate{Requests: requests, Per: time.Minute}
}

func mcpOptions(settings config.Settings, tenants *tenant.Directory, shared *redis.Client) mcp.Options {
	options := mcp.Options{
		Name:           name,
		Version:        version,
		Instructions:   "These tools keep the user's own task list. Find a task's id with list_tasks. Dates are YYYY-MM-DD.",
		Path:           access.MCPPath,
		ToolTimeout:    settings.Timeout,
		AllowedOrigins: settings.Origins,
		Auth:           &mcp.Auth{}, // the routes' verifier

		Stateless:       settings.Stateless(),
		RequestStateKey: []byte(settings.StateKey.Reveal()),
	}
	if shared != nil {
		options.Updates = redis.NewTopic[mcp.Update](shared, "resources")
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
