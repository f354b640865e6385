package config

import (
	"fmt"
	"regexp"
	"strings"

	"github.com/kickgo/kickgo/kick/config"
)

const minStateKey = 32 // bytes

var redisScheme = regexp.MustCompile(`^(?i:redis|rediss|unix)://`)

// Replicas are the settings that let several processes act as one service.
type Replicas struct {
	// RedisURL shares rate limits, resource notices and the feed among those with one RedisPrefix.
	RedisURL    config.Secret `env:"REDIS_URL"`
	RedisPrefix string        `env:"TASKAPI_REDIS_PREFIX" default:"taskapi"`
	// StatelessSetting is read through [Replicas.Stateless].
	StatelessSetting *bool `env:"TASKAPI_STATELESS"`
	// StateKey signs a question, so that another replica can take its answer.
	StateKey config.Secret `env:"TASKAPI_STATE_KEY"`
}

// HasRedis reports whether there is a Redis to share through.
func (r Replicas) HasRedis() bool { return r.RedisURL.Reveal() != "" }

// Stateless reports whether a caller's next request may go to another process.
func (r Replicas) Stateless() bool {
	if r.StatelessSetting != nil {
		return *r.StatelessSetting
	}
	return r.HasRedis()
}

// checkReplicas refuses what would work on one process, and fail now and then on several.
func (s *Settings) checkReplicas(found *faults) {
	const makeKey = "give each replica the same one, as from openssl rand -hex 32"
	several, key := s.HasRedis() || s.Stateless(), s.StateKey.Reveal()
	found.refuse(s.HasRedis() && !redisScheme.MatchString(s.RedisURL.Reveal()), "REDIS_URL", "is not a URL such as redis://host:6379 or rediss://user:password@host")
	found.refuse(key == "" && s.Stateless(), "TASKAPI_STATE_KEY", "is required for stateless replicas, or only the one that asks a question could take its answer: "+makeKey)
	found.refuse(key != "" && len(key) < minStateKey, "TASKAPI_STATE_KEY", fmt.Sprintf("needs at least %d bytes: %s", minStateKey, makeKey))
	found.refuse(several && strings.TrimSpace(s.DatabaseURL.Reveal()) == "", "DATABASE_URL", "is required for replicas, or each would keep tasks of its own")
	found.refuse(several && s.Database.IsPostgres() && s.NeedsLocalToken(), "TASKAPI_TOKENS", "or TASKAPI_ISSUER is required for replicas, or each would make a token of its own")
}
