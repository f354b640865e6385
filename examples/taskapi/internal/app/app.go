// Package app puts the service together, for main and for tests alike.
package app

import (
	"time"

	"github.com/kickgo/kickgo/examples/taskapi/internal/access"
	"github.com/kickgo/kickgo/examples/taskapi/internal/assistant"
	"github.com/kickgo/kickgo/examples/taskapi/internal/config"
	"github.com/kickgo/kickgo/examples/taskapi/internal/database"
	"github.com/kickgo/kickgo/examples/taskapi/internal/tasks"
	"github.com/kickgo/kickgo/examples/taskapi/internal/tenant"
	"github.com/kickgo/kickgo/kick"
	"github.com/kickgo/kickgo/kick/di"
)

// drainTime is how long running requests have at shutdown, after any delay.
const drainTime = 25 * time.Second

// Config returns the server's own settings.
func Config(settings config.Settings) kick.Config {
	return kick.Config{
		Addr:           settings.Addr(),
		TrustedProxies: settings.TrustedProxies,
		Timeouts:       kick.Timeouts{DrainDelay: settings.DrainDelay, Shutdown: settings.DrainDelay + drainTime},
	}
}

// Modules returns the service's modules.
func Modules(settings config.Settings) []kick.Module {
	modules := []kick.Module{
		{Name: "config", Providers: []di.Provider{di.Value(settings)}},
		{Name: "redis", Providers: []di.Provider{di.Provide(newRedis)}},
		tenant.Module, access.Module, database.Module, tasks.Module,
	}
	if settings.AIProvider != "" {
		modules = append(modules, assistant.Module)
	}
	return modules
}
