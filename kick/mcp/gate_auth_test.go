package mcp_test

import (
	"context"
	"net"
	"net/http"
	"net/http/httptest"
	"strings"
	"sync/atomic"
	"testing"

	"github.com/labstack/echo/v4"

	"github.com/kickgo/kickgo/internal/expect"
	"github.com/kickgo/kickgo/kick"
	"github.com/kickgo/kickgo/kick/auth"
	"github.com/kickgo/kickgo/kick/kicktest"
	"github.com/kickgo/kickgo/kick/mcp"
)

func TestEveryFormOfAuthGuardsTheEndpoint(t *testing.T) {
	t.Parallel()
	verifier := auth.NewVerifier(verifySample)
	for name, c := range map[string]struct {
		auth             mcp.Auth
		good, bad, whoIs string
	}{
		"Authenticate":  {mcp.Auth{Authenticate: verifySample}, "Bearer ada", "Bearer eve", "ada"},
		"Verifier":      {mcp.Auth{Verifier: verifier}, "bearer ada", "ada", "ada"},
		"the container": {mcp.Auth{}, "BEARER  bob", "Basic bob", "bob"},
		"Validate":      {mcp.Auth{Validate: func(c string) bool { return c == "ada" }}, "Bearer ada", "Bearer bob", ""},
		"Custom":        {mcp.Auth{Type: mcp.Custom, Validate: func(c string) bool { return c == "Key k" }}, "Key k", "Bearer Key k", ""},
	} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			kicktest.EachEra(t, func(t *testing.T, era kicktest.Era) {
				provider := guardedBy(verifier)
				provider.Global = nil
				app := bootSample(t, mcp.Options{Auth: &c.auth}, provider)
				seen := app.WithHeader("Authorization", c.good).MCP(era).Call[callerSeen]("whoami", nil)
				expect.Equal(t, seen.Subject, c.whoIs)
				expect.Equal(t, seen.Authorization, c.good)

				client := app.raw(t, era).with("Authorization", c.good).begin()
				for _, values := range [][]string{nil, {c.bad}, {c.good, c.good}} {
					stranger := client.with("Authorization", values...)
					stranger.call("echo").refused(http.StatusUnauthorized, `"id":7`)
					stranger.open(http.MethodGet, "").whole().refused(http.StatusUnauthorized)
					stranger.open(http.MethodDelete, "").whole().refused(http.StatusUnauthorized)
				}
				expect.Equal(t, app.effects.Load(), 0)
				client.call("echo").is(http.StatusOK)
			})
		})
	}
}

func TestAChallengeSaysWhatWasWrongAndWhereToGo(t *testing.T) {
	t.Parallel()
	kicktest.EachEra(t, func(t *testing.T, era kicktest.Era) {
		bootSample(t, mcp.Options{Auth: sampleAuth()}).raw(t, era).hello().challenges(http.StatusUnauthorized, "Bearer")

		const rest = `scope="pay write", resource_metadata="https://id.test/meta"`
		c := bootSample(t, mcp.Options{Auth: &mcp.Auth{Authenticate: verifySample, Scopes: []string{"pay", "write"}, ResourceMetadataURL: "https://id.test/meta"}}).raw(t, era)
		c.hello().challenges(http.StatusUnauthorized, "Bearer "+rest)
		c.as("eve").hello().challenges(http.StatusUnauthorized, `Bearer error="invalid_token", `+rest)
		c.as("expired").hello().challenges(http.StatusUnauthorized, `Bearer error="invalid_token", `+rest)

		c = bootSample(t, mcp.Options{Auth: &mcp.Auth{Authenticate: verifySample, ResourceMetadataURLFunc: func(r mcp.RequestInfo) string {
			if r.Host == "broken.test" {
				panic("no such tenant")
			}
			return r.Origin + "/meta"
		}}}).raw(t, era)
		c.on("acme.test").hello().challenges(http.StatusUnauthorized, `Bearer resource_metadata="http://acme.test/meta"`)
		c.on("broken.test").hello().challenges(http.StatusUnauthorized, "Bearer")
	})
}

