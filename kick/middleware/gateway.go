package middleware

import (
	"context"
	"errors"
	"net/http"
	"net/netip"

	"github.com/labstack/echo/v4"

	"github.com/kickgo/kickgo/internal/pipeline"
	"github.com/kickgo/kickgo/kick/problem"
)

// gateway limits what the MCP endpoint answers itself. Its calls are counted at their routes.
func (l limiters) gateway(r *pipeline.Route) echo.MiddlewareFunc {
	if l != (limiters{}) {
		r.Meter = l.lists
	}
	return l.address.refusals()
}

// lists counts a list or a search. They have counts of their own, so that connecting costs no
// calls, and a client that has none left still learns what there is.
func (l limiters) lists(ctx context.Context, addr netip.Addr, subject string) *problem.Problem {
	for _, one := range []*limiter{l.address, l.caller} {
		if one == nil {
			continue
		}
		if _, _, refused := one.add(ctx, "lists|"+one.key(addr, subject)); refused != nil {
			return refused
		}
	}
	return nil
}

// refusals counts the credentials that the endpoint refuses. Each replica goes by the count that
// it last saw, so a good credential costs no trip to the store, and a guess is counted without it.
func (l *limiter) refusals() echo.MiddlewareFunc {
	if l == nil {
		return nil
	}
	seen := newMemoryStore(defaultKeys)
	return func(next echo.HandlerFunc) echo.HandlerFunc {
		return pipeline.Step(func(c echo.Context, x *pipeline.Exchange) error {
			key := "refused|" + l.key(x.Client.Addr, "")
			if count, left := seen.add(key, 0, 0, l.Per); count >= l.Requests {
				l.report(x, count, left)
				return l.exceeded(left)
			}
			err := next(c)
			if c.Response().Status != http.StatusUnauthorized {
				return err
			}
			count, left, uncounted := l.store.Add(context.WithoutCancel(x.Request.Context()), key, l.Per)
			if uncounted != nil {
				seen.add(key, 1, 0, l.Per)
			} else {
				seen.add(key, 0, count, left)
			}
			return errors.Join(err, uncounted)
		})
	}
}
