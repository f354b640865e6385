package mcp_test

import (
	"net/http"
	"net/http/httptest"
	"strings"
	"testing"

	"github.com/labstack/echo/v4/middleware"

	"github.com/kickgo/kickgo/internal/expect"
	"github.com/kickgo/kickgo/kick"
	"github.com/kickgo/kickgo/kick/kicktest"
	"github.com/kickgo/kickgo/kick/mcp"
	"github.com/kickgo/kickgo/kick/routing"
)

func TestOnlyAllowedHostsAreServed(t *testing.T) {
	t.Parallel()
	kicktest.EachEra(t, func(t *testing.T, era kicktest.Era) {
		app := bootSample(t, mcp.Options{
			AllowedHosts: []string{" API.test ", "port.test:8443", "plain.test:80", "[::1]", "dot.test."},
			AllowedHostsFunc: func(name string) bool {
				if name == "panic.test" {
					panic("the tenants are gone")
				}
				return name == "acme.tenants.test"
			},
		})
		c := app.raw(t, era)
		for _, host := range []string{"api.test", "Api.Test:9", "api.test.", "port.test:8443", "plain.test", "[::1]:3000", "dot.test", "ACME.tenants.test:8"} {
			expect.Equal(t, c.on(host).begin().whoami().Host, strings.ToLower(host))
		}
		for _, host := range []string{"localhost", "api.test.other.test", "xapi.test", "api", "port.test", "port.test:84", "panic.test"} {
			c.on(host).hello().refused(http.StatusForbidden, host)
			c.on(host).open(http.MethodGet, "").whole().refused(http.StatusForbidden)
		}
		expect.Contains(t, app.log.String(), "the tenants are gone")
	})
}

func TestALoopbackConnectionIsServedUnderAnyHost(t *testing.T) {
	t.Parallel()
	eachPath(t, mcp.Options{}, func(t *testing.T, app *sampleApp, era kicktest.Era) {
		server := httptest.NewServer(app)
		defer server.Close()
		expect.Equal(t, app.raw(t, era).via(server).on("app.test").begin().whoami().Host, "app.test")
	})
}

func TestPagesAreRefusedUnlessTheirOriginIsAllowed(t *testing.T) {
	t.Parallel()
	kicktest.EachEra(t, func(t *testing.T, era kicktest.Era) {
		for _, allowed := range [][]string{nil, {"https://app.test"}, {"https://*.app.test"}} {
			app := bootSample(t, mcp.Options{AllowedOrigins: allowed, Auth: sampleAuth()})
			c := app.raw(t, era).as("ada").begin()
			for _, origin := range []string{"http://localhost", "null", "", "http://app.test", "https://app.test:8443", "https://app.test.other.test", "https://myapp.test", "http://a.app.test"} {
				page := c.with("Origin", origin)
				expect.Equal(t, page.call("echo").refused(http.StatusForbidden, "AllowedOrigins").header.Get("Access-Control-Allow-Origin"), "")
				for _, method := range []string{http.MethodGet, http.MethodDelete, http.MethodOptions} {
					page.with("Authorization").open(method, "").whole().refused(http.StatusForbidden)
				}
			}
			expect.Equal(t, app.effects.Load(), 0)
		}
	})
}

func TestAnAllowedPageCanReadTheChallengeAndTheSession(t *testing.T) {
	t.Parallel()
	kicktest.EachEra(t, func(t *testing.T, era kicktest.Era) {
		for entry, want := range map[string][2]string{
			"HTTPS://App.test:443/": {"https://app.test", "true"}, "https://*.test": {"https://app.test", "true"}, "*": {"*", ""},
		} {
			page := bootSample(t, mcp.Options{AllowedOrigins: []string{entry}, Auth: sampleAuth()}).raw(t, era).with("Origin", "https://app.test")
			const asked = "authorization, content-type, mcp-param-region"
			preflight := page.with("Access-Control-Request-Method", "POST").with("Access-Control-Request-Headers", asked).open(http.MethodOptions, "").whole()
			expect.Equal(t, preflight.is(http.StatusNoContent).header.Get("Access-Control-Allow-Headers"), asked)
			expect.Contains(t, preflight.header.Get("Access-Control-Allow-Methods"), "POST", "GET", "DELETE")

			for _, answer := range []rawAnswer{preflight, page.hello().is(http.StatusUnauthorized), page.as("ada").hello().is(http.StatusOK), page.as("ada").begin().call("echo")} {
				h := answer.header
				expect.Equal(t, [2]string{h.Get("Access-Control-Allow-Origin"), h.Get("Access-Control-Allow-Credentials")}, want)
				expect.Contains(t, h.Get("Access-Control-Expose-Headers"), "WWW-Authenticate", "Mcp-Session-Id")
				expect.Equal(t, h.Get("Vary"), "Origin")
			}
		}
	})
}

func TestTheGateAndTheRouteAgreeOnForwardedHeaders(t *testing.T) {
	t.Parallel()
	direct := callerSeen{Host: "inner.test", Origin: "http://inner.test", GateOrigin: "http://inner.test", Addr: "192.0.2.1"}
	forwarded := callerSeen{Host: "acme.test", Origin: "https://acme.test", GateOrigin: "https://acme.test", Addr: "198.51.100.7"}
	for name, c := range map[string]struct {
		trustProxy bool
		trusted    []string
		want       callerSeen
	}{
		"by default":          {false, nil, direct},
		"TrustProxy":          {true, nil, forwarded},
		"a trusted proxy":     {false, []string{"192.0.2.0/24"}, forwarded},
		"an untrusted server": {false, []string{"203.0.113.1"}, direct},
	} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			kicktest.EachEra(t, func(t *testing.T, era kicktest.Era) {
				app := newSample(mcp.Options{TrustProxy: c.trustProxy, AllowedHosts: []string{c.want.Host}}).boot(t, kick.Config{TrustedProxies: c.trusted})
				proxy := app.raw(t, era).on("inner.test").from("192.0.2.1").
					with("X-Forwarded-Host", "claimed.test, acme.test").with("X-Forwarded-Proto", "https").with("X-Forwarded-For", "203.0.113.9, 198.51.100.7")
				expect.Equal(t, proxy.begin().whoami(), c.want)
			})
		})
	}
}

func TestCallersBehindAPerAddressLimiterHaveTheirOwnBuckets(t *testing.T) {
	t.Parallel()
	kicktest.EachEra(t, func(t *testing.T, era kicktest.Era) {
		once := middleware.RateLimiter(middleware.NewRateLimiterMemoryStoreWithConfig(middleware.RateLimiterMemoryStoreConfig{Rate: 1e-9, Burst: 1}))
		c := bootSample(t, mcp.Options{}, kick.Module{Name: "limit", Global: []routing.Option{routing.Use(once)}}).raw(t, era)
		first, second := c.from("192.0.2.1").begin(), c.from("192.0.2.2").begin()
		expect.Equal(t, first.whoami().Addr, "192.0.2.1")
		first.call("whoami").is(http.StatusOK, `"isError":true`, "429")
		expect.Equal(t, second.whoami().Addr, "192.0.2.2")
	})
}
