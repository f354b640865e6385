package middleware

import (
	"errors"
	"time"

	"github.com/kickgo/kickgo/internal/boot"
	"github.com/kickgo/kickgo/internal/pipeline"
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

// limiters are those of one Limits. Either may be nil.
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
		made = limiters{newLimiter(s.Store, limits.PerAddress, scope, "address"), newLimiter(s.Store, limits.PerCaller, scope, "caller")}
		s.limiters[limits] = made
	}
	return made
}
