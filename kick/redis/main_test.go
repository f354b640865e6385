package redis_test

import (
	"cmp"
	"context"
	"fmt"
	"os"
	"strings"
	"testing"
	"time"

	goredis "github.com/redis/go-redis/v9"
	"go.uber.org/goleak"

	"github.com/kickgo/kickgo/internal/testapp"
	"github.com/kickgo/kickgo/internal/testserver"
	"github.com/kickgo/kickgo/kick"
	"github.com/kickgo/kickgo/kick/di"
	"github.com/kickgo/kickgo/kick/kicktest"
	"github.com/kickgo/kickgo/kick/redis"
)

// TestMain also holds that nothing that the tests do makes go-redis print past the app's logger.
func TestMain(m *testing.M) {
	printed := &record{}
	goredis.SetLogger(printed)
	goleak.VerifyTestMain(m, goleak.Cleanup(func(status int) {
		if text := printed.String(); text != "" {
			fmt.Println("go-redis printed:", text)
			status = 1
		}
		os.Exit(status)
	}))
}

// patience is how long a test waits for what must happen.
const patience = 30 * time.Second

// shared provides a client, with a prefix and a timeout that a busy machine meets.
func shared(o redis.Options, more ...di.Provider) kick.Module {
	o.Prefix, o.Timeout = cmp.Or(o.Prefix, "test"), cmp.Or(o.Timeout, 10*time.Second)
	return kick.Module{Name: "shared", Providers: append(more, di.Value(o), di.Provide(redis.New))}
}

func resolve[T any](t *testing.T, app *kicktest.App) T {
	t.Helper()
	service, err := di.Resolve[T](app.Container())
	if err != nil {
		t.Fatal(err)
	}
	return service
}

// inspector is a client of the test's own.
func inspector(t *testing.T, server *testserver.Server) *goredis.Client {
	t.Helper()
	client := goredis.NewClient(&goredis.Options{Addr: server.Addr, Protocol: 2})
	t.Cleanup(func() { _ = client.Close() })
	return client
}

func eventually(t *testing.T, what string, holds func() bool) {
	t.Helper()
	for deadline := time.Now().Add(patience); !holds(); time.Sleep(5 * time.Millisecond) {
		if time.Now().After(deadline) {
			t.Fatalf("never saw that %s", what)
		}
	}
}

func awaitReady(t *testing.T, apps ...*kicktest.App) {
	t.Helper()
	for _, app := range apps {
		eventually(t, "the app is ready", func() bool { return app.Container().Health(context.Background()) == nil })
	}
}

// A record collects words and log lines, and can be waited on.
type record struct{ testapp.Log }

func (r *record) add(word string) { _, _ = r.Write([]byte(word + " ")) }

func (r *record) Printf(_ context.Context, format string, args ...any) {
	r.add(fmt.Sprintf(format, args...))
}

func (r *record) String() string { return strings.TrimSpace(r.Log.String()) }

// await returns the text once it has part in it.
func (r *record) await(t *testing.T, part string) string {
	t.Helper()
	eventually(t, part+" came", func() bool { return strings.Contains(r.String(), part) })
	return r.String()
}
