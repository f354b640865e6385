package app_test

import (
	"net/http"
	"strings"
	"testing"

	"github.com/kickgo/kickgo/examples/taskapi/internal/assistant"
	"github.com/kickgo/kickgo/examples/taskapi/internal/tasks"
	"github.com/kickgo/kickgo/kick/ai"
	"github.com/kickgo/kickgo/kick/ai/aitest"
	"github.com/kickgo/kickgo/kick/di"
	"github.com/kickgo/kickgo/kick/kicktest"
)

var stateKey = strings.Repeat("k", 32)

// replicas returns two services that share PostgreSQL and Redis.
func replicas(t *testing.T, redis *server, limit string) (a, b *kicktest.App) {
	vars := postgres.vars(t)
	vars["REDIS_URL"], vars["TASKAPI_STATE_KEY"], vars["TASKAPI_RATE_LIMIT"], vars["TASKAPI_ADDRESS_RATE_LIMIT"] = redis.URL, stateKey, limit, "0"
	both := pair(t, vars)
	eventually(t, func() bool { return ready(both[0]) && ready(both[1]) })
	return both[0], both[1]
}

func TestReplicasShareTheFeedAndResourceNotices(t *testing.T) {
	t.Parallel()
	a, b := replicas(t, redisServer(t), "0")
	here, there := watch(t, a), watch(t, b)
	create(a.As("bob-token"), fields{"title": "Not hers"})
	task := create(a, fields{"title": "Tea"})
	a.Patch[tasks.Task](pathOf(task), fields{"done": true})
	for _, next := range []func() string{here, there} {
		equal(t, next(), `event: created data: {"ids":[2]}`)
		equal(t, next(), `event: updated data: {"ids":[2]}`)
	}
	hears(t, b, a, kicktest.Modern, task)
}

func TestAfterAGapInRedisWatchersStartAgain(t *testing.T) {
	t.Parallel()
	redis := redisServer(t)
	a, b := replicas(t, redis, "0")
	next := watch(t, b)
	redis.Kill()
	create(a, fields{"title": "Unheard"})
	redis.Restart()
	for next() != "" { //nolint:revive // the notice may have waited, but the stream must end
	}
}

func TestReplicasShareARateLimitAndTheirQuestions(t *testing.T) {
	t.Parallel()
	a, b := replicas(t, redisServer(t), "3")
	create(a, fields{"title": "Tea", "done": true})
	equal(t, agree(b, a.Do(http.MethodPost, deleteDone, nil)).Status, http.StatusOK)
	b.Do(http.MethodGet, tasks.Path, nil).Problem(429)
	equal(t, a.As("bob-token").MCP(kicktest.Legacy).SDK.ID(), "") // no session
}

func TestAStatelessAssistantRefusesAConversation(t *testing.T) {
	t.Parallel()
	ada := startWith(t, env{
		"TASKAPI_TOKENS": users, "TASKAPI_STATELESS": "true", "TASKAPI_STATE_KEY": stateKey, "TASKAPI_AI_PROVIDER": "openai", "TASKAPI_AI_MODEL": "scripted",
	}, di.Value[ai.Provider](aitest.Script())).As("ada-token")
	equal(t, ada.Do(http.MethodPost, assistant.Path, fields{"message": "Hello", "conversation": "c"}).Problem(422).Errors[0].Field, "conversation")
}
