package kick

import (
	"cmp"
	"crypto/tls"
	"errors"
	"log/slog"
	"net/netip"
	"os"
	"strings"
	"time"

	"github.com/labstack/echo/v4"

	"github.com/kickgo/kickgo/internal/boot"
	"github.com/kickgo/kickgo/kick/di"
)

// These drop a part of the path that controllers are mounted under.
const (
	NoPrefix  = "/"
	NoVersion = -1
)

// Config holds an app's settings. The zero value is ready to use.
type Config struct {
	// Addr is where Run listens. Default: HOST and PORT from the environment, where PORT
	// alone means every interface, and neither means 127.0.0.1:3000. They can also
	// come from a .env file that config.Provide reads.
	Addr string
	// TLS, if set, has Run serve HTTPS and HTTP/2.
	TLS *tls.Config
	// TrustedProxies are the addresses or CIDR ranges whose X-Forwarded-For, -Host and
	// -Proto headers are believed. Default: none.
	TrustedProxies []string

	// Prefix starts the path of every controller. Default: /api. [NoPrefix] drops it.
	Prefix string
	// Version follows the prefix, as /v1. Default: 1. [NoVersion] drops it.
	Version int
	// Middleware runs on every request, inside the defaults: request ids, recovery,
	// security headers and the body limit. For middleware from the container, see [Use].
	Middleware []echo.MiddlewareFunc
	// Overrides replace providers and contributors, for tests. One that replaces nothing
	// stops boot.
	Overrides []di.Provider

	// Logger gets everything that Kick logs. Default: JSON on stderr, or text when
	// KICK_ENV is development.
	Logger *slog.Logger
	// NoRequestLog leaves out the line for each request. Errors are still logged.
	NoRequestLog bool

	// BodyLimit is the most bytes that a request's body may have, unless its route sets
	// routing.BodyLimit. Default: 1 MiB.
	BodyLimit int64
	// HeaderLimit is the most bytes that a request's URI and headers may have together.
	// Default: 64 KiB.
	HeaderLimit int
	// Timeouts bound how long Run waits for clients, and for shutdown.
	Timeouts Timeouts
}

// Timeouts are the waits of [App.Run]. None of them limits how long a handler may work.
// A negative one means no limit.
type Timeouts struct {
	// ReadHeader is for a request's headers to arrive. Default: 10 seconds.
	ReadHeader time.Duration
	// Read is for the whole request to arrive. Default: 1 minute.
	Read time.Duration
	// Write is for a client to take each further 64 KiB of a response. Default: 30 seconds.
	Write time.Duration
	// Idle is for the next request on a connection. Default: 2 minutes.
	Idle time.Duration
	// Shutdown is for requests to drain and all to stop. Default: 25 seconds.
	Shutdown time.Duration
	// DrainDelay is the first part of Shutdown, in which readiness fails but the app serves
	// as before, so that a load balancer has time to send requests elsewhere. Default: none.
	DrainDelay time.Duration
}

func inDevelopment() bool { return strings.EqualFold(boot.Env("KICK_ENV"), "development") }

// complete fills in the defaults, and returns the trusted proxies.
func (c *Config) complete() ([]netip.Prefix, error) {
	c.Prefix, c.Version = cmp.Or(c.Prefix, "/api"), cmp.Or(c.Version, 1)
	c.BodyLimit, c.HeaderLimit = cmp.Or(c.BodyLimit, 1<<20), cmp.Or(c.HeaderLimit, 64<<10)
	t := &c.Timeouts
	t.ReadHeader, t.Read = cmp.Or(t.ReadHeader, 10*time.Second), cmp.Or(t.Read, time.Minute)
	t.Write, t.Idle, t.Shutdown = cmp.Or(t.Write, 30*time.Second), cmp.Or(t.Idle, 2*time.Minute), cmp.Or(t.Shutdown, 25*time.Second)
	switch {
	case c.Logger != nil:
	case inDevelopment():
		c.Logger = slog.New(slog.NewTextHandler(os.Stderr, nil))
	default:
		c.Logger = slog.New(slog.NewJSONHandler(os.Stderr, nil))
	}

	var faults []error
	if t.Shutdown > 0 && t.DrainDelay >= t.Shutdown {
		faults = append(faults, boot.Faultf("Timeouts.DrainDelay is %s, which leaves none of Timeouts.Shutdown (%s) for requests to drain", t.DrainDelay, t.Shutdown).
			Fixf("shorten the delay, or lengthen Timeouts.Shutdown"))
	}
	if c.BodyLimit < 0 || c.HeaderLimit < 0 {
		faults = append(faults, boot.Faultf("BodyLimit and HeaderLimit cannot be negative"))
		c.BodyLimit = 0
	}
	var proxies []netip.Prefix
	for _, text := range c.TrustedProxies {
		prefix, err := netip.ParsePrefix(strings.TrimSpace(text))
		if addr, addrErr := netip.ParseAddr(strings.TrimSpace(text)); addrErr == nil {
			prefix, err = addr.Prefix(addr.BitLen())
		}
		if err != nil {
			faults = append(faults, boot.Faultf("TrustedProxies has %q, which is not an address or a range such as 10.0.0.0/8", text))
		}
		proxies = append(proxies, prefix)
	}
	return proxies, errors.Join(faults...)
}

// listenAt gives c the address from the environment, unless it has its own.
func (c *Config) listenAt(address boot.Address) (err error) {
	if c.Addr == "" {
		c.Addr, err = address.Resolve()
	}
	return err
}