func TestAVerifierThatFailsIs503AndItsTextStaysInTheLog(t *testing.T) {
	t.Parallel()
	kicktest.EachEra(t, func(t *testing.T, era kicktest.Era) {
		for _, token := range []string{"error", "panic"} {
			app := bootSample(t, mcp.Options{Auth: sampleAuth()})
			c := app.raw(t, era).as("ada").begin()
			answer := c.as(token).call("echo")
			answer.challenges(http.StatusServiceUnavailable, "")
			expect.Equal(t, answer.header.Get("Retry-After"), "5")
			expect.Equal(t, strings.Contains(answer.text(), "directory"), false)
			expect.Contains(t, app.log.String(), "the directory is down")
			expect.Equal(t, app.effects.Load(), 0)
			c.call("echo").is(http.StatusOK)
		}
	})
}

func TestAToolCallVerifiesItsCredentialOnce(t *testing.T) {
	t.Parallel()
	kicktest.EachEra(t, func(t *testing.T, era kicktest.Era) {
		var count atomic.Int64
		app := bootSample(t, mcp.Options{Auth: &mcp.Auth{}}, guardedBy(auth.NewVerifier(func(ctx context.Context, token string, r mcp.RequestInfo) (*mcp.Principal, error) {
			count.Add(1)
			return verifySample(ctx, token, r)
		})))
		c := app.raw(t, era).as("ada").begin()
		for _, c := range []rawClient{c, c.with("Accept", "application/*, text/*")} { // the second takes go-sdk's path
			count.Store(0)
			expect.Equal(t, c.whoami().Subject, "ada")
			expect.Equal(t, count.Load(), 1)
		}
	})
}

func TestATokenMustBeForThisEndpoint(t *testing.T) {
	t.Parallel()
	const path = "/_mcp/messages"
	issuers := []string{"https://id.test"}
	tenants := []string{"a.test", "b.test"}
	for name, c := range map[string]struct {
		options              mcp.Options
		host, token, refusal string
	}{
		"on loopback":                       {mcp.Options{}, "localhost:3000", "http://localhost:3000" + path, ""},
		"with a final slash":                {mcp.Options{}, "127.0.0.1", "http://127.0.0.1" + path + "/", ""},
		"for another path":                  {mcp.Options{}, "localhost", "http://localhost/other", "audience"},
		"for the origin alone":              {mcp.Options{}, "localhost", "http://localhost", "audience"},
		"on a host that the caller chose":   {mcp.Options{}, "a.test", "http://a.test" + path, "AllowedHosts"},
		"on an allowed host":                {mcp.Options{AllowedHosts: tenants}, "A.test:80", "http://a.test" + path, ""},
		"for another tenant":                {mcp.Options{AllowedHosts: tenants}, "b.test", "http://a.test" + path, "http://b.test" + path},
		"with no audience":                  {mcp.Options{}, "a.test", "ada", ""},
		"with no audience, under OAuth":     {mcp.Options{ProtectedResource: &mcp.ProtectedResource{AuthorizationServers: issuers}}, "localhost", "ada", "audience"},
		"with no audience, where allowed":   {mcp.Options{ProtectedResource: &mcp.ProtectedResource{AuthorizationServers: issuers, AllowNoAudience: true}}, "localhost", "ada", ""},
		"with a wrong one, where allowed":   {mcp.Options{ProtectedResource: &mcp.ProtectedResource{AuthorizationServers: issuers, AllowNoAudience: true}}, "localhost", "http://x.test", "audience"},
		"for a fixed resource":              {mcp.Options{ProtectedResource: &mcp.ProtectedResource{AuthorizationServers: issuers, Resource: "https://api.test/mcp"}}, "a.test", "https://api.test/mcp", ""},
		"for the host and not the resource": {mcp.Options{ProtectedResource: &mcp.ProtectedResource{AuthorizationServers: issuers, Resource: "https://api.test/mcp"}}, "localhost", "http://localhost" + path, "audience"},
	} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			c.options.Auth = sampleAuth()
			kicktest.EachEra(t, func(t *testing.T, era kicktest.Era) {
				answer := bootSample(t, c.options).raw(t, era).on(c.host).as(c.token).hello()
				if c.refusal == "" {
					answer.is(http.StatusOK, `"result"`)
				} else {
					expect.Contains(t, answer.refused(http.StatusUnauthorized, c.refusal).header.Get("WWW-Authenticate"), "invalid_token")
				}
			})
		})
	}
}

