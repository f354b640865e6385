// Package platform bundles what all of a team's services have in common.
package platform

import (
	"slices"
	"time"

	"github.com/kickgo/kickgo/kick"
	"github.com/kickgo/kickgo/kick/auth"
	"github.com/kickgo/kickgo/kick/di"
	"github.com/kickgo/kickgo/kick/health"
	"github.com/kickgo/kickgo/kick/mcp"
	"github.com/kickgo/kickgo/kick/middleware"
	"github.com/kickgo/kickgo/kick/openapi"
	"github.com/kickgo/kickgo/kick/routing"
)

// A Service is what differs from one of them to the next.
type Service struct {
	Name     string
	Verifier auth.Verifier
	Own      []kick.Module
}

// Modules returns the shared modules, and then the service's own.
func (s Service) Modules() []kick.Module {
	return slices.Concat([]kick.Module{{
		Name:      "platform",
		Providers: []di.Provider{di.Value(s.Verifier)},
		Global:    []routing.Option{auth.Guard()},
	}}, s.Own)
}

// Adapters returns new ones on each call, since an adapter belongs to one app.
func (s Service) Adapters() []kick.Adapter {
	return []kick.Adapter{
		middleware.Adapter(middleware.Options{
			RateLimit: middleware.Limits{PerCaller: middleware.Rate{Requests: 600, Per: time.Minute}},
			Timeout:   30 * time.Second,
		}),
		health.Adapter(health.Options{}),
		openapi.Adapter(openapi.Options{Title: s.Name}),
		mcp.Adapter(mcp.Options{Name: s.Name, Auth: &mcp.Auth{}}),
	}
}
