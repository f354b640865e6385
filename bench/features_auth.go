package main

import (
	"context"
	"errors"
	"fmt"
	"net/http"
	"strings"

	"github.com/kickgo/kickgo/kick"
	"github.com/kickgo/kickgo/kick/auth"
	"github.com/kickgo/kickgo/kick/auth/oidc"
	"github.com/kickgo/kickgo/kick/di"
	"github.com/kickgo/kickgo/kick/mcp"
	"github.com/kickgo/kickgo/kick/routing"
	"github.com/kickgo/kickgo/kick/session"
)

const neededScope = "orders:write"

// scopesOf returns n scopes, with the needed one last.
func scopesOf(n int) []string {
	s := fresh(n)
	return append(many(n-1, func() string { return fmt.Sprintf("shop%d:read", s.IntN(1e4)) }), neededScope)
}

// guarded is a small order, to an app that has the guard and a scope on everything.
func guarded(verifier di.Provider, token string) work {
	w := ordering(3)
	w.module = kick.Module{Providers: []di.Provider{verifier}, Global: []routing.Option{auth.Guard(), auth.Scopes(neededScope)}}
	w.options.Auth, w.header = &mcp.Auth{}, http.Header{"Authorization": {"Bearer " + token}}
	return w
}

func withFixedToken(scopes int) work {
	return guarded(di.Value(auth.Tokens(map[string]auth.Principal{"made-up": {Subject: "ada", Scopes: scopesOf(scopes)}})), "made-up")
}

func withAccessToken(scopes int) work {
	const audience = "https://shop.example.com" + endpoint
	token := issuer().sign(object{"sub": "ada", "aud": audience, "client_id": "editor", "scope": strings.Join(scopesOf(scopes), " ")})
	w := guarded(di.Bind[auth.Verifier](func() (*oidc.Verifier, error) {
		return oidc.New(oidc.Config{Issuer: issuerURL, Audience: []string{audience}, Client: &http.Client{Transport: issuer()}})
	}), token)
	w.options.ProtectedResource = &mcp.ProtectedResource{Resource: audience}
	return w
}

// withCookie is a small order by a user who has signed in, with so many values in their session.
func withCookie(values int) work {
	order, s := fresh(3).order(3), fresh(values)
	signIn := func(ctx context.Context, _ routing.None) (routing.None, error) {
		for i := range values {
			session.Current.Get(ctx).Put(fmt.Sprint("value", i), s.text(30))
		}
		return routing.None{}, nil
	}
	place := func(ctx context.Context, in Order) (Receipt, error) {
		if _, ok := session.Current.Get(ctx).Get[string]("value0"); !ok {
			return Receipt{}, errors.New("the session is empty")
		}
		return in.receipt(), nil
	}
	w := calling(routing.Post("/orders", place, session.Load(), tool), order, equals(order.receipt()))
	w.routes = append(w.routes, routing.Post("/login", signIn, session.Load()))
	w.module.Providers = []di.Provider{di.Provide(func() (*session.Manager, error) { return session.New(session.Options{}) })}
	w.signIn = func(app http.Handler) (http.Header, error) {
		header, err := once(app, httpRequest(http.MethodPost, "/login", "", http.StatusNoContent, is("")))
		cookie, _, _ := strings.Cut(header.Get("Set-Cookie"), ";")
		return http.Header{"Cookie": {cookie}}, err
	}
	return w
}
