// Package redis lets an app's replicas share rate limits, cookie sessions and messages, such
// as MCP's notices of changed resources. It stands on github.com/redis/go-redis.
//
// Provide a [Client] in a module, and hand its parts to those who need them: [Client.Counts] to
// middleware.Options, [Client.Sessions] to session.Options, and a [Topic] to mcp.Options.
//
// While Redis is away, what needs it fails fast and readiness fails. It all recovers by itself.
package redis

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"log/slog"
	"strings"
	"time"

	goredis "github.com/redis/go-redis/v9"

	"github.com/kickgo/kickgo/internal/boot"
	"github.com/kickgo/kickgo/kick/di"
)

// Options say where Redis is. URL and Prefix are required.
type Options struct {
	// URL is redis://user:password@host:6379/0, rediss://… for TLS, or unix:///path/to/socket.
	URL string
	// Prefix begins the name of every key and channel, so that apps can share a server. The
	// replicas of one app have the same.
	Prefix string
	// Timeout is how long one operation may take, connecting included. Default: 1 second.
	Timeout time.Duration
}

// A Client is an app's link to one Redis server. It is safe for concurrent use.
type Client struct {
	server  *goredis.Client
	prefix  string
	timeout time.Duration
	logger  *slog.Logger
	workers workers
}

// New returns a client, for a module to provide. It connects when the app starts. A server that
// refuses the credentials stops boot. One that cannot be reached does not: it fails readiness.
func New(o Options, life *di.Lifecycle, logger *slog.Logger) (*Client, error) {
	o.Timeout = cmp.Or(o.Timeout, time.Second)
	settings, err := connection(o)
	faults := []error{err}
	if o.Prefix == "" {
		faults = append(faults, boot.Faultf("Prefix is required").Fixf("give the app's name"))
	}
	if o.Timeout < time.Millisecond {
		faults = append(faults, boot.Faultf("Timeout is %s", o.Timeout).Fixf("give a duration such as time.Second"))
	}
	if err := errors.Join(faults...); err != nil {
		return nil, boot.Site{}.Within("redis.Options", err)
	}
	c := &Client{server: goredis.NewClient(settings), prefix: o.Prefix + ":", timeout: o.Timeout, logger: logger}
	life.OnStart(c.start)
	life.OnHealth(c.health)
	life.OnStop(c.stop)
	return c, nil
}

func (c *Client) start(ctx context.Context) error {
	err := c.probe(ctx)
	if refused(err) {
		return errors.Join(err, c.server.Close())
	} else if err != nil {
		c.logger.WarnContext(ctx, "starting without Redis; the app is not ready until it answers", "error", err)
	}
	c.workers.start(ctx)
	return nil
}

func (c *Client) health(ctx context.Context) error {
	return cmp.Or(c.probe(ctx), c.workers.fault())
}

// probe writes, since a server that is full or read-only still answers a ping.
func (c *Client) probe(ctx context.Context) error {
	return c.do(ctx, func(ctx context.Context) error { return c.server.Set(ctx, c.prefix+"ready", "", time.Second).Err() })
}

func (c *Client) stop(ctx context.Context) error {
	return errors.Join(c.workers.stop(ctx), c.server.Close())
}

// do runs one operation within the timeout.
func (c *Client) do(ctx context.Context, operation func(context.Context) error) error {
	ctx, cancel := context.WithTimeout(ctx, c.timeout)
	defer cancel()
	return c.explain(operation(ctx))
}

// explain names the server in an error.
func (c *Client) explain(err error) error {
	if err == nil {
		return nil
	}
	// A server quotes the arguments of a command that it does not know, and one may be the password.
	if text, _, quotes := strings.Cut(err.Error(), ", with args beginning with"); quotes {
		err = errors.New(text)
	}
	return fmt.Errorf("redis at %s: %w", c.server.Options().Addr, err)
}

// refused reports whether err is a mistake in the URL, which waiting cannot mend.
func refused(err error) bool {
	answer, answered := errors.AsType[goredis.Error](err)
	return answered && (goredis.IsAuthError(answer) || goredis.IsPermissionError(answer) || goredis.HasErrorPrefix(answer, "DB index"))
}
