package deploy_test

import (
	"fmt"
	"net/http"
	"strings"
	"sync"
	"testing"
	"time"

	"github.com/kickgo/kickgo/examples/taskapi/internal/tasks"
	"github.com/kickgo/kickgo/internal/testserver"
)

// An outage is how a server goes away and comes back. A frozen one is like a lost network.
type outage struct{ begin, end func(*testserver.Server) }

var outages = map[string]outage{
	"killed": {(*testserver.Server).Kill, (*testserver.Server).Restart},
	"frozen": {(*testserver.Server).Freeze, (*testserver.Server).Thaw},
}

// With this, a call that waited for the server would outlast the test's patience.
const noTimeout = "TASKAPI_TIMEOUT=1h"

func TestWithoutPostgreSQLCallsFailClearlyAndThenRecover(t *testing.T) {
	t.Parallel()
	for name, outage := range outages {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			postgres := testserver.Postgres(t)
			settings := []string{noTimeout}
			if name == "frozen" {
				settings = append(settings, "TASKAPI_DATABASE_TIMEOUT=") // the default
			}
			startCluster(t, postgres.URL, settings...).survive(outage, postgres, "database_unavailable")
		})
	}
}

func TestWithoutRedisCallsFailClearlyAndThenRecover(t *testing.T) {
	t.Parallel()
	for name, outage := range outages {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			c := startCluster(t, testserver.Database(t), noTimeout)
			c.survive(outage, c.redis, "rate_limit_unavailable")
		})
	}
}

func (c *cluster) survive(o outage, server *testserver.Server, cause string) {
	t := c.t
	apis := c.apis(9)
	task := c.client("ada").create(fields{"title": "Before"})
	for _, api := range apis { // so that each replica has connections to lose
		_, err := api.get(task.ID)
		must(t, err)
	}

	o.begin(server)
	began := time.Now()
	var calls sync.WaitGroup
	for _, api := range apis {
		api.header.Set("X-Request-Id", "refused")
		refused := func(_ tasks.Task, err error) {
			text := fmt.Sprint(err)
			mentions(t, text, `"status":503`, cause)
			if strings.Contains(text, server.Addr) {
				t.Errorf("the caller learns the server's address: %s", text)
			}
		}
		calls.Go(func() { refused(api.get(task.ID)) })
		calls.Go(func() { refused(api.create("During")) })
	}
	for _, replica := range c.replicas {
		calls.Go(func() {
			equal(t, probe(replica, "ready"), http.StatusServiceUnavailable)
			equal(t, probe(replica, "live"), http.StatusOK)
		})
	}
	calls.Wait()
	t.Logf("all calls and probes had failed after %v", time.Since(began))
	c.servedBy("refused", 3)

	o.end(server)
	began = time.Now()
	c.awaitReadiness(http.StatusOK)
	t.Logf("all replicas were ready again after %v", time.Since(began))
	for _, api := range apis {
		_, err := api.create("After")
		must(t, err)
	}
	equal(t, len(c.stored()), 1+len(apis)) // no refused write was applied late
	c.checkUpdatesTravel()
}
