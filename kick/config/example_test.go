package config_test

import (
	"fmt"
	"log"
	"time"

	"github.com/kickgo/kickgo/kick"
	"github.com/kickgo/kickgo/kick/config"
	"github.com/kickgo/kickgo/kick/di"
)

type Settings struct {
	DatabaseURL config.Secret `env:"DATABASE_URL" validate:"required,url"`
	Workers     int           `env:"WORKERS" default:"4" validate:"min=1"`
	Timeout     time.Duration `env:"TIMEOUT" default:"30s"`
	Origins     []string      `env:"ORIGINS" validate:"dive,http_url"`
}

var Core = kick.Module{Providers: []di.Provider{config.Provide[Settings](config.Options{})}}

func Example() {
	vars := map[string]string{"DATABASE_URL": "postgres://ada:hunter2@db/tasks"}
	test := kick.Config{Overrides: []di.Provider{config.Provide[Settings](config.Options{Vars: vars})}}
	app, err := test.Bootstrap([]kick.Module{Core})
	if err != nil {
		log.Fatal(err)
	}
	settings, _ := di.Resolve[Settings](app.Container())
	fmt.Printf("%+v\n", settings)
	// Output: {DatabaseURL:[redacted] Workers:4 Timeout:30s Origins:[]}
}

func ExampleLoad() {
	type Server struct {
		config.Listen
		Proxies []string `env:"TRUSTED_PROXIES" validate:"dive,cidr"`
	}
	options := config.Options{Vars: map[string]string{"PORT": "8080"}}
	server, err := config.Load[Server](options)
	if err != nil {
		log.Fatal(err)
	}
	app := kick.Config{Addr: server.Addr(), TrustedProxies: server.Proxies}
	fmt.Println(app.Addr)
	// Output: :8080
}
