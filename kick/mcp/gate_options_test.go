package mcp_test

import (
	"context"
	"net/http"
	"strings"
	"testing"
	"time"

	"github.com/kickgo/kickgo/internal/expect"
	"github.com/kickgo/kickgo/kick"
	"github.com/kickgo/kickgo/kick/auth"
	"github.com/kickgo/kickgo/kick/di"
	"github.com/kickgo/kickgo/kick/kicktest"
	"github.com/kickgo/kickgo/kick/mcp"
)

func TestClientsAreToldWhoTheServerIs(t *testing.T) {
	t.Parallel()
	kicktest.EachEra(t, func(t *testing.T, era kicktest.Era) {
		app := bootSample(t, mcp.Options{Name: "billing", Version: "1.2.3", Description: "Bills.", Instructions: "Ask first."})
		result := app.MCP(era).SDK.InitializeResult()
		info := result.ServerInfo
		expect.Equal(t, [4]string{info.Name, info.Version, info.Description, result.Instructions}, [4]string{"billing", "1.2.3", "Bills.", "Ask first."})
		expect.Equal(t, bootSample(t, mcp.Options{}).MCP(era).SDK.InitializeResult().ServerInfo.Version, "0.0.0")
		if era == kicktest.Modern {
			app.raw(t, era).call("echo").is(http.StatusOK, `{"name":"billing","version":"1.2.3","description":"Bills."}`)
		}
	})
}

func TestTheEndpointIsAtItsPathAndNoOther(t *testing.T) {
	t.Parallel()
	kicktest.EachEra(t, func(t *testing.T, era kicktest.Era) {
		for want, options := range map[string]mcp.Options{
			"/_mcp/messages": {Transport: mcp.HTTP},
			"/ai/messages":   {BasePath: "/ai/", Transport: mcp.SSE},
			"/mcp":           {Path: "mcp/", BasePath: "/ignored"},
			"/":              {Path: "/"},
		} {
			app := bootSample(t, options)
			expect.Equal(t, app.server.Path(), want)
			expect.Equal(t, app.MCP(era).Do("report", nil).Text, "done")
			if want != "/_mcp/messages" {
				app.Do(http.MethodPost, "/_mcp/messages", "{}").Problem(http.StatusNotFound)
			}
		}
	})
}

func TestOptionsCanComeFromTheContainer(t *testing.T) {
	t.Parallel()
	type name string
	adapter := mcp.AdapterFrom(func(n name) mcp.Options { return mcp.Options{Name: string(n)} })
	app := kicktest.New(t, []kick.Module{{Providers: []di.Provider{di.Value[name]("built")}}}, adapter)
	expect.Equal(t, app.MCP(kicktest.Modern).SDK.InitializeResult().ServerInfo.Name, "built")
}

func TestListsArePrivateAndNotKeptUnlessCacheSaysSo(t *testing.T) {
	t.Parallel()
	for want, cache := range map[[2]string]mcp.Cache{
		{`"ttlMs":0`, `"cacheScope":"private"`}:    {},
		{`"ttlMs":60000`, `"cacheScope":"public"`}: {TTL: time.Minute, Public: true},
	} {
		app := bootSample(t, mcp.Options{Cache: cache})
		for _, method := range []string{"server/discover", "tools/list", "resources/list", "resources/templates/list", "prompts/list"} {
			app.raw(t, kicktest.Modern).send(method, "").is(http.StatusOK, want[:]...)
		}
		app.raw(t, kicktest.Modern).send("resources/read", `"uri":"note://readme"`).is(http.StatusOK, `"ttlMs":0`, `"cacheScope":"private"`)
		expect.Equal(t, strings.Contains(app.raw(t, kicktest.Legacy).begin().send("tools/list", "").text(), "ttlMs"), false)
	}
}