func TestAnAudienceIsNotCheckedAgainstAPortThatOnlyTheCallerVouchesFor(t *testing.T) {
	t.Parallel()
	app := bootSample(t, mcp.Options{Auth: sampleAuth(), AllowedHosts: []string{"a.test", "a.test:8443"}})
	server := httptest.NewServer(app)
	defer server.Close()
	_, port, _ := net.SplitHostPort(server.Listener.Addr().String())
	for host, status := range map[string]int{"a.test": 200, "a.test:" + port: 200, "a.test:8443": 200, "a.test:9": 401} {
		app.raw(t, kicktest.Modern).via(server).on(host).as("http://" + host + "/_mcp/messages").hello().is(status)
	}
}

func TestAMissingScopeIs403AndNamesAllThatAreNeeded(t *testing.T) {
	t.Parallel()
	eachPath(t, mcp.Options{Auth: sampleAuth()}, func(t *testing.T, app *sampleApp, era kicktest.Era) {
		bob := app.raw(t, era).as("bob").begin()
		bob.call("pay").refused(http.StatusForbidden, `"id":7`).challenges(http.StatusForbidden, `Bearer error="insufficient_scope", scope="pay write"`)
		bob.send("resources/read", `"uri":"note://ledger"`).challenges(http.StatusForbidden, `Bearer error="insufficient_scope", scope="pay"`)
		bob.send("tools/list", "").is(http.StatusOK, `"name":"pay"`)
		expect.Equal(t, app.effects.Load(), 0)
		expect.Equal(t, app.As("ada").MCP(era).Do("pay", nil).Text, "paid")
	})
}

func TestWithoutAuthAScopedToolCannotBeUsed(t *testing.T) {
	t.Parallel()
	eachPath(t, mcp.Options{}, func(t *testing.T, app *sampleApp, era kicktest.Era) {
		app.raw(t, era).as("ada").begin().call("pay").refused(http.StatusForbidden, "insufficient_scope")
	})
}

func TestTheScopeCheckSeesTheCallThatWouldRun(t *testing.T) {
	t.Parallel()
	call := func(params string) string {
		return `{"jsonrpc":"2.0","id":1,"method":"tools/call","params":{` + params + `}}`
	}
	for _, stateless := range []bool{false, true} {
		app := bootSample(t, mcp.Options{Auth: sampleAuth(), Stateless: stateless})
		bob := app.raw(t, "2025-03-26").as("bob").begin()
		for body, status := range map[string]int{
			call(`"name":"p\u0061y"`):                                      403,
			call(`"name":"pay","Name":"whoami"`):                           403,
			call(`"name":"pay","Name":"whoami","uri":5`):                   403,
			call(`"name":"whoami","NAME":"pay"`):                           200,
			call(`"name":"whoami","name":"pay"`):                           400,
			call(`"uri":5,"name":"whoami","name":"pay"`):                   400,
			call(`"name":"whoami"},"params":{"name":"pay"`):                400,
			call(`"name":"pay","uri":5},"Method":"ping","x":{`):            403,
			call(`"name":"pay"`) + " trailing":                             400,
			call(`"x":"` + "\xff" + `","name":"pay","name":null`):          400,
			"[" + call(`"name":"echo"`) + "," + call(`"name":"pay"`) + "]": 403,
			"[" + call(`"name":"whoami","name":"pay"`) + "]":               400,
		} {
			if answer := bob.post(body); answer.status != status || app.effects.Load() != 0 {
				t.Errorf("%s: got %d after %d runs, want %d: %s", body, answer.status, app.effects.Load(), status, answer.text())
			}
		}
	}
}

