package mcp_test

import (
	"cmp"
	"testing"

	"github.com/kickgo/kickgo/internal/testapp"
	"github.com/kickgo/kickgo/kick"
	"github.com/kickgo/kickgo/kick/auth"
	"github.com/kickgo/kickgo/kick/di"
	"github.com/kickgo/kickgo/kick/kicktest"
	"github.com/kickgo/kickgo/kick/mcp"
	"github.com/kickgo/kickgo/kick/routing"
)

// writersGuard knows ada, who can write, and bob.
var writersGuard = kick.Module{
	Providers: []di.Provider{di.Value(auth.Tokens(map[string]auth.Principal{
		"ada": {Subject: "ada", Scopes: []string{"write"}},
		"bob": {Subject: "bob"},
	}))},
	Global: []routing.Option{auth.Guard()},
}

type toolApp struct {
	*kicktest.App
	server *mcp.Server
	log    *testapp.Log
}

func bootTools(t testing.TB, o mcp.Options, modules ...kick.Module) toolApp {
	t.Helper()
	o.Name = cmp.Or(o.Name, "tools")
	app := toolApp{server: mcp.Adapter(o), log: new(testapp.Log)}
	config := kick.Config{Prefix: kick.NoPrefix, Version: kick.NoVersion, NoRequestLog: true, Logger: app.log.Logger()}
	app.App = kicktest.NewWith(t, config, modules, app.server)
	return app
}

func serveTools(t testing.TB, o mcp.Options, routes ...routing.Route) toolApp {
	t.Helper()
	return bootTools(t, o, table(routes).Module())
}
