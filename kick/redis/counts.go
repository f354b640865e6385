package redis

import (
	"context"
	"crypto/sha256"
	"encoding/hex"
	"time"

	goredis "github.com/redis/go-redis/v9"

	"github.com/kickgo/kickgo/kick/middleware"
)

// Counts returns the store for middleware.Options, with which a rate limit holds across replicas.
func (c *Client) Counts() middleware.Store { return counts{c, goredis.NewScript(addScript)} }

// addScript gives a count its expiry in the step that makes it, and cuts short one that was
// begun under a longer window.
const addScript = `
local key, window = KEYS[1], tonumber(ARGV[1])
local count, left = redis.call('INCR', key), redis.call('PTTL', key)
if left < 0 or left > window then
	redis.call('PEXPIRE', key, window)
	left = window
end
return {count, left}`

type counts struct {
	client *Client
	add    *goredis.Script
}

func (s counts) Add(ctx context.Context, key string, window time.Duration) (count int, left time.Duration, err error) {
	sum := sha256.Sum256([]byte(key)) // a key holds an address or a subject, of any length
	keys := []string{s.client.prefix + "count:" + hex.EncodeToString(sum[:16])}
	err = s.client.do(ctx, func(ctx context.Context) error {
		answer, err := s.add.Run(ctx, s.client.server, keys, max(window.Milliseconds(), 1)).Int64Slice()
		if err == nil {
			count, left = int(answer[0]), time.Duration(answer[1])*time.Millisecond
		}
		return err
	})
	return count, left, err
}
