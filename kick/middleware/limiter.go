package middleware

import (
	"context"
	"fmt"
	"net/http"
	"net/netip"
	"strconv"
	"time"

	"github.com/labstack/echo/v4"

	"github.com/kickgo/kickgo/internal/caller"
	"github.com/kickgo/kickgo/internal/pipeline"
	"github.com/kickgo/kickgo/kick/problem"
)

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

func newLimiter(store Store, rate Rate, scope, name string) *limiter {
	if rate.Requests == 0 {
		return nil
	}
	return &limiter{
		Rate: rate, store: store, byCaller: name == "caller", prefix: scope + "|" + name + "|",
		policy: fmt.Sprintf("%q;q=%d;w=%d", name, rate.Requests, seconds(rate.Per)), state: strconv.Quote(name) + ";r=",
	}
}

// requests counts each request, unless it was made by one that has been counted here.
// A tool call always counts, since it is a model that chooses how many there are.
func (l *limiter) requests() echo.MiddlewareFunc {
	if l == nil {
		return nil
	}
	return func(next echo.HandlerFunc) echo.HandlerFunc {
		return pipeline.Step(func(c echo.Context, x *pipeline.Exchange) error {
			for made := x; made.Tool == "" && made.Parent() != nil; made = made.Parent() {
				if made.Parent().Value(&l.counted) != nil {
					return next(c)
				}
			}
			var subject string
			if l.byCaller {
				subject = caller.Subject(x)
			}
			count, left, refused := l.add(x.Request.Context(), l.key(x.Client.Addr, subject))
			if x.Put(&l.counted, true); count > 0 && x.Call == nil { // a tool's result has no headers
				l.report(x, count, left)
			}
			if refused != nil {
				return refused
			}
			return next(c)
		})
	}
}

// add counts one request. The count is 0 if the store has failed.
func (l *limiter) add(ctx context.Context, key string) (count int, left time.Duration, refused *problem.Problem) {
	count, left, err := l.store.Add(ctx, key, l.Per)
	if err != nil {
		p := refusal(http.StatusServiceUnavailable, "rate_limit_unavailable", "the rate limit could not be checked, so nothing was done; try again")
		p.Header, p.Cause = http.Header{"Retry-After": {"1"}}, err
		return 0, 0, p
	}
	if count > l.Requests {
		refused = l.exceeded(left)
	}
	return count, left, refused
}

func (l *limiter) key(addr netip.Addr, subject string) string {
	if l.byCaller && subject != "" {
		return l.prefix + "subject " + subject
	}
	if addr.Is6() { // one subscriber has at least this many addresses
		addr = netip.PrefixFrom(addr, 64).Masked().Addr()
	}
	return string(addr.AppendTo(append(make([]byte, 0, 128), l.prefix...)))
}

func (l *limiter) report(x *pipeline.Exchange, count int, left time.Duration) {
	x.Counted(l.policy, l.state+strconv.Itoa(max(l.Requests-count, 0))+";t="+strconv.Itoa(seconds(left)))
}

// exceeded says in its body how long to wait, since a model sees no headers.
func (l *limiter) exceeded(left time.Duration) *problem.Problem {
	wait := seconds(left)
	p := refusal(http.StatusTooManyRequests, "rate_limited",
		"the limit of %d requests in %d s is used up, so nothing was done; try again in %d s", l.Requests, seconds(l.Per), wait)
	p.Header, p.Extensions = http.Header{"Retry-After": {strconv.Itoa(wait)}}, map[string]any{"retry_after": wait}
	return p
}

// seconds rounds up, so that a caller who waits that long is not early.
func seconds(d time.Duration) int { return max(int((d+time.Second-1)/time.Second), 1) }
