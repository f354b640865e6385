package kick_test

import (
	"context"
	"fmt"
	"io"
	"log"
	"net/http"
	"os"

	"github.com/labstack/echo/v4"

	"github.com/kickgo/kickgo/kick"
	"github.com/kickgo/kickgo/kick/di"
	"github.com/kickgo/kickgo/kick/routing"
)

type Greeting string

type Greeter struct{ greeting Greeting }

func NewGreeter(greeting Greeting) *Greeter { return &Greeter{greeting} }

func (g *Greeter) Routes() []routing.Route {
	return []routing.Route{routing.Get("/:name", g.Greet)}
}

type Greet struct {
	Name string `path:"name"`
}

func (g *Greeter) Greet(_ context.Context, in Greet) (string, error) {
	return fmt.Sprintf("%s, %s\n", g.greeting, in.Name), nil
}

var Greetings = kick.Module{
	Name:        "greetings",
	Providers:   []di.Provider{di.Value[Greeting]("Hello")},
	Controllers: []kick.Mount{kick.Controller("/greet", NewGreeter)},
}

// show prints the body that a GET of url brings.
func show(client *http.Client, url string) {
	res, err := client.Get(url)
	if err != nil {
		log.Fatal(err)
	}
	defer res.Body.Close()
	_, _ = io.Copy(os.Stdout, res.Body)
}

func Example() {
	app, err := kick.Bootstrap([]kick.Module{Greetings})
	if err != nil {
		log.Fatal(err)
	}
	show(app.Client(), "http://localhost/api/v1/greet/Ada")
	fmt.Println(app.Shutdown(context.Background()))
	// Output:
	// Hello, Ada
	// <nil>
}

// A mistake stops boot, and the error says where it is and what to do.
func ExampleBootstrap_mistake() {
	_, err := kick.Bootstrap([]kick.Module{{Controllers: Greetings.Controllers}})
	fmt.Println(err)
	// Output:
	// kick: 1 problem stops start-up
	//
	// example_test.go:39: NewGreeter needs kick_test.Greeting, which no module provides
	//   add its constructor to a module's Providers with di.Provide
}

func ExampleConfig() {
	app, err := kick.Config{
		Prefix:    kick.NoPrefix,
		Version:   2,
		Overrides: []di.Provider{di.Value[Greeting]("Ahoy")},
	}.Bootstrap([]kick.Module{Greetings})
	if err != nil {
		log.Fatal(err)
	}
	show(app.Client(), "http://localhost/v2/greet/Ada")
	// Output: Ahoy, Ada
}

func ExampleMount_Version() {
	greet := kick.Controller("/greet", NewGreeter)
	app, err := kick.Bootstrap([]kick.Module{{
		Providers:   Greetings.Providers,
		Controllers: []kick.Mount{greet, greet.Version(2), greet.Prefix(kick.NoPrefix).Version(kick.NoVersion)},
	}})
	if err != nil {
		log.Fatal(err)
	}
	fmt.Println(app.Routes())
	// Output: [GET /api/v1/greet/:name GET /api/v2/greet/:name GET /greet/:name]
}

func ExampleApp_Fetch() {
	app, err := kick.Bootstrap([]kick.Module{Greetings})
	if err != nil {
		log.Fatal(err)
	}
	req, _ := http.NewRequest(http.MethodGet, "/api/v1/greet/Ada", nil)
	res, err := app.Fetch(req)
	if err != nil {
		log.Fatal(err)
	}
	defer res.Body.Close()
	fmt.Println(res.Status, res.Header.Get("Content-Type"))
	// Output: 200 OK text/plain; charset=utf-8
}

func ExampleApp_Run() {
	ctx, stop := context.WithCancel(context.Background())
	once := kick.Hooks{AfterStart: func(_ context.Context, app *kick.App) error {
		show(http.DefaultClient, app.URL()+"/api/v1/greet/Ada")
		stop() // as SIGTERM would
		return nil
	}}
	app, err := kick.Config{Addr: "127.0.0.1:0"}.Bootstrap([]kick.Module{Greetings}, once)
	if err == nil {
		err = app.Run(ctx)
	}
	fmt.Println(err)
	// Output:
	// Hello, Ada
	// <nil>
}

// This adapter collects the app's routes, and serves the list.
func ExampleHooks() {
	var list []string
	index := kick.Hooks{
		Name: "index",
		OnRouteMount: func(_ *kick.Host, m kick.Mounted) error {
			for _, route := range m.Routes {
				list = append(list, route.String())
			}
			return nil
		},
		BeforeStart: func(host *kick.Host) error {
			_, err := host.Mount(routing.Get("/routes", func(context.Context, routing.None) ([]string, error) {
				return list, nil
			}, routing.Builtin))
			return err
		},
	}
	app, err := kick.Bootstrap([]kick.Module{Greetings}, index)
	if err != nil {
		log.Fatal(err)
	}
	show(app.Client(), "http://localhost/routes")
	// Output: ["GET /api/v1/greet/:name","GET /routes"]
}

func ExampleUse() {
	announce := routing.UseFrom(func(greeting Greeting) echo.MiddlewareFunc {
		return func(next echo.HandlerFunc) echo.HandlerFunc {
			return func(c echo.Context) error {
				fmt.Println(greeting, "from", c.Path())
				return next(c)
			}
		}
	})
	app, err := kick.Bootstrap([]kick.Module{Greetings}, kick.Use(kick.BeforeGlobal, announce))
	if err != nil {
		log.Fatal(err)
	}
	show(app.Client(), "http://localhost/api/v1/greet/Ada")
	// Output:
	// Hello from /api/v1/greet/:name
	// Hello, Ada
}
