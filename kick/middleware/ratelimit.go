package middleware

import (
	"context"
	"errors"
	"fmt"
	"net/http"
	"net/netip"
	"strconv"
	"time"

	"github.com/labstack/echo/v4"

	"github.com/kickgo/kickgo/internal/boot"
	"github.com/kickgo/kickgo/internal/caller"
	"github.com/kickgo/kickgo/internal/pipeline"
	"github.com/kickgo/kickgo/kick/problem"
)

// Limits bound how often routes are called, over HTTP and as tools together. All the routes
// that one Limits covers share its counts.
type Limits struct {
	// PerAddress is counted before the guard, so it also covers wrong credentials and misses.
	// IPv6 addresses count by their /64. Default: no limit.
	PerAddress Rate
	// PerCaller is counted after the guard, by the principal's subject. A caller who has none
	// counts by address. Default: no limit.
	PerCaller Rate
}

// A Rate allows so many requests in a window, which begins with the first of them.
type Rate struct {
	Requests int
	Per      time.Duration
}

func (l Limits) check() error {
	return errors.Join(l.PerAddress.check("PerAddress"), l.PerCaller.check("PerCaller"))
}

func (r Rate) check(field string) error {
	if r != (Rate{}) && (r.Requests < 1 || r.Per < time.Second) {
		return boot.Faultf("the rate limit %s is %d requests per %s", field, r.Requests, r.Per).
			Fixf("give at least 1 request and at least a second, such as Rate{Requests: 100, Per: time.Minute}")
	}
	return nil
}

// A limiter counts for one Rate. A nil one has no middleware.
type limiter struct {
	Rate
	store    Store
	byCaller bool
	prefix   string       // of its keys
	policy   string       // its item in RateLimit-Policy
	state    string       // the start of its item in RateLimit
	counted  pipeline.Key // marks the requests that it has counted
}

type limiters struct{ address, caller *limiter }

func (s *stack) limitersOf(r *pipeline.Route) limiters {
	limits := RateLimit.on(r, &s.RateLimit)
	if limits == nil {
		return limiters{}
	}
	s.mu.Lock()
	defer s.mu.Unlock()
	made, ok := s.limiters[limits]
	if !ok {
		scope := "app"
		if limits != &s.RateLimit {
			scope = r.String() // the first route that has it, which is the same on every replica
		}
		made = limiters{s.newLimiter(limits.PerAddress, scope, "address"), s.newLimiter(limits.PerCaller, scope, "caller")}
		s.limiters[limits] = made
	}
	return made
}

func (s *stack) newLimiter(rate Rate, scope, name string) *limiter {
	if rate.Requests == 0 {
		return nil
	}
	return &limiter{
		Rate: rate, store: s.Store, byCaller: name == "caller", prefix: scope + "|" + name + "|",
		policy: fmt.Sprintf("%q;q=%d;w=%d", name, rate.Requests, seconds(rate.Per)), state: strconv.Quote(name) + ";r=",
	}
}

// requests counts each request, unless it was made by one that has been counted here.
// A tool call always counts, since it is a model that chooses how many there are.
func (l *limiter) requests() echo.MiddlewareFunc {
	if l == nil {
		return nil
	}
	return around(func(c echo.Context, x *pipeline.Exchange, next echo.HandlerFunc) error {
		for made := x; made.Tool == "" && made.Parent() != nil; made = made.Parent() {
			if made.Parent().Value(&l.counted) != nil {
				return next(c)
			}
		}
		count, left, err := l.store.Add(x.Request.Context(), l.key(x), 1, l.Per)
		if err != nil {
			return unavailable(err)
		}
		if x.Put(&l.counted, true); x.Call == nil { // a tool's result has no headers
			l.report(x.Header, count, left)
		}
		if count > l.Requests {
			return l.exceeded(left)
		}
		return next(c)
	})
}

// refusals is for the MCP endpoint, whose calls are counted at their routes. It counts only
// the credentials that the endpoint refuses, which reach no route.
func (l *limiter) refusals() echo.MiddlewareFunc {
	if l == nil {
		return nil
	}
	return around(func(c echo.Context, x *pipeline.Exchange, next echo.HandlerFunc) error {
		key := l.key(x) + "|refused"
		count, left, err := l.store.Add(x.Request.Context(), key, 0, l.Per)
		if err != nil {
			return unavailable(err)
		}
		if count >= l.Requests {
			l.report(x.Header, count, left)
			return l.exceeded(left)
		}
		if err = next(c); c.Response().Status == http.StatusUnauthorized {
			_, _, uncounted := l.store.Add(context.WithoutCancel(x.Request.Context()), key, 1, l.Per)
			err = errors.Join(err, uncounted)
		}
		return err
	})
}

func (l *limiter) key(x *pipeline.Exchange) string {
	if l.byCaller {
		if subject := caller.Subject(x); subject != "" {
			return l.prefix + "subject " + subject
		}
	}
	addr := x.Client.Addr
	if addr.Is6() { // one subscriber has at least this many addresses
		addr = netip.PrefixFrom(addr, 64).Masked().Addr()
	}
	return string(addr.AppendTo(append(make([]byte, 0, 128), l.prefix...)))
}

// report adds the fields of the IETF's "RateLimit header fields for HTTP".
func (l *limiter) report(h http.Header, count int, left time.Duration) {
	h.Add("Ratelimit-Policy", l.policy)
	h.Add("Ratelimit", l.state+strconv.Itoa(max(l.Requests-count, 0))+";t="+strconv.Itoa(seconds(left)))
}

// exceeded says in its body how long to wait, since a model sees no headers.
func (l *limiter) exceeded(left time.Duration) error {
	wait := seconds(left)
	p := refusal(http.StatusTooManyRequests, "rate_limited",
		"the limit of %d requests in %d s is used up, so nothing was done; try again in %d s", l.Requests, seconds(l.Per), wait)
	p.Header, p.Extensions = http.Header{"Retry-After": {strconv.Itoa(wait)}}, map[string]any{"retry_after": wait}
	return p
}

func unavailable(cause error) error {
	return &problem.Problem{Status: http.StatusServiceUnavailable, Detail: "the rate limit could not be checked; try again", Cause: cause}
}

// seconds rounds up, so that a caller who waits that long is not early.
func seconds(d time.Duration) int { return max(int((d+time.Second-1)/time.Second), 1) }