func TestEachHostHasItsOwnPublicMetadata(t *testing.T) {
	t.Parallel()
	const wellKnown = "/.well-known/oauth-protected-resource"
	closed := func(next echo.HandlerFunc) echo.HandlerFunc {
		return func(c echo.Context) error {
			if c.Request().Header.Get("X-Key") == "" {
				return echo.ErrUnauthorized
			}
			return next(c)
		}
	}
	app := newSample(mcp.Options{Path: "/api/mcp", Auth: &mcp.Auth{}, AllowedHosts: []string{"a.test", "b.test"}, ProtectedResource: &mcp.ProtectedResource{
		ScopesSupported:          []string{"pay"},
		AuthorizationServersFunc: func(r mcp.RequestInfo) []string { return []string{"https://id." + r.Host} },
	}}).boot(t, kick.Config{Middleware: []echo.MiddlewareFunc{closed}}, guardedBy(auth.NewVerifier(verifySample)))

	for _, host := range []string{"a.test", "b.test"} {
		for _, path := range []string{wellKnown, wellKnown + "/api/mcp"} {
			page := app.WithHost(host).WithHeader("Origin", "https://any.test")
			res := page.Do(http.MethodGet, path, nil)
			expect.Equal(t, strings.TrimSpace(res.Body), `{"resource":"http://`+host+`/api/mcp","resource_name":"gate","authorization_servers":["https://id.`+host+
				`"],"scopes_supported":["pay"],"bearer_methods_supported":["header"]}`)
			expect.Equal(t, res.Header.Get("Access-Control-Allow-Origin"), "*")
			expect.Equal(t, page.Do(http.MethodOptions, path, nil).Status, http.StatusNoContent)
		}
		app.raw(t, kicktest.Modern).on(host).with("X-Key", "k").hello().
			challenges(http.StatusUnauthorized, `Bearer resource_metadata="http://`+host+wellKnown+`/api/mcp"`)
	}
	app.WithHost("c.test").Do(http.MethodGet, wellKnown, nil).Problem(http.StatusForbidden)
	bootSample(t, mcp.Options{Auth: sampleAuth()}).Do(http.MethodGet, wellKnown, nil).Problem(http.StatusNotFound)
}

func TestAFixedResourceIsNamedWhateverTheHost(t *testing.T) {
	t.Parallel()
	app := bootSample(t, mcp.Options{Path: "/mcp", Auth: sampleAuth(), ProtectedResource: &mcp.ProtectedResource{
		Resource: "https://api.test/mcp", AuthorizationServers: []string{"https://id.test"},
	}})
	expect.Contains(t, app.Do(http.MethodGet, "/.well-known/oauth-protected-resource/mcp", nil).Body, `"resource":"https://api.test/mcp"`, `["https://id.test"]`)
	app.raw(t, kicktest.Legacy).hello().challenges(http.StatusUnauthorized, `Bearer resource_metadata="https://api.test/.well-known/oauth-protected-resource/mcp"`)
}

func TestTheEndpointsOwnVerifierBeatsTheContainers(t *testing.T) {
	t.Parallel()
	own := auth.Tokens(map[string]auth.Principal{"eve": {Subject: "eve"}})
	kicktest.EachEra(t, func(t *testing.T, era kicktest.Era) {
		c := bootSample(t, mcp.Options{Auth: &mcp.Auth{Verifier: own}}, plainModules()...).raw(t, era)
		expect.Equal(t, c.as("eve").begin().whoami().Subject, "eve")
		c.as("ada").hello().refused(http.StatusUnauthorized)
	})
}
