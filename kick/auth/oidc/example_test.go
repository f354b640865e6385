package oidc_test

import (
	"context"
	"fmt"
	"io"
	"log"
	"net/http"
	"os"

	"github.com/kickgo/kickgo/kick"
	"github.com/kickgo/kickgo/kick/auth"
	"github.com/kickgo/kickgo/kick/auth/oidc"
	"github.com/kickgo/kickgo/kick/di"
	"github.com/kickgo/kickgo/kick/mcp"
	"github.com/kickgo/kickgo/kick/routing"
)

const endpoint = "https://api.example.com/_mcp/messages"

func NewVerifier() (*oidc.Verifier, error) {
	return oidc.New(oidc.Config{Issuer: "https://login.example.com", Audience: []string{endpoint}})
}

var Auth = kick.Module{
	Name:      "auth",
	Providers: []di.Provider{di.Bind[auth.Verifier](NewVerifier)},
	Global:    []routing.Option{auth.Guard()},
}

// One verifier guards the routes and the MCP endpoint, which tells clients of the issuer.
func Example() {
	app, err := kick.Bootstrap([]kick.Module{Auth, notesModule}, mcp.Adapter(mcp.Options{
		Name:              "notes",
		Auth:              &mcp.Auth{Scopes: []string{"notes:read"}},
		ProtectedResource: &mcp.ProtectedResource{Resource: endpoint},
	}))
	if err != nil {
		log.Fatal(err)
	}
	res, err := app.Client().Get("https://api.example.com/.well-known/oauth-protected-resource") // in memory
	if err != nil {
		log.Fatal(err)
	}
	defer res.Body.Close()
	_, _ = io.Copy(os.Stdout, res.Body)
	// Output:
	// {"resource":"https://api.example.com/_mcp/messages","resource_name":"notes","authorization_servers":["https://login.example.com"],"bearer_methods_supported":["header"]}
}

// Each tenant is an audience of its own.
func ExampleConfig_tenants() {
	issuer := newProvider(login) // in memory
	tenants := map[string]bool{"https://acme.example.com": true, "https://globex.example.com": true}
	config := oidc.Config{
		Issuer:    "https://login.example.com",
		OwnOrigin: func(origin string) bool { return tenants[origin] },
		AudienceFunc: func(req auth.RequestInfo) []string {
			return []string{req.Origin, req.Origin + "/_mcp/messages"}
		},
	}
	config.Client = &http.Client{Transport: issuer}
	verifier, err := oidc.New(config)
	if err != nil {
		log.Fatal(err)
	}

	token := issuer.token(claims{"aud": "https://acme.example.com"})
	for _, origin := range []string{"https://acme.example.com", "https://globex.example.com"} {
		principal, err := verifier.Verify(context.Background(), token, auth.RequestInfo{Origin: origin})
		fmt.Println(origin, principal != nil, err)
	}
	// Output:
	// https://acme.example.com true <nil>
	// https://globex.example.com false <nil>
}
