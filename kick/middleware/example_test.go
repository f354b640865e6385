package middleware_test

import (
	"context"
	"fmt"
	"log"
	"net/http"
	"net/http/httptest"
	"time"

	"github.com/kickgo/kickgo/kick"
	"github.com/kickgo/kickgo/kick/middleware"
	"github.com/kickgo/kickgo/kick/routing"
)

type Shop struct{}

func (s Shop) Routes() []routing.Route {
	return []routing.Route{
		routing.Get("/prices", s.Prices, middleware.CORS.Set(middleware.CORSPolicy{Origins: []string{"*"}})),
		routing.Post("/login", s.Login, middleware.RateLimit.Set(middleware.Limits{
			PerAddress: middleware.Rate{Requests: 1, Per: time.Minute},
		})),
	}
}

func (Shop) Prices(context.Context, routing.None) ([]int, error) { return []int{5, 20}, nil }

func (Shop) Login(context.Context, routing.None) (string, error) { return "welcome", nil }

var Store = kick.Module{Controllers: []kick.Mount{kick.Controller("/", func() Shop { return Shop{} })}}

func Example() {
	app, err := kick.Bootstrap([]kick.Module{Store}, middleware.Adapter(middleware.Options{
		Hosts:       []string{"api.example.com"},
		CORS:        middleware.CORSPolicy{Origins: []string{"https://app.example.com"}, Credentials: true},
		Compression: &middleware.Compress{},
		RateLimit:   middleware.Limits{PerCaller: middleware.Rate{Requests: 600, Per: time.Minute}},
		Timeout:     30 * time.Second,
	}))
	if err != nil {
		log.Fatal(err)
	}
	send := func(method, path, origin string) {
		w, r := httptest.NewRecorder(), httptest.NewRequest(method, "https://api.example.com/api/v1"+path, nil)
		r.Header.Set("Origin", origin)
		app.ServeHTTP(w, r)
		fmt.Printf("%d %q %q\n", w.Code, w.Header().Get("Access-Control-Allow-Origin"), w.Header().Get("RateLimit-Policy"))
	}
	send("GET", "/prices", "https://other.example")
	send("POST", "/login", "https://other.example")
	send("POST", "/login", "https://app.example.com")
	send("POST", "/login", "https://app.example.com")
	// Output:
	// 200 "*" "\"caller\";q=600;w=60"
	// 403 "" ""
	// 200 "https://app.example.com" "\"address\";q=1;w=60"
	// 429 "https://app.example.com" "\"address\";q=1;w=60"
}

func ExampleWrap() {
	stamp := func(next http.Handler) http.Handler {
		return http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
			w.Header().Set("Server", "shop")
			next.ServeHTTP(w, r)
		})
	}
	shop := kick.Module{Controllers: Store.Controllers, Options: []routing.Option{routing.Use(middleware.Wrap(stamp))}}
	app, err := kick.Bootstrap([]kick.Module{shop}, middleware.Adapter(middleware.Options{}))
	if err != nil {
		log.Fatal(err)
	}
	w := httptest.NewRecorder()
	app.ServeHTTP(w, httptest.NewRequest(http.MethodGet, "/api/v1/prices", nil))
	fmt.Println(w.Header().Get("Server"), w.Body)
	// Output: shop [5,20]
}
