package redis_test

import (
	"context"
	"log"
	"os"
	"sync"
	"time"

	"github.com/kickgo/kickgo/kick"
	"github.com/kickgo/kickgo/kick/di"
	"github.com/kickgo/kickgo/kick/mcp"
	"github.com/kickgo/kickgo/kick/middleware"
	"github.com/kickgo/kickgo/kick/redis"
	"github.com/kickgo/kickgo/kick/session"
)

var Shared = kick.Module{Providers: []di.Provider{
	di.Value(redis.Options{URL: os.Getenv("REDIS_URL"), Prefix: "shop"}),
	di.Provide(redis.New),
	di.Provide(func(c *redis.Client) (*session.Manager, error) {
		return session.New(session.Options{Store: c.Sessions()})
	}),
}}

// It needs a server, so its output is not checked.
func Example() {
	limits := middleware.AdapterFrom(func(c *redis.Client) middleware.Options {
		rate := middleware.Rate{Requests: 600, Per: time.Minute}
		return middleware.Options{RateLimit: middleware.Limits{PerCaller: rate}, Store: c.Counts()}
	})
	server := mcp.AdapterFrom(func(c *redis.Client) mcp.Options {
		return mcp.Options{
			Name: "shop", Stateless: true, Updates: redis.NewTopic[mcp.Update](c, "resources"),
			RequestStateKey: []byte(os.Getenv("STATE_KEY")), // so that any replica can take the answer to a question
		}
	})
	app, err := kick.Bootstrap([]kick.Module{Shared}, limits, server)
	if err == nil {
		err = app.Run(context.Background())
	}
	if err != nil {
		log.Fatal(err)
	}
}

// Prices is a cache that each replica has of its own.
type Prices struct {
	cached  sync.Map
	changes *redis.Topic[string]
}

func NewPrices(c *redis.Client) *Prices {
	p := &Prices{changes: redis.NewTopic[string](c, "prices")}
	p.changes.Listen(func(sku string) { p.cached.Delete(sku) }, p.cached.Clear)
	return p
}

func (p *Prices) Changed(sku string) {
	p.cached.Delete(sku)   // here
	p.changes.Publish(sku) // on the others
}

func ExampleTopic() {
	if _, err := kick.Bootstrap([]kick.Module{Shared, {Providers: []di.Provider{di.Provide(NewPrices)}}}); err != nil {
		log.Fatal(err)
	}
}
