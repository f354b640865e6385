package app

import (
	"fmt"
	"log/slog"

	"github.com/kickgo/kickgo/examples/taskapi/internal/config"
	"github.com/kickgo/kickgo/kick/di"
	"github.com/kickgo/kickgo/kick/redis"
)

// newRedis returns nil for a service that shares nothing through Redis.
func newRedis(settings config.Settings, lifecycle *di.Lifecycle, logger *slog.Logger) (*redis.Client, error) {
	if !settings.HasRedis() {
		return nil, nil
	}
	client, err := redis.New(redis.Options{URL: settings.RedisURL.Reveal(), Prefix: settings.RedisPrefix}, lifecycle, logger)
	if err != nil {
		return nil, fmt.Errorf("REDIS_URL: %w", err)
	}
	return client, nil
}
