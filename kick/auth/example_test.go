package auth_test

import (
	"context"
	"fmt"
	"log"
	"net/http"
	"net/http/httptest"

	"github.com/kickgo/kickgo/kick"
	"github.com/kickgo/kickgo/kick/auth"
	"github.com/kickgo/kickgo/kick/di"
	"github.com/kickgo/kickgo/kick/routing"
)

var Auth = kick.Module{
	Name: "auth",
	Providers: []di.Provider{di.Value(auth.Tokens(map[string]auth.Principal{
		"ada-token": {Subject: "ada", Scopes: []string{"billing:write"}},
		"bob-token": {Subject: "bob"},
	}))},
	Global: []routing.Option{auth.Guard()},
}

type Billing struct{}

func (b Billing) Routes() []routing.Route {
	return []routing.Route{
		routing.Get("/prices", b.Prices, auth.Public),
		routing.Post("/pay", b.Pay, auth.Scopes("billing:write")),
	}
}

func (Billing) Prices(context.Context, routing.None) ([]int, error) { return []int{5, 20}, nil }

func (Billing) Pay(ctx context.Context, _ routing.None) (string, error) {
	return "paid by " + auth.Caller.Get(ctx).Subject, nil
}

var Shop = kick.Module{Controllers: []kick.Mount{kick.Controller("/", func() Billing { return Billing{} })}}

// call prints the status of an answer, and its challenge or else its body.
func call(app *kick.App, method, path, header, value string) {
	w, r := httptest.NewRecorder(), httptest.NewRequest(method, "/api/v1"+path, nil)
	r.Header.Set(header, value)
	if app.ServeHTTP(w, r); w.Code == http.StatusOK {
		fmt.Println(w.Code, w.Body)
	} else {
		fmt.Println(w.Code, w.Header().Get("WWW-Authenticate"))
	}
}

func Example() {
	app, err := kick.Bootstrap([]kick.Module{Auth, Shop})
	if err != nil {
		log.Fatal(err)
	}
	call(app, "GET", "/prices", "Authorization", "")
	call(app, "POST", "/pay", "Authorization", "")
	call(app, "POST", "/pay", "Authorization", "Bearer bob-token")
	call(app, "POST", "/pay", "Authorization", "Bearer ada-token")
	// Output:
	// 200 [5,20]
	// 401 Bearer
	// 403 Bearer error="insufficient_scope", scope="billing:write"
	// 200 paid by ada
}

func ExampleGuardWith() {
	guard := auth.GuardWith(func(h http.Header) string { return h.Get("X-Api-Key") })
	app, err := kick.Bootstrap([]kick.Module{{Providers: Auth.Providers, Global: []routing.Option{guard}}, Shop})
	if err != nil {
		log.Fatal(err)
	}
	call(app, "POST", "/pay", "X-Api-Key", "ada-token")
	// Output: 200 paid by ada
}

func ExampleNewVerifier() {
	byHost := map[string]auth.Verifier{"acme.example": auth.Tokens(map[string]auth.Principal{"t": {Subject: "ada"}})}
	verifier := auth.NewVerifier(func(ctx context.Context, token string, req auth.RequestInfo) (*auth.Principal, error) {
		if tenant, ok := byHost[req.Host]; ok {
			return tenant.Verify(ctx, token, req)
		}
		return nil, nil // refused
	})
	for _, host := range []string{"acme.example", "other.example"} {
		p, _ := verifier.Verify(context.Background(), "t", auth.RequestInfo{Host: host})
		fmt.Println(host, p.Valid())
	}
	// Output:
	// acme.example true
	// other.example false
}

func ExampleImply() {
	tokens := auth.Tokens(map[string]auth.Principal{"t": {Subject: "ada", Scopes: []string{"admin"}}})
	verifier := auth.Imply(tokens, map[string][]string{
		"admin":         {"billing:write"},
		"billing:write": {"billing:read"},
	})
	p, _ := verifier.Verify(context.Background(), "t", auth.RequestInfo{})
	fmt.Println(p.Scopes)
	// Output: [admin billing:write billing:read]
}
