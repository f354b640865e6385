package session_test

import (
	"context"
	"fmt"
	"log"
	"net/http"
	"net/http/httptest"

	"github.com/kickgo/kickgo/kick"
	"github.com/kickgo/kickgo/kick/di"
	"github.com/kickgo/kickgo/kick/routing"
	"github.com/kickgo/kickgo/kick/session"
)

var Accounts = kick.Module{
	Providers:   []di.Provider{di.Provide(func() (*session.Manager, error) { return session.New(session.Options{}) })},
	Options:     []routing.Option{session.Load()},
	Controllers: []kick.Mount{kick.Controller("/", func() Account { return Account{} })},
}

type Account struct{}

func (a Account) Routes() []routing.Route {
	return []routing.Route{routing.Post("/login", a.Login), routing.Get("/me", a.Me)}
}

func (Account) Login(ctx context.Context, _ routing.None) (routing.None, error) {
	s := session.Current.Get(ctx)
	s.Renew()
	s.Put("user", "ada")
	return routing.None{}, nil
}

func (Account) Me(ctx context.Context, _ routing.None) (string, error) {
	user, _ := session.Current.Get(ctx).Get[string]("user")
	return user, nil
}

func Example() {
	app, err := kick.Bootstrap([]kick.Module{Accounts})
	if err != nil {
		log.Fatal(err)
	}
	w := httptest.NewRecorder()
	app.ServeHTTP(w, httptest.NewRequest(http.MethodPost, "/api/v1/login", nil))
	cookie, _ := http.ParseSetCookie(w.Header().Get("Set-Cookie"))
	fmt.Println(cookie.Name, cookie.Secure, cookie.HttpOnly, cookie.SameSite == http.SameSiteLaxMode)

	w, r := httptest.NewRecorder(), httptest.NewRequest(http.MethodGet, "/api/v1/me", nil)
	r.AddCookie(cookie)
	app.ServeHTTP(w, r)
	fmt.Println(w.Body)
	// Output:
	// __Host-session true true true
	// ada
}
