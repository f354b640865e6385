package auth_test

import (
	"context"
	"errors"
	"fmt"
	"io"
	"net/http"
	"strings"
	"sync/atomic"
	"testing"
	"time"

	"go.uber.org/goleak"

	"github.com/kickgo/kickgo/internal/expect"
	"github.com/kickgo/kickgo/internal/testapp"
	"github.com/kickgo/kickgo/kick"
	"github.com/kickgo/kickgo/kick/auth"
	"github.com/kickgo/kickgo/kick/di"
	"github.com/kickgo/kickgo/kick/kicktest"
	"github.com/kickgo/kickgo/kick/routing"
)

func TestMain(m *testing.M) { goleak.VerifyTestMain(m) }

var users = auth.Tokens(map[string]auth.Principal{
	"ada":   {Subject: "ada", Scopes: []string{"read", "write"}},
	"bob":   {Subject: "bob", Scopes: []string{"write"}},
	"stale": {Subject: "eve", Expires: time.Unix(1, 0)},
})

// guarded returns a module with routes under /api/v1, all behind the guard.
func guarded(v auth.Verifier, routes ...routing.Route) []kick.Module {
	module := testapp.Routes(routes).Module()
	module.Providers, module.Global = []di.Provider{di.Value(v)}, []routing.Option{auth.Guard()}
	return []kick.Module{module}
}

func whoami(ctx context.Context, _ routing.None) (string, error) {
	if p, ok := auth.Caller.Lookup(ctx); ok {
		return p.Subject, nil
	}
	return "nobody", nil
}

func TestTheGuardLetsInOnlyAValidBearerToken(t *testing.T) {
	t.Parallel()
	app := kicktest.New(t, guarded(users, routing.Get("/", whoami)))
	for _, header := range []string{"Bearer ada", "bearer ada", "BEARER  ada "} {
		expect.Equal(t, app.WithHeader("Authorization", header).Do("GET", "/api/v1", nil).Body, "ada")
	}
	const invalid = `Bearer error="invalid_token"`
	for header, challenge := range map[string]string{"": "Bearer", "Bearer ": "Bearer", "ada": "Bearer", "Basic ada": "Bearer", "Bearer ADA": invalid, "Bearer stale": invalid} {
		res := app.WithHeader("Authorization", header).Do("GET", "/api/v1", nil)
		res.Problem(http.StatusUnauthorized)
		expect.Equal(t, res.Header.Get("WWW-Authenticate"), challenge)
	}
}

func TestTwoAuthorizationHeadersCountAsNone(t *testing.T) {
	t.Parallel()
	app := kicktest.New(t, guarded(users, routing.Get("/", whoami)))
	r, _ := http.NewRequest(http.MethodGet, "/api/v1", nil)
	r.Header["Authorization"] = []string{"Bearer ada", "Bearer bob"}
	res, err := app.Fetch(r)
	expect.Equal(t, errors.Join(err, res.Body.Close()), nil)
	expect.Equal(t, res.StatusCode, http.StatusUnauthorized)
}

func TestUnauthorizedComesBeforeForbiddenAndBothBeforeInvalid(t *testing.T) {
	t.Parallel()
	type note struct {
		Text string `json:"text" validate:"required"`
	}
	app := kicktest.New(t, guarded(users, routing.Post("/", func(_ context.Context, n note) (note, error) { return n, nil }, auth.Scopes("read"))))
	app.Do("POST", "/api/v1", "{}").Problem(http.StatusUnauthorized)
	app.As("bob").Do("POST", "/api/v1", "{}").Problem(http.StatusForbidden)
	app.As("ada").Do("POST", "/api/v1", "{}").Problem(http.StatusUnprocessableEntity)
}

func TestPublicOpensAModuleAndARouteCanCloseAgain(t *testing.T) {
	t.Parallel()
	modules := guarded(users, routing.Get("/open", whoami), routing.Get("/closed", whoami, auth.Public.Off()))
	modules[0].Options = []routing.Option{auth.Public}
	app := kicktest.New(t, modules)
	expect.Equal(t, app.As("ada").Do("GET", "/api/v1/open", nil).Body, "nobody")
	app.Do("GET", "/api/v1/closed", nil).Problem(http.StatusUnauthorized)
}

func TestAVerifierThatCannotTellGives503WithoutItsText(t *testing.T) {
	t.Parallel()
	app := kicktest.New(t, guarded(auth.NewVerifier(func(context.Context, string, auth.RequestInfo) (*auth.Principal, error) {
		return &auth.Principal{Subject: "ada"}, errors.New("hunter2")
	}), routing.Get("/", whoami)))
	res := app.As("ada").Do("GET", "/api/v1", nil)
	res.Problem(http.StatusServiceUnavailable)
	expect.Equal(t, strings.Contains(res.Body, "hunter2"), false)
}

func TestAVerifierSeesTheRequestsHostAndHeaders(t *testing.T) {
	t.Parallel()
	app := kicktest.New(t, guarded(auth.NewVerifier(func(_ context.Context, credential string, req auth.RequestInfo) (*auth.Principal, error) {
		return &auth.Principal{Subject: strings.Join([]string{credential, req.Host, req.Origin, req.Resource, req.Headers.Get("X-Team")}, " ")}, nil
	}), routing.Get("/", whoami)))
	expect.Equal(t, app.As("t").WithHost("Shop.test").WithHeader("X-Team", "red").Do("GET", "/api/v1", nil).Body, "t shop.test http://shop.test http://shop.test red")
}

