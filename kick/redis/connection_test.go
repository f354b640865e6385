package redis_test

import (
	"path/filepath"
	"strings"
	"testing"
	"time"

	"github.com/kickgo/kickgo/internal/testserver"
	"github.com/kickgo/kickgo/kick"
	"github.com/kickgo/kickgo/kick/kicktest"
	"github.com/kickgo/kickgo/kick/redis"
)

func TestMessagesTravelOverTLSAndUnixSockets(t *testing.T) {
	t.Parallel()
	server := testserver.Redis(t, "--requirepass", "secret", "--unixsocket", "socket")
	eventually(t, "Redis answers", func() bool { return strings.Contains(inspector(t, server).Ping(t.Context()).String(), "NOAUTH") })
	a := newPeer(t, redis.Options{URL: "rediss://:secret@" + newTLSRelay(t, server.Addr).addr + "/2?skip_verify=true"})
	b := newPeer(t, redis.Options{URL: "unix://:secret@" + filepath.Join(server.Dir, "socket") + "?db=2"})
	a.say("there")
	b.hears(t, "there")
	b.say("back")
	a.hears(t, "back")
}

func TestAServerWithAnUntrustedCertificateIsNotUsed(t *testing.T) {
	t.Parallel()
	url := "rediss://" + newTLSRelay(t, testserver.Redis(t).Addr).addr
	if said, _ := report(t, redis.Options{URL: url, Prefix: "test", Timeout: patience}); !strings.Contains(said, "x509: ") {
		t.Error(said)
	}
}

func TestAConnectionThatRedisClosedWhileIdleFailsNoCall(t *testing.T) {
	t.Parallel()
	server := testserver.Redis(t)
	plain, secure := newRelay(t, server.Addr), newTLSRelay(t, server.Addr)
	for url, relay := range map[string]*relay{"redis://" + plain.addr: plain, "rediss://" + secure.addr + "?skip_verify=true": secure} {
		counts := resolve[*redis.Client](t, kicktest.New(t, []kick.Module{shared(redis.Options{URL: url})})).Counts()
		if err := inspector(t, server).ClientKillByFilter(t.Context(), "TYPE", "normal").Err(); err != nil {
			t.Fatal(err)
		}
		eventually(t, "the connection has closed", func() bool { return relay.open.Load() == 0 })
		if _, _, err := counts.Add(t.Context(), "ada", time.Minute); err != nil {
			t.Errorf("%s: %v", url, err)
		}
	}
}
