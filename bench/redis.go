package main

import (
	"log/slog"

	"github.com/kickgo/kickgo/internal/testserver"
	"github.com/kickgo/kickgo/kick"
	"github.com/kickgo/kickgo/kick/di"
	"github.com/kickgo/kickgo/kick/mcp"
	"github.com/kickgo/kickgo/kick/middleware"
	"github.com/kickgo/kickgo/kick/redis"
	"github.com/kickgo/kickgo/kick/session"
)

// sharing is what replicas share, kept in the process and in a Redis on loopback.
func sharing() []benchCase {
	row := func(name string, start func(redisURL string) (*runner, error)) benchCase {
		return benchCase{name: name, contenders: []contender{
			{"In the process", func() (*runner, error) { return start("") }},
			leasing("Redis", func(l *lease) (*runner, error) { return start(testserver.Redis(l).URL) }),
		}}
	}
	return []benchCase{
		row("rate limit, HTTP", func(url string) (*runner, error) { return throughHTTP(limited(url)) }),
		row("rate limit, MCP", func(url string) (*runner, error) { return throughMCP(limited(url)) }),
		row("cookie session, HTTP", func(url string) (*runner, error) { return throughHTTP(signedIn(url)) }),
		row("update notice, 1 listening", func(url string) (*runner, error) { return relaying(url, 1) }),
		row("update notice, 1,000 listening", func(url string) (*runner, error) { return relaying(url, 1000) }),
	}
}

func redisAt(url string) di.Provider {
	return di.Provide(func(life *di.Lifecycle, logger *slog.Logger) (*redis.Client, error) {
		return redis.New(redis.Options{URL: url, Prefix: "bench"}, life, logger)
	})
}

// limited is a small order that is counted by address and by caller.
func limited(url string) work {
	w, options := ordering(3), middleware.Options{RateLimit: middleware.Limits{PerAddress: plenty, PerCaller: plenty}}
	if url == "" {
		return w.with(middleware.Adapter(options))
	}
	w.module.Providers = []di.Provider{redisAt(url)}
	return w.with(middleware.AdapterFrom(func(client *redis.Client) middleware.Options {
		options.Store = client.Counts()
		return options
	}))
}

func signedIn(url string) work {
	w := withCookie(2)
	if url != "" {
		w.module.Providers = []di.Provider{redisAt(url), di.Provide(func(client *redis.Client) (*session.Manager, error) {
			return session.New(session.Options{Store: client.Sessions()})
		})}
	}
	return w
}

// relaying has the update made on one replica, and the streams open on another.
func relaying(url string, streams int) (*runner, error) {
	if url == "" {
		return notices(streams, listen)
	}
	replica := func() (*kick.App, error) {
		module := moduleOf(stock)
		module.Providers = []di.Provider{redisAt(url)}
		return boot(module, mcp.AdapterFrom(func(client *redis.Client) mcp.Options {
			return mcp.Options{Name: "bench", Path: endpoint, Updates: redis.NewTopic[mcp.Update](client, "resources")}
		}))
	}
	writer, err := replica()
	if err != nil {
		return nil, err
	}
	reader, err := replica()
	if err != nil {
		shutDown(writer)
		return nil, err
	}
	stop := func() { shutDown(reader); shutDown(writer) }
	op, err := updating(writer, reader, streams, listen)
	if err != nil {
		stop()
	}
	return &runner{run: warmed(op), stop: stop}, err
}
