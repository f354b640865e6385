package redis_test

import (
	"context"
	"fmt"
	"os/exec"
	"strings"
	"testing"
	"time"

	"github.com/kickgo/kickgo/internal/testserver"
	"github.com/kickgo/kickgo/kick"
	"github.com/kickgo/kickgo/kick/di"
	"github.com/kickgo/kickgo/kick/middleware"
	"github.com/kickgo/kickgo/kick/redis"
)

// report returns all that a boot and a readiness check have to say, and whether boot failed.
func report(t *testing.T, o redis.Options) (said string, failed bool) {
	t.Helper()
	var log record
	app, err := kick.Config{Logger: log.Logger()}.Bootstrap([]kick.Module{{Providers: []di.Provider{di.Value(o), di.Provide(redis.New)}}})
	if err != nil {
		return err.Error() + log.String(), true
	}
	return fmt.Sprint(app.Container().Health(t.Context()), app.Shutdown(t.Context()), log.String()), false
}

func TestMistakesStopBootAndNeverShowThePassword(t *testing.T) {
	t.Parallel()
	addr := testserver.Redis(t, "--requirepass", "7355608").Addr
	for _, c := range []struct{ url, want string }{
		{"", "not a Redis URL"},
		{addr, "not a Redis URL"},
		{"http://:7355608@" + addr, "not a Redis URL"},
		{"redis://:7355608%zz@" + addr, "percent-encode"},
		{"redis://:1/7355608@" + addr, "percent-encode"},
		{"redis://:1?7355608@" + addr, "percent-encode"},
		{"redis://:7355608#x@" + addr, "percent-encode"},
		{"redis://:7355608x@" + addr, "WRONGPASS"},
		{"redis://:password@" + addr, "invalid username-password pair"}, // a gap in those words would show it
		{"redis://" + addr, "NOAUTH"},
		{"redis://:7355608@" + addr + "/99", "DB index"},
	} {
		if said, failed := report(t, redis.Options{URL: c.url, Prefix: "test", Timeout: patience}); !failed || !strings.Contains(said, c.want) || strings.Contains(said, "7355608") {
			t.Errorf("%s: %s", c.url, said)
		}
	}
	said, _ := report(t, redis.Options{URL: "redis://" + addr, Timeout: 5})
	if !strings.Contains(said, "Prefix is required") || !strings.Contains(said, "Timeout is 5ns") || !strings.Contains(said, "boot_test.go:") {
		t.Error(said)
	}
}

func TestPasswordThatTheServerQuotesIsNotShown(t *testing.T) {
	t.Parallel()
	server := testserver.Redis(t, "--rename-command", "HELLO", "", "--rename-command", "AUTH", "")
	for _, password := range []string{"7355608", strings.Repeat("7355608", 30)} { // of which it quotes a part
		if said, _ := report(t, redis.Options{URL: "redis://:" + password + "@" + server.Addr, Prefix: "test", Timeout: patience}); !strings.Contains(said, "unknown command") || strings.Contains(said, "7355608") {
			t.Error(said)
		}
	}
}

func TestAppBootsWhileRedisIsDownAndJoinsWhenItComes(t *testing.T) {
	t.Parallel()
	server := testserver.Redis(t, "--requirepass", "7355608")
	server.Kill()
	o := redis.Options{URL: "redis://:7355608@" + server.Addr}
	a, b := newPeer(t, o), newPeer(t, o)
	said := fmt.Sprint(a.Container().Health(t.Context()))
	if !strings.Contains(said, "connection refused") || strings.Contains(said+a.log.await(t, "starting without Redis"), "7355608") {
		t.Errorf("readiness says %s, and the log %s", said, a.log.String())
	}
	server.Restart()
	awaitReady(t, a.App, b.App)
	a.say("after")
	b.hears(t, "MISSED after")
}

func TestRedisThatTakesNoWritesFailsReadiness(t *testing.T) {
	t.Parallel()
	server := testserver.Redis(t)
	a := newPeer(t, redis.Options{URL: server.URL})
	if err := inspector(t, server).ConfigSet(t.Context(), "maxmemory", "1").Err(); err != nil {
		t.Fatal(err)
	}
	if said := fmt.Sprint(a.Container().Health(t.Context())); !strings.Contains(said, "OOM") {
		t.Errorf("readiness says %s", said)
	}
}

func TestShutdownKeepsItsDeadlineWhileRedisIsFrozen(t *testing.T) {
	t.Parallel()
	server := testserver.Redis(t)
	a, err := kick.Config{Logger: new(record).Logger()}.Bootstrap([]kick.Module{shared(redis.Options{URL: server.URL, Timeout: time.Hour},
		di.Provide(func(c *redis.Client) *redis.Topic[note] { return redis.NewTopic[note](c, "notes") }))})
	if err != nil {
		t.Fatal(err)
	}
	server.Freeze()
	defer server.Thaw()
	ctx, cancel := context.WithTimeout(t.Context(), 50*time.Millisecond)
	defer cancel()
	if a.Shutdown(ctx) == nil {
		t.Error("it did not say that it was cut short")
	}
}

func TestOnlyAnAppThatImportsThisPackageLinksGoRedis(t *testing.T) {
	t.Parallel()
	for packages, unwanted := range map[string]string{".. ../mcp ../middleware ../session": "go-redis", ".": "go-sdk"} {
		out, err := exec.CommandContext(t.Context(), "go", append([]string{"list", "-deps"}, strings.Fields(packages)...)...).Output()
		if err != nil || strings.Contains(string(out), unwanted) {
			t.Errorf("%s link %s: %v", packages, unwanted, err)
		}
	}
}

func TestTheRightsThatTheGuideListsAreEnough(t *testing.T) {
	t.Parallel()
	server := testserver.Redis(t)
	rights := strings.Fields("on >secret ~test:* &test:* +@connection +get +set +del +incr +pttl +pexpire +eval +evalsha +publish +subscribe")
	if err := inspector(t, server).ACLSetUser(t.Context(), "app", rights...).Err(); err != nil {
		t.Fatal(err)
	}
	app := replica(t, redis.Options{URL: "redis://app:secret@" + server.Addr + "/1"}, middleware.Limits{PerCaller: perHour(1)})
	app.Get[string]("/limited")
	app.Post[string]("/login", nil)
	app.Post[string]("/logout", nil)
	awaitReady(t, app)
}
