// Package inspect describes a booted app, for the kick command and the console.
package inspect

import (
	"encoding/json"

	"github.com/kickgo/kickgo/internal/boot"
	"github.com/kickgo/kickgo/internal/inject"
	"github.com/kickgo/kickgo/kick/di"
	"github.com/kickgo/kickgo/kick/routing"
)

// An App is all that can be said of an app without starting it.
type App struct {
	Routes    []Route    `json:"routes"`
	Providers []Provider `json:"providers"`
	// OpenAPI is nil without the openapi adapter.
	OpenAPI json.RawMessage `json:"openapi,omitempty"`
	// MCP is nil without the mcp adapter.
	MCP *MCP `json:"mcp,omitempty"`
}

// MCP is an app's MCP server.
type MCP struct {
	Name string `json:"name"`
	Path string `json:"path"`
	// Auth says whether the endpoint checks every request.
	Auth bool `json:"auth"`
	// Tools are all that there are now, whoever may see them.
	Tools []Tool `json:"tools"`
}

// A Tool is a route tool, a custom one, or one of search mode's own, which has an empty Route.
type Tool struct {
	Name string `json:"name"`
	// Definition is its entry in tools/list.
	Definition json.RawMessage `json:"definition"`
	ReadOnly   bool            `json:"readOnly"`
	Scopes     []string        `json:"scopes"`
	// Unlisted says that search mode leaves it out of tools/list.
	Unlisted bool `json:"unlisted"`
	// Custom says that Route is no route of the app.
	Custom bool  `json:"custom"`
	Route  Route `json:"route"`
}

// A Booted is a *kick.App or a *kick.Host.
type Booted interface {
	Routes() []routing.Route
	Container() *di.Container
}

// Of describes app as it is now.
func Of(app Booted) App {
	container := (*inject.Container)(app.Container())
	described := App{Routes: []Route{}, Providers: providersOf(container)}
	for _, route := range app.Routes() {
		described.Routes = append(described.Routes, RouteOf(route))
	}
	for _, note := range container.Notes() {
		if extend, ok := note.(func(*App)); ok {
			extend(&described)
		}
	}
	return described
}

// Extend lets an adapter add its part to every description of app. It is called during boot.
func Extend(app Booted, add func(*App)) { (*inject.Container)(app.Container()).AddNote(add) }

// place gives file:line, or nothing for an unknown site.
func place(site boot.Site) string {
	if site.File == "" {
		return ""
	}
	return site.String()
}