func TestANarrowerGuardReplacesTheApps(t *testing.T) {
	t.Parallel()
	app := kicktest.New(t, guarded(users, routing.Get("/", whoami, auth.GuardWith(func(h http.Header) string { return h.Get("X-Key") }))))
	expect.Equal(t, app.WithHeader("X-Key", "bob").Do("GET", "/api/v1", nil).Body, "bob")
	app.As("ada").Do("GET", "/api/v1", nil).Problem(http.StatusUnauthorized)
}

func TestTheScopesOfEveryLevelAddUp(t *testing.T) {
	t.Parallel()
	modules := guarded(users, routing.Get("/", whoami, auth.Scopes("write")))
	modules[0].Options = []routing.Option{auth.Scopes("write", "read")}
	app := kicktest.New(t, modules)
	expect.Equal(t, fmt.Sprint(auth.ScopesOf(app.Routes()[0])), "[read write]")
	expect.Equal(t, app.As("ada").Do("GET", "/api/v1", nil).Body, "ada")
	res := app.As("bob").Do("GET", "/api/v1", nil)
	expect.Equal(t, res.Problem(http.StatusForbidden).Code, "insufficient_scope")
	expect.Equal(t, res.Header.Get("WWW-Authenticate"), `Bearer error="insufficient_scope", scope="read write"`)
}

func TestAuthMistakesStopBoot(t *testing.T) {
	t.Parallel()
	noGuard, noVerifier := guarded(users, routing.Get("/", whoami, auth.Scopes("read"))), guarded(users, routing.Get("/", whoami))
	noGuard[0].Global, noVerifier[0].Providers = nil, nil
	for want, modules := range map[string][]kick.Module{
		"needs auth.Caller, which nothing contributes":  noGuard,
		"needs auth.Verifier, which no module provides": noVerifier,
		"because of the route's flags":                  guarded(users, routing.Get("/", whoami, auth.Public, auth.Scopes("read"))),
		`"read write" is not a scope`:                   guarded(users, routing.Get("/", whoami, auth.Scopes("read write"))),
	} {
		if _, err := kick.Bootstrap(modules); !strings.Contains(fmt.Sprint(err), want) || !strings.Contains(err.Error(), "\n\nauth_test.go:") {
			t.Errorf("want %q at a line of this file, got: %v", want, err)
		}
	}
}

func TestImplyFollowsChainsAndCyclesAndLeavesTheOriginalAlone(t *testing.T) {
	t.Parallel()
	wider := auth.Imply(users, map[string][]string{"write": {"read"}, "read": {"list", "write"}, "admin": {"purge"}})
	p, _ := wider.Verify(t.Context(), "bob", auth.RequestInfo{})
	expect.Equal(t, fmt.Sprint(p.Scopes), "[write read list]")
	p, _ = users.Verify(t.Context(), "bob", auth.RequestInfo{})
	expect.Equal(t, fmt.Sprint(p.Scopes), "[write]")
	p, _ = wider.Verify(t.Context(), "unknown", auth.RequestInfo{})
	expect.Equal(t, p, nil)
	expect.Equal(t, p.Valid() || p.HasScopes("read"), false)
}

func TestFetchReusesAPrincipalOnlyForTheSameCredentialAndHost(t *testing.T) {
	t.Parallel()
	var checks atomic.Int32
	counting := auth.NewVerifier(func(ctx context.Context, credential string, req auth.RequestInfo) (*auth.Principal, error) {
		checks.Add(1)
		return users.Verify(ctx, credential, req)
	})
	type relay struct {
		Origin string `json:"origin"`
		Token  string `json:"token"`
	}
	var app *kicktest.App
	app = kicktest.New(t, guarded(counting, routing.Get("/me", whoami), routing.Post("/relay", func(ctx context.Context, in relay) (string, error) {
		r, _ := http.NewRequestWithContext(ctx, http.MethodGet, in.Origin+"/api/v1/me", nil)
		if in.Token != "" {
			r.Header.Set("Authorization", "Bearer "+in.Token)
		}
		res, err := app.Fetch(r)
		if err != nil {
			return "", err
		}
		defer res.Body.Close()
		body, err := io.ReadAll(res.Body)
		return fmt.Sprintf("%d checks: %s", checks.Swap(0), body), err
	})))
	for in, want := range map[relay]string{
		{"", "ada"}:                  "1 checks: ada",
		{"", "bob"}:                  "2 checks: bob",
		{"http://other.test", "ada"}: "2 checks: ada",
		{"", ""}:                     `1 checks: {"title":"Unauthorized"`,
	} {
		if got := app.As("ada").Do("POST", "/api/v1/relay", in).Body; !strings.HasPrefix(got, want) {
			t.Errorf("%v: got %s, want %s", in, got, want)
		}
	}
}

func TestAnOverriddenCallerNeedsNoTokenButStillNeedsScopes(t *testing.T) {
	t.Parallel()
	app := kicktest.NewWith(t, kick.Config{Overrides: []di.Provider{auth.Caller.Override(&auth.Principal{Subject: "tester"})}},
		guarded(users, routing.Get("/me", whoami), routing.Get("/scoped", whoami, auth.Scopes("read"))))
	expect.Equal(t, app.Do("GET", "/api/v1/me", nil).Body, "tester")
	app.Do("GET", "/api/v1/scoped", nil).Problem(http.StatusForbidden)
}

func TestAFlagMadeWithPublicsNameOpensTheGuard(t *testing.T) {
	t.Parallel()
	public := routing.NewFlag("auth.public")
	app := kicktest.New(t, guarded(users, routing.Get("/open", whoami, public), routing.Get("/shut", whoami, routing.NewFlag("public"))))
	expect.Equal(t, app.Do("GET", "/api/v1/open", nil).Body, "nobody")
	app.Do("GET", "/api/v1/shut", nil).Problem(http.StatusUnauthorized)
}
