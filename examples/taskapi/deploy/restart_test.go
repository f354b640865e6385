package deploy_test

import (
	"errors"
	"net/http"
	"slices"
	"strings"
	"testing"

	"github.com/kickgo/kickgo/internal/testserver"
)

func TestARollingRestartUnderLoadFailsNoCall(t *testing.T) {
	t.Parallel()
	c := startCluster(t, testserver.Database(t))
	var feeds [3]<-chan string
	for i := range feeds {
		feeds[i], _ = c.client("watcher").watch()
	}
	ended := make(chan struct{})
	for _, feed := range feeds {
		go func() {
			for range feed { // only its end matters
			}
			ended <- struct{}{}
		}()
	}

	load := c.startLoad()
	load.addQuestions()
	for _, replica := range c.replicas {
		replica.Stop()
		receive(t, "the end of a replica's stream", ended)
		load.goOn()
		replica.Restart()
		eventually(t, "the replica was ready", func() bool { return probe(replica, "ready") == http.StatusOK })
	}
	load.goOn()
	load.finish()
	must(t, errors.Join(load.failures...))
	equal(t, len(c.stored()), len(load.acknowledged))
	c.servedBy("questioned", 3)

	for _, replica := range c.replicas {
		for _, kind := range kinds {
			if !slices.ContainsFunc(c.tried(kind), func(tried []string) bool { return len(tried) > 1 && tried[0] == replica.Addr }) {
				t.Errorf("nginx passed no %s call on from %s", kind, replica.Addr)
			}
		}
	}
}

func TestEveryAcknowledgedWriteOutlivesAKilledReplica(t *testing.T) {
	t.Parallel()
	c := startCluster(t, testserver.Database(t))
	load := c.startLoad()
	for _, replica := range c.replicas {
		replica.Kill()
		load.goOn()
		replica.Restart()
		load.goOn()
	}
	load.finish()
	for _, err := range load.failures { // of the calls that a replica had been sent when it died
		if !strings.Contains(err.Error(), "Bad Gateway") {
			t.Error(err)
		}
	}
}

func TestEveryAcknowledgedWriteOutlivesAKilledPostgreSQL(t *testing.T) {
	t.Parallel()
	postgres := testserver.Postgres(t)
	c := startCluster(t, postgres.URL)
	load := c.startLoad()
	postgres.Kill()
	postgres.Restart()
	load.goOn()
	load.finish()
	for _, err := range load.failures {
		if !strings.Contains(err.Error(), "database_unavailable") && !strings.Contains(err.Error(), "outcome_unknown") {
			t.Fatal(err)
		}
	}
}
