package deploy_test

import (
	"net"
	"net/http"
	"os/exec"
	"testing"

	"github.com/kickgo/kickgo/internal/testserver"
)

// A cluster is three taskapi processes behind nginx.
type cluster struct {
	*proxy
	replicas [3]*testserver.Server
	redis    *testserver.Server
	database string
}

// startCluster uses the settings of the deployment guide. Further ones replace those.
func startCluster(t *testing.T, database string, settings ...string) *cluster {
	t.Helper()
	c := &cluster{redis: testserver.Redis(t), database: database}
	program, err := build()
	must(t, err)
	var addrs [3]string
	for i := range c.replicas {
		replica := testserver.Start(t, func(addr string) *exec.Cmd {
			host, port, _ := net.SplitHostPort(addr)
			cmd := exec.Command(program)
			cmd.Env = append([]string{
				"HOST=" + host, "PORT=" + port, "DATABASE_URL=" + database, "REDIS_URL=" + c.redis.URL,
				"TASKAPI_STATE_KEY=the same 32 bytes on each replica", "TASKAPI_TOKENS=ada:" + token, "TASKAPI_TRUSTED_PROXIES=127.0.0.1",
				"TASKAPI_RATE_LIMIT=1000000", "TASKAPI_ADDRESS_RATE_LIMIT=1000000",
				"TASKAPI_DATABASE_TIMEOUT=1h", // which neither a busy machine nor a killed server may run into
			}, settings...)
			return cmd
		})
		t.Cleanup(func() {
			if t.Failed() {
				t.Logf("replica %s:\n%s", replica.Addr, tail(replica.Output()))
			}
		})
		c.replicas[i], addrs[i] = replica, replica.Addr
	}
	c.proxy = startProxy(t, addrs)
	c.awaitReadiness(http.StatusOK)
	return c
}

// awaitReadiness asks each replica directly, as an orchestrator does.
func (c *cluster) awaitReadiness(status int) {
	c.t.Helper()
	for _, replica := range c.replicas {
		eventually(c.t, replica.Addr+" answered readiness with "+http.StatusText(status), func() bool { return probe(replica, "ready") == status })
	}
}

func probe(replica *testserver.Server, name string) (status int) {
	client := http.Client{Timeout: patience, Transport: &http.Transport{DisableKeepAlives: true}}
	res, err := client.Get(replica.URL + "/health/" + name)
	if err != nil {
		return 0
	}
	defer res.Body.Close()
	return res.StatusCode
}
