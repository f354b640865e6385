package mcp_test

import (
	"context"
	"fmt"
	"io"
	"log"
	"net/http"
	"slices"
	"strings"

	"github.com/kickgo/kickgo/kick"
	"github.com/kickgo/kickgo/kick/auth"
	"github.com/kickgo/kickgo/kick/di"
	"github.com/kickgo/kickgo/kick/mcp"
	"github.com/kickgo/kickgo/kick/routing"
)

// billingModule has one tool, pay, which says who called it and where.
func billingModule(opts ...routing.Option) kick.Module {
	pay := func(ctx context.Context, _ routing.None) (string, error) {
		if caller, ok := auth.Caller.Lookup(ctx); ok {
			return "paid by " + caller.Subject, nil
		}
		return "paid at " + routing.ClientOf(ctx).Host, nil
	}
	return table{routing.Post("/pay", pay, routing.Options(opts), mcp.Tool{Name: "pay", Description: "Pay the bill."})}.Module()
}

func startApp(adapter kick.Adapter, modules ...kick.Module) *kick.App {
	app, err := kick.Config{NoRequestLog: true}.Bootstrap(modules, adapter)
	if err != nil {
		log.Fatal(err)
	}
	return app
}

// callPay calls pay as a 2025 client with no session, and prints the answer. Headers are names and values.
func callPay(app *kick.App, url string, headers ...string) {
	r, _ := http.NewRequest(http.MethodPost, url, strings.NewReader(`{"jsonrpc":"2.0","id":1,"method":"tools/call","params":{"name":"pay"}}`))
	r.Header.Set("Content-Type", "application/json")
	r.Header.Set("Accept", "application/json, text/event-stream")
	for pair := range slices.Chunk(headers, 2) {
		r.Header.Set(pair[0], pair[1])
	}
	res, err := app.Fetch(r)
	if err != nil {
		log.Fatal(err)
	}
	defer res.Body.Close()
	body, _ := io.ReadAll(res.Body)
	if challenge := res.Header.Get("WWW-Authenticate"); challenge != "" {
		body = []byte(challenge)
	}
	fmt.Println(res.StatusCode, strings.TrimSpace(strings.TrimPrefix(string(body), "event: message\ndata: ")))
}

func ExampleAuth() {
	guard := kick.Module{
		Name: "auth",
		Providers: []di.Provider{di.Value(auth.Tokens(map[string]auth.Principal{
			"ada-token": {Subject: "ada", Scopes: []string{"billing:write"}},
			"bob-token": {Subject: "bob"},
		}))},
		Global: []routing.Option{auth.Guard()},
	}
	adapter := mcp.Adapter(mcp.Options{Name: "billing", Stateless: true, Auth: &mcp.Auth{}})
	app := startApp(adapter, guard, billingModule(auth.Scopes("billing:write")))

	callPay(app, "/_mcp/messages")
	callPay(app, "/_mcp/messages", "Authorization", "Bearer bob-token")
	callPay(app, "/_mcp/messages", "Authorization", "Bearer ada-token")
	// Output:
	// 401 Bearer
	// 403 Bearer error="insufficient_scope", scope="billing:write"
	// 200 {"jsonrpc":"2.0","id":1,"result":{"content":[{"type":"text","text":"paid by ada"}]}}
}

func ExampleProtectedResource() {
	verify := func(_ context.Context, token string, _ mcp.RequestInfo) (*mcp.Principal, error) {
		if token != "acme-token" {
			return nil, nil
		}
		return &mcp.Principal{Subject: "ada", Audience: []string{"https://acme.example.com/mcp"}}, nil
	}
	adapter := mcp.Adapter(mcp.Options{
		Name: "billing", Path: "/mcp", Stateless: true,
		AllowedHosts: []string{"acme.example.com", "globex.example.com"},
		Auth:         &mcp.Auth{Authenticate: verify},
		ProtectedResource: &mcp.ProtectedResource{
			AuthorizationServersFunc: func(req mcp.RequestInfo) []string { return []string{"https://login." + req.Host} },
		},
	})
	app := startApp(adapter, billingModule())

	callPay(app, "https://acme.example.com/mcp", "Authorization", "Bearer acme-token")
	callPay(app, "https://globex.example.com/mcp", "Authorization", "Bearer acme-token")
	// Output:
	// 200 {"jsonrpc":"2.0","id":1,"result":{"content":[{"type":"text","text":"paid at acme.example.com"}]}}
	// 401 Bearer error="invalid_token", resource_metadata="https://globex.example.com/.well-known/oauth-protected-resource/mcp"
}

func ExampleOptions_tenants() {
	plans := map[string]string{"acme.example.com": "pro", "globex.example.com": "free"}
	adapter := mcp.Adapter(mcp.Options{
		Name: "billing", Path: "/mcp", Stateless: true,
		AllowedHostsFunc: func(hostname string) bool { return plans[hostname] != "" },
		ToolFilter: func(tool mcp.ToolSummary, call mcp.Call) bool {
			return tool.Name != "pay" || plans[routing.Client{Host: call.Host}.Hostname()] == "pro"
		},
	})
	app := startApp(adapter, billingModule())

	callPay(app, "https://acme.example.com:8443/mcp")
	callPay(app, "https://globex.example.com/mcp")
	callPay(app, "https://other.example.com/mcp")
	// Output:
	// 200 {"jsonrpc":"2.0","id":1,"result":{"content":[{"type":"text","text":"paid at acme.example.com:8443"}]}}
	// 200 {"jsonrpc":"2.0","id":1,"error":{"code":-32602,"message":"unknown tool \"pay\""}}
	// 403 {"jsonrpc":"2.0","id":1,"error":{"code":-32000,"message":"the host \"other.example.com\" is not served here"}}
}

func ExampleOptions_deployment() {
	adapter := mcp.Adapter(mcp.Options{
		Name:           "billing",
		Path:           "/mcp",
		Stateless:      true,
		AllowedHosts:   []string{"api.example.com"},
		AllowedOrigins: []string{"https://app.example.com"},
		TrustProxy:     true,
	})
	app := startApp(adapter, billingModule())

	callPay(app, "/mcp", "X-Forwarded-Host", "api.example.com", "Origin", "https://app.example.com")
	callPay(app, "/mcp", "X-Forwarded-Host", "api.example.com", "Origin", "https://other.example.com")
	// Output:
	// 200 {"jsonrpc":"2.0","id":1,"result":{"content":[{"type":"text","text":"paid at api.example.com"}]}}
	// 403 {"jsonrpc":"2.0","id":1,"error":{"code":-32000,"message":"the origin \"https://other.example.com\" is not allowed; see AllowedOrigins"}}
}