func TestAMistakeInTheEndpointsOptionsStopsBoot(t *testing.T) {
	t.Parallel()
	yes := func(string) bool { return true }
	issuers := []string{"https://id.test"}
	protected := func(p mcp.ProtectedResource) mcp.Options {
		return mcp.Options{Auth: sampleAuth(), ProtectedResource: &p}
	}
	for want, options := range map[string]mcp.Options{
		"Name is required":                   {},
		`Transport is "ws"`:                  {Transport: "ws"},
		"has no parameters":                  {Path: "/:tenant/mcp"},
		"/api/v1/whoami":                     {Path: "/api/v1/whoami"},
		"MaxSessions":                        {MaxSessions: -1},
		"Cache.TTL":                          {Cache: mcp.Cache{TTL: -1}},
		"Cache.Public":                       {Cache: mcp.Cache{Public: true}, ToolFilter: func(mcp.ToolSummary, mcp.Call) bool { return true }},
		"at least 32":                        {RequestStateKey: []byte("short")},
		"ForwardHeaders has Host":            {ForwardHeaders: []string{"host"}},
		"use AllowedHostsFunc":               {AllowedHosts: []string{"*.example.com"}},
		`"https://a.test"`:                   {AllowedHosts: []string{"https://a.test"}},
		`"a.test,b.test"`:                    {AllowedHosts: []string{"a.test,b.test"}},
		`AllowedOrigins: "a.test"`:           {AllowedOrigins: []string{"a.test"}},
		`"https://a.test/app"`:               {AllowedOrigins: []string{"https://a.test/app"}},
		`"https://a*.test"`:                  {AllowedOrigins: []string{"https://a*.test"}},
		`Auth.Type is "basic"`:               {Auth: &mcp.Auth{Type: "basic", Validate: yes}},
		"more than one of":                   {Auth: &mcp.Auth{Authenticate: verifySample, Validate: yes}},
		"auth.Verifier":                      {Auth: &mcp.Auth{}},
		`"a b" is not a scope`:               {Auth: &mcp.Auth{Validate: yes, Scopes: []string{"a b"}}},
		"both ResourceMetadataURL":           {Auth: &mcp.Auth{Validate: yes, ResourceMetadataURL: "https://a.test", ResourceMetadataURLFunc: func(mcp.RequestInfo) string { return "" }}},
		"nothing checks it":                  {ProtectedResource: &mcp.ProtectedResource{AuthorizationServers: issuers}},
		"needs AuthorizationServers":         protected(mcp.ProtectedResource{}),
		"both AuthorizationServers":          protected(mcp.ProtectedResource{AuthorizationServers: issuers, AuthorizationServersFunc: func(mcp.RequestInfo) []string { return nil }}),
		`ProtectedResource.Resource is "/m"`: protected(mcp.ProtectedResource{AuthorizationServers: issuers, Resource: "/m"}),
		`"" is not a scope`:                  protected(mcp.ProtectedResource{AuthorizationServers: issuers, ScopesSupported: []string{""}}),
	} {
		if want != "Name is required" {
			options.Name = "gate"
		}
		_, err := kick.Bootstrap(newSample(mcp.Options{}).modules(), mcp.Adapter(options))
		if err == nil {
			t.Errorf("the app booted; want an error with %q", want)
			continue
		}
		expect.Contains(t, err.Error(), want, "gate_options_test.go:", "1 problem")
	}
}

func TestRunWarnsOfToolsThatAnyoneCanCall(t *testing.T) {
	t.Parallel()
	for name, c := range map[string]struct {
		addr    string
		options mcp.Options
		modules []kick.Module
		warns   bool
	}{
		"on every interface": {addr: ":0", warns: true},
		"on loopback":        {addr: "127.0.0.1:0"},
		"with Auth":          {addr: ":0", options: mcp.Options{Auth: sampleAuth()}},
		"with a guard":       {addr: ":0", modules: []kick.Module{guardedBy(auth.NewVerifier(verifySample))}},
	} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			ctx, stop := context.WithCancel(t.Context())
			defer stop()
			a := newSample(c.options)
			app, err := kick.Config{Addr: c.addr, Logger: a.log.Logger()}.
				Bootstrap(a.modules(c.modules...), a.server, kick.Hooks{AfterStart: func(context.Context, *kick.App) error { stop(); return nil }})
			expect.NoError(t, err)
			expect.NoError(t, app.Run(ctx))
			expect.Contains(t, a.log.String(), "listening")
			expect.Equal(t, strings.Contains(a.log.String(), "set mcp.Options.Auth"), c.warns)
		})
	}
}
