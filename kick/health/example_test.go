package health_test

import (
	"context"
	"errors"
	"fmt"
	"log"
	"time"

	"github.com/kickgo/kickgo/kick"
	"github.com/kickgo/kickgo/kick/di"
	"github.com/kickgo/kickgo/kick/health"
)

type DB struct{}

func (*DB) Ping(context.Context) error { return errors.New("db.internal refuses connections") }

func NewDB(lifecycle *di.Lifecycle) *DB {
	db := &DB{}
	lifecycle.OnHealth(db.Ping)
	return db
}

func Example() {
	storage := kick.Module{Providers: []di.Provider{di.Provide(NewDB)}}
	config := kick.Config{Timeouts: kick.Timeouts{DrainDelay: 5 * time.Second}}
	app, err := config.Bootstrap([]kick.Module{storage}, health.Adapter(health.Options{}))
	if err != nil {
		log.Fatal(err)
	}
	for _, path := range []string{"/health/live", "/health/ready"} {
		res, err := app.Client().Get("http://localhost" + path)
		if err != nil {
			log.Fatal(err)
		}
		fmt.Println(path, res.StatusCode, res.Body.Close())
	}
	// Output:
	// /health/live 200 <nil>
	// /health/ready 503 <nil>
}
