package oidc_test

import (
	"context"
	"fmt"
	"net/http"
	"slices"
	"strings"
	"sync"
	"sync/atomic"
	"testing"

	sdkauth "github.com/modelcontextprotocol/go-sdk/auth"
	sdk "github.com/modelcontextprotocol/go-sdk/mcp"
	"github.com/modelcontextprotocol/go-sdk/oauthex"

	"github.com/kickgo/kickgo/internal/expect"
	"github.com/kickgo/kickgo/kick"
	"github.com/kickgo/kickgo/kick/auth"
	"github.com/kickgo/kickgo/kick/auth/oidc"
	"github.com/kickgo/kickgo/kick/di"
	"github.com/kickgo/kickgo/kick/kicktest"
	"github.com/kickgo/kickgo/kick/mcp"
	"github.com/kickgo/kickgo/kick/routing"
)

type notes struct{}

func (n notes) Routes() []routing.Route {
	return []routing.Route{
		routing.Get("/", n.who, auth.Scopes("notes:read"), mcp.Tool{Name: "read", Description: "Read."}),
		routing.Post("/", n.who, auth.Scopes("notes:write"), mcp.Tool{Name: "write", Description: "Write."}),
	}
}

func (notes) who(ctx context.Context, _ routing.None) (string, error) {
	caller := auth.Caller.Get(ctx)
	return fmt.Sprint(caller.Subject, " by ", caller.ClientID, " at ", routing.ClientOf(ctx).Host), nil
}

var notesModule = kick.Module{Name: "notes", Controllers: []kick.Mount{kick.Controller("/notes", func() notes { return notes{} })}}

// startTenants serves two tenants in memory, and counts its verifications.
func startTenants(t *testing.T, issuer string, client *http.Client) (*kicktest.App, *atomic.Int32) {
	var verified atomic.Int32
	verifier := expect.Must(oidc.New(oidc.Config{
		Issuer: issuer, Client: client,
		OwnOrigin: func(origin string) bool { return origin == "https://a.test" || origin == "https://b.test" },
		AudienceFunc: func(req auth.RequestInfo) []string {
			verified.Add(1)
			return []string{req.Origin, req.Origin + "/_mcp/messages"}
		},
	}))
	guard := kick.Module{Name: "auth", Providers: []di.Provider{di.Value[auth.Verifier](verifier)}, Global: []routing.Option{auth.Guard()}}
	return kicktest.New(t, []kick.Module{guard, notesModule}, mcp.Adapter(mcp.Options{
		Name: "notes", AllowedHosts: []string{"a.test", "b.test"}, Auth: &mcp.Auth{Scopes: []string{"notes:read"}},
	})), &verified
}

// A network takes the issuer's requests to loopback, and all others to the app in memory.
type network struct {
	app    *kicktest.App
	issuer string

	mu  sync.Mutex
	log []string // of all but the endpoint's successes
}

func (n *network) RoundTrip(r *http.Request) (*http.Response, error) {
	send := n.app.Fetch
	if "http://"+r.URL.Host == n.issuer {
		send = http.DefaultTransport.RoundTrip
	}
	res, err := send(r)
	if err == nil && (r.URL.Path != "/_mcp/messages" || res.StatusCode >= 400) {
		n.mu.Lock()
		defer n.mu.Unlock()
		n.log = append(n.log, strings.TrimSpace(fmt.Sprint(res.StatusCode, " ", r.URL.Path, " ", strings.Join(slices.Sorted(strings.FieldsSeq(r.URL.Query().Get("scope"))), " "))))
	}
	return res, err
}

// expect checks what has passed since it was last called.
func (n *network) expect(t *testing.T, want ...string) {
	t.Helper()
	n.mu.Lock()
	defer n.mu.Unlock()
	if !slices.Equal(n.log, want) {
		t.Errorf("got:\n%s\nwant:\n%s", strings.Join(n.log, "\n"), strings.Join(want, "\n"))
	}
	n.log = nil
}

// signIn plays the user's browser.
func (n *network) signIn(ctx context.Context, args *sdkauth.AuthorizationArgs) (*sdkauth.AuthorizationResult, error) {
	res, err := n.RoundTrip(expect.Must(http.NewRequestWithContext(ctx, http.MethodGet, args.URL, nil)))
	if err != nil {
		return nil, err
	}
	defer res.Body.Close()
	back, err := res.Location()
	if err != nil {
		return nil, err
	}
	return &sdkauth.AuthorizationResult{Code: back.Query().Get("code"), State: back.Query().Get("state")}, nil
}

func status(app *kicktest.App, url, token string) int {
	r := expect.Must(http.NewRequest(http.MethodPost, url, nil))
	r.Header.Set("Authorization", "Bearer "+token)
	res := expect.Must(app.Fetch(r)) //nolint:bodyclose // the linter does not see through must
	defer res.Body.Close()
	return res.StatusCode
}

