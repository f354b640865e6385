package deploy_test

import (
	"context"
	"fmt"
	"net/http"
	"strings"
	"sync"
	"sync/atomic"
	"testing"

	sdk "github.com/modelcontextprotocol/go-sdk/mcp"

	"github.com/kickgo/kickgo/examples/taskapi/internal/tasks"
	"github.com/kickgo/kickgo/internal/testserver"
)

func TestAQuestionAskedByOneReplicaIsAnsweredAtAnother(t *testing.T) {
	t.Parallel()
	c := startCluster(t, testserver.Database(t))
	ada := c.client("ada")
	done := ada.create(fields{"title": "Tea", "done": true})

	caller := c.client("handshake")
	session := caller.connect(modern, &sdk.ClientOptions{ElicitationHandler: func(ctx context.Context, question *sdk.ElicitRequest) (*sdk.ElicitResult, error) {
		caller.header.Set("X-Request-Id", "answer")
		return agree(ctx, question)
	}})
	caller.header.Set("X-Request-Id", "question")
	text, err := session.call(&sdk.CallToolParams{Name: "delete_done_tasks"})
	must(t, err)

	equal(t, text, fmt.Sprintf(`{"deleted":[%d],"remaining":0}`, done.ID))
	equal(t, ada.do(http.MethodGet, pathOf(done.ID), nil).status, http.StatusNotFound)
	if asker, taker := c.servedBy("question", 1)[0], c.servedBy("answer", 1)[0]; asker == taker {
		t.Errorf("%s both asked and took the answer", asker)
	}
}

func TestOneRateLimitHoldsExactlyAcrossAllReplicas(t *testing.T) {
	t.Parallel()
	const limit, callers, each = 40, 6, 20
	c := startCluster(t, testserver.Database(t), fmt.Sprint("TASKAPI_RATE_LIMIT=", limit))
	var passed atomic.Int32
	var running sync.WaitGroup
	for _, api := range c.apis(callers) {
		running.Go(func() {
			for range each {
				switch _, err := api.create("Tea"); {
				case err == nil:
					passed.Add(1)
				case !strings.Contains(err.Error(), "rate_limited"):
					t.Errorf("%s: %v", api.name, err)
				}
			}
		})
	}
	running.Wait()
	equal(t, passed.Load(), limit)
	equal(t, len(c.stored()), limit)
	for _, kind := range kinds {
		c.servedBy(kind, 3)
	}
}

// listen opens a 2026-07-28 listen stream, and returns once the subscription is acknowledged.
// go-sdk's client does not tell when that is.
func (c *client) listen(uri string) (notices <-chan string, hangUp func()) {
	c.t.Helper()
	for name, value := range map[string]string{
		"Content-Type": "application/json", "Accept": "application/json, text/event-stream", "Mcp-Protocol-Version": modern, "Mcp-Method": "subscriptions/listen",
	} {
		c.header.Set(name, value)
	}
	notices, hangUp = c.stream(http.MethodPost, "/_mcp/messages", fmt.Sprintf(`{"jsonrpc":"2.0","id":1,"method":"subscriptions/listen","params":{
		"notifications":{"resourceSubscriptions":[%q]},
		"_meta":{"io.modelcontextprotocol/protocolVersion":%q,"io.modelcontextprotocol/clientCapabilities":{}}}}`, uri, modern))
	mentions(c.t, receive(c.t, "the acknowledgement", notices), "notifications/subscriptions/acknowledged", uri)
	return notices, hangUp
}

func (c *client) watch() (events <-chan string, hangUp func()) {
	c.t.Helper()
	events, hangUp = c.stream(http.MethodGet, tasks.Path+"/events", "")
	equal(c.t, receive(c.t, "the feed's first event", events), `{"ids":[]}`)
	return events, hangUp
}

func TestAnUpdateOnOneReplicaReachesListenersOnTheOthers(t *testing.T) {
	t.Parallel()
	c := startCluster(t, testserver.Database(t))
	c.checkUpdatesTravel()
}

// checkUpdatesTravel has a listener and a watcher on each replica hear of an update on each.
func (c *cluster) checkUpdatesTravel() {
	t := c.t
	t.Helper()
	task := c.client("ada").create(fields{"title": "Tea"})
	uri, ids := fmt.Sprint("tasks://", task.ID), fmt.Sprintf(`{"ids":[%d]}`, task.ID)
	var notices, events [3]<-chan string
	var hangUps [6]func()
	for i := range 3 {
		notices[i], hangUps[i] = c.client("listener").listen(uri)
	}
	for i := range 3 {
		events[i], hangUps[3+i] = c.client("watcher").watch()
	}
	writer := c.client("writer")
	for priority := range 3 {
		equal(t, writer.do(http.MethodPatch, pathOf(task.ID), fields{"priority": priority}).status, http.StatusOK)
		for i := range 3 {
			mentions(t, receive(t, "a notice", notices[i]), "notifications/resources/updated", uri)
			equal(t, receive(t, "an event", events[i]), ids)
		}
	}
	for _, hangUp := range hangUps {
		hangUp()
	}
	for _, name := range []string{"listener", "watcher", "writer"} {
		c.servedBy(name, 3)
	}
}
