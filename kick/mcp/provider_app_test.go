package mcp_test

import (
	"testing"

	"github.com/kickgo/kickgo/kick"
	"github.com/kickgo/kickgo/kick/auth"
	"github.com/kickgo/kickgo/kick/di"
	"github.com/kickgo/kickgo/kick/kicktest"
	"github.com/kickgo/kickgo/kick/mcp"
	"github.com/kickgo/kickgo/kick/routing"
)

func plainModules(routes ...routing.Route) []kick.Module {
	module := kick.Module{Name: "test", Providers: []di.Provider{di.Value(auth.Tokens(map[string]auth.Principal{
		"ada": {Subject: "ada", Scopes: []string{"read"}}, "ada-again": {Subject: "ada"}, "bob": {Subject: "bob"},
	}))}}
	if len(routes) > 0 {
		module.Controllers = table(routes).Module().Controllers
	}
	return []kick.Module{module}
}

// bootPlain boots an app with the given routes, and its endpoint at /mcp.
func bootPlain(t *testing.T, options mcp.Options, routes ...routing.Route) (*kicktest.App, *mcp.Server) {
	t.Helper()
	options.Name, options.Path = "test", "/mcp"
	server := mcp.Adapter(options)
	return kicktest.New(t, plainModules(routes...), server), server
}

func provideTools(t *testing.T, server *mcp.Server, tools ...mcp.CustomTool) {
	t.Helper()
	if err := server.RegisterProvider(mcp.ToolProvider{Name: "test", Tools: tools}); err != nil {
		t.Fatal(err)
	}
}

func provideResources(t testing.TB, server *mcp.Server, resources ...mcp.CustomResource) {
	t.Helper()
	if err := server.RegisterResourceProvider(mcp.ResourceProvider{Name: "test", Resources: resources}); err != nil {
		t.Fatal(err)
	}
}

func providePrompts(t testing.TB, server *mcp.Server, prompts ...mcp.CustomPrompt) {
	t.Helper()
	if err := server.RegisterPromptProvider(mcp.PromptProvider{Name: "test", Prompts: prompts}); err != nil {
		t.Fatal(err)
	}
}