func TestAClientSignsInStepsUpAndStaysInItsTenant(t *testing.T) {
	t.Parallel()
	kicktest.EachEra(t, func(t *testing.T, era kicktest.Era) {
		issuer := startAuthorizationServer(t).url
		app, _ := startTenants(t, issuer, nil)
		n := &network{app: app, issuer: issuer}
		client := &http.Client{Transport: n}
		oauth := expect.Must(sdkauth.NewAuthorizationCodeHandler(&sdkauth.AuthorizationCodeHandlerConfig{
			PreregisteredClient: &oauthex.ClientCredentials{ClientID: "editor"}, RedirectURL: callback, AuthorizationCodeFetcher: n.signIn, Client: client,
		}))
		session := expect.Must(sdk.NewClient(&sdk.Implementation{Name: "test", Version: "1"}, nil).Connect(t.Context(),
			&sdk.StreamableClientTransport{Endpoint: "https://a.test/_mcp/messages", HTTPClient: client, OAuthHandler: oauth},
			&sdk.ClientSessionOptions{ProtocolVersion: string(era)}))
		defer session.Close()
		if got := session.InitializeResult().ProtocolVersion; got != string(era) {
			t.Fatalf("the protocol is %s", got)
		}
		call := func(tool string) {
			t.Helper()
			if text := expect.Must(session.CallTool(t.Context(), &sdk.CallToolParams{Name: tool})).Content[0].(*sdk.TextContent).Text; text != "ada by editor at a.test" {
				t.Errorf("%s gave %s", tool, text)
			}
		}
		const resource, server = "200 /.well-known/oauth-protected-resource/_mcp/messages", "200 /.well-known/oauth-authorization-server"

		call("read")
		n.expect(t, "401 /_mcp/messages", resource, server, "302 /authorize notes:read", "200 /token")
		call("write")
		n.expect(t, "403 /_mcp/messages", resource, server, "302 /authorize notes:read notes:write", "200 /token")
		call("read")
		n.expect(t)

		token := expect.Must(expect.Must(oauth.TokenSource(t.Context())).Token()).AccessToken
		for url, want := range map[string]int{"https://a.test/api/v1/notes": 200, "https://b.test/api/v1/notes": 401, "https://b.test/_mcp/messages": 401} {
			if got := status(app, url, token); got != want {
				t.Errorf("%s answered %d, want %d", url, got, want)
			}
		}
	})
}

func TestAToolCallVerifiesItsTokenOnce(t *testing.T) {
	t.Parallel()
	kicktest.EachEra(t, func(t *testing.T, era kicktest.Era) {
		p := newProvider(login)
		app, verified := startTenants(t, login, &http.Client{Transport: p})
		ada := app.As(p.token(claims{"aud": "https://a.test/_mcp/messages", "scope": "notes:read"}))
		session := expect.Must(sdk.NewClient(&sdk.Implementation{Name: "test", Version: "1"}, nil).Connect(t.Context(),
			&sdk.StreamableClientTransport{Endpoint: "https://a.test/_mcp/messages", HTTPClient: ada.Client(), DisableStandaloneSSE: true},
			&sdk.ClientSessionOptions{ProtocolVersion: string(era)}))
		defer session.Close()

		verified.Store(0)
		if result := expect.Must(session.CallTool(t.Context(), &sdk.CallToolParams{Name: "read"})); result.IsError || verified.Load() != 1 {
			t.Errorf("got %+v after %d verifications", result.Content[0], verified.Load())
		}
	})
}

func TestTheEndpointWantsItsOwnURLAsTheAudience(t *testing.T) {
	t.Parallel()
	p := newProvider(login)
	app, _ := startTenants(t, login, &http.Client{Transport: p})
	token := p.token(claims{"aud": "https://a.test", "scope": "notes:write"})
	if route, endpoint := status(app, "https://a.test/api/v1/notes", token), status(app, "https://a.test/_mcp/messages", token); route != 200 || endpoint != 401 {
		t.Errorf("the route answered %d and the endpoint %d", route, endpoint)
	}
}

func TestAnUnreachableIssuerIs503AndDoesNotStopBoot(t *testing.T) {
	t.Parallel()
	p := newProvider(login)
	p.breakWith(down)
	app, _ := startTenants(t, login, &http.Client{Transport: p})
	for _, url := range []string{"https://a.test/api/v1/notes", "https://a.test/_mcp/messages"} {
		if got := status(app, url, p.token(claims{"aud": "https://a.test/_mcp/messages"})); got != 503 {
			t.Errorf("%s answered %d", url, got)
		}
	}
}
