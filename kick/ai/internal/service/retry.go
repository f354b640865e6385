package service

import (
	"context"
	"fmt"
	"math/rand/v2"
	"time"

	"github.com/kickgo/kickgo/kick/ai"
)

// longestWait is the most that a user is kept waiting because the service asks for it.
const longestWait = 30 * time.Second

// Generate calls try until it succeeds or must not be called again. The SDKs' own retries
// are left off: they do not cover a stream that fails before its first word, and one of them
// waits as long as it is told to.
func (s *Service) Generate(ctx context.Context, req *ai.Request, try func(context.Context, *Attempt) (*ai.Reply, error)) (*ai.Reply, error) {
	for tries := 0; ; tries++ {
		attempt := &Attempt{service: s, onText: req.OnText}
		reply, failure := attempt.run(ctx, try)
		if failure == nil {
			return reply, nil
		}
		if ctx.Err() == nil {
			wait := failure.RetryAfter
			if wait == 0 {
				wait = backoff(tries)
			}
			deadline, limited := ctx.Deadline()
			if !failure.Retryable || attempt.final || tries == s.retries || wait > longestWait || limited && time.Until(deadline) < wait {
				return nil, failure
			}
			select {
			case <-time.After(wait):
				continue
			case <-ctx.Done():
			}
		}
		return nil, fmt.Errorf("ai: %s: %w", s.name, ctx.Err())
	}
}

// backoff doubles from half a second to eight, less up to a quarter.
func backoff(tries int) time.Duration {
	wait := time.Second / 2 << min(tries, 4)
	return wait - rand.N(wait/4) //nolint:gosec // jitter is no secret
}
