package redis_test

import (
	"context"
	"fmt"
	"net/http"
	"strings"
	"sync"
	"sync/atomic"
	"testing"
	"time"

	sdk "github.com/modelcontextprotocol/go-sdk/mcp"

	"github.com/kickgo/kickgo/internal/testserver"
	"github.com/kickgo/kickgo/kick"
	"github.com/kickgo/kickgo/kick/di"
	"github.com/kickgo/kickgo/kick/health"
	"github.com/kickgo/kickgo/kick/kicktest"
	"github.com/kickgo/kickgo/kick/mcp"
	"github.com/kickgo/kickgo/kick/middleware"
	"github.com/kickgo/kickgo/kick/redis"
	"github.com/kickgo/kickgo/kick/routing"
	"github.com/kickgo/kickgo/kick/session"
)

type pages struct{}

type page struct {
	Name string `path:"name"`
}

func (pages) Routes() []routing.Route {
	ok := func(context.Context, routing.None) (string, error) { return "ok", nil }
	free := middleware.RateLimit.Off()
	withSession := func(run func(*session.Session) error) func(context.Context, routing.None) (string, error) {
		return func(ctx context.Context, _ routing.None) (string, error) {
			s := session.Current.Get(ctx)
			err := run(s)
			user, _ := s.Get[string]("user")
			return user, err
		}
	}
	return []routing.Route{
		routing.Get("/limited", ok, mcp.Tool{Name: "limited", Description: "A tool."}),
		routing.Get("/free", ok, free),
		routing.Get("/pages/:name", func(context.Context, page) (string, error) { return "text", nil }, free, mcp.Resource{URI: "pages://{name}"}),
		routing.Post("/login", withSession(func(s *session.Session) error { s.Put("user", "ada"); return nil }), free, session.Load()),
		routing.Post("/logout", withSession((*session.Session).Destroy), free, session.Load()),
		routing.Get("/me", withSession(func(*session.Session) error { return nil }), free, session.Load()),
	}
}

// replica boots an app that shares all that it can.
func replica(t *testing.T, o redis.Options, limits middleware.Limits) *kicktest.App {
	t.Helper()
	module := shared(o, di.Provide(func(c *redis.Client) (*session.Manager, error) {
		return session.New(session.Options{Store: c.Sessions()})
	}))
	module.Controllers = []kick.Mount{kick.Controller("/", func() pages { return pages{} }).Prefix(kick.NoPrefix).Version(kick.NoVersion)}
	return kicktest.New(t, []kick.Module{module}, health.Adapter(health.Options{}),
		middleware.AdapterFrom(func(c *redis.Client) middleware.Options {
			return middleware.Options{RateLimit: limits, Store: c.Counts()}
		}),
		mcp.AdapterFrom(func(c *redis.Client) mcp.Options {
			return mcp.Options{Name: "test", Path: "/mcp", Updates: redis.NewTopic[mcp.Update](c, "resources")}
		}))
}

func perHour(n int) middleware.Rate { return middleware.Rate{Requests: n, Per: time.Hour} }

func TestOneLimitHoldsAcrossReplicas(t *testing.T) {
	t.Parallel()
	o, limits := redis.Options{URL: testserver.Redis(t).URL}, middleware.Limits{PerCaller: perHour(50)}
	var passed, refused atomic.Int32
	var callers sync.WaitGroup
	for range 3 {
		app := replica(t, o, limits)
		for range 40 {
			callers.Go(func() {
				switch app.Do("GET", "/limited", nil).Status {
				case http.StatusOK:
					passed.Add(1)
				case http.StatusTooManyRequests:
					refused.Add(1)
				}
			})
		}
	}
	if callers.Wait(); passed.Load() != 50 || refused.Load() != 70 {
		t.Errorf("%d passed and %d were refused", passed.Load(), refused.Load())
	}
	if text := replica(t, o, limits).MCP(kicktest.Modern).Do("limited", nil).Text; !strings.Contains(text, "rate_limited") {
		t.Errorf("the tool answered %s", text)
	}
	o.Prefix = "another-app"
	replica(t, o, limits).Get[string]("/limited")
}

func TestEveryKeyExpiresAndNamesNobody(t *testing.T) {
	t.Parallel()
	server := testserver.Redis(t)
	app, control := replica(t, redis.Options{URL: server.URL}, middleware.Limits{}), inspector(t, server)
	counts, key := resolve[*redis.Client](t, app).Counts(), strings.Repeat("ada@example.com", 1000)
	for i, window := range []time.Duration{24 * time.Hour, time.Hour} { // as when a deployment shortens it
		if count, left, err := counts.Add(t.Context(), key, window); count != i+1 || left != window || err != nil {
			t.Errorf("got %d, %s, %v", count, left, err)
		}
	}
	cookie, _, _ := strings.Cut(app.Do("POST", "/login", nil).Header.Get("Set-Cookie"), ";")
	_, token, _ := strings.Cut(cookie, "=")
	keys := control.Keys(t.Context(), "*").Val()
	for _, key := range keys {
		if len(key) > 64 || !strings.HasPrefix(key, "test:") || strings.Contains(key, token) || control.PTTL(t.Context(), key).Val() == -1 {
			t.Errorf("the key %.100s", key)
		}
	}
	if len(keys) < 2 {
		t.Errorf("the keys are %q", keys)
	}
	eventually(t, "a count began again", func() bool {
		count, _, _ := counts.Add(t.Context(), key, time.Millisecond)
		return count == 1
	})
}

func TestCountWhoseAnswerIsLostIsNotMadeTwice(t *testing.T) {
	t.Parallel()
	server := testserver.Redis(t)
	link := newRelay(t, server.Addr)
	counts := resolve[*redis.Client](t, kicktest.New(t, []kick.Module{shared(redis.Options{URL: "redis://" + link.addr + "?max_retries=3"})})).Counts()
	for i, lost := range []bool{false, true, false} {
		link.loseAnswer.Store(lost)
		if count, _, err := counts.Add(t.Context(), "key", time.Hour); lost != (err != nil) || !lost && count != i+1 {
			t.Errorf("call %d got %d, %v", i+1, count, err)
		}
	}
}

func TestSessionIsKnownToEveryReplicaUntilOneEndsIt(t *testing.T) {
	t.Parallel()
	server := testserver.Redis(t)
	o := redis.Options{URL: server.URL}
	a, b := replica(t, o, middleware.Limits{}), replica(t, o, middleware.Limits{})
	cookie, _, _ := strings.Cut(a.Do("POST", "/login", nil).Header.Get("Set-Cookie"), ";")
	a, b = a.WithHeader("Cookie", cookie), b.WithHeader("Cookie", cookie)
	before := b.Get[string]("/me")
	b.Post[string]("/logout", nil)
	if after := a.Get[string]("/me"); before != "ada" || after != "" {
		t.Errorf("the user was %q, and then %q", before, after)
	}
	server.Kill()
	a.Do("GET", "/me", nil).Problem(503)
}

func TestCallsFailClearlyWhileRedisIsAwayAndThenRecover(t *testing.T) {
	t.Parallel()
	for name, fault := range map[string]struct{ begin, end func(*testserver.Server) }{
		"killed": {(*testserver.Server).Kill, (*testserver.Server).Restart},
		"frozen": {(*testserver.Server).Freeze, (*testserver.Server).Thaw},
	} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			server := testserver.Redis(t)
			app := replica(t, redis.Options{URL: server.URL, Timeout: time.Second}, middleware.Limits{PerAddress: perHour(1000), PerCaller: perHour(1000)})
			fault.begin(server)

			var callers sync.WaitGroup
			for range 200 { // more than there are connections
				callers.Go(func() {
					if res := app.Do("GET", "/limited", nil); res.Status != 503 || !strings.Contains(res.Body, "rate limit could not be checked") || strings.Contains(res.Body, server.Addr) {
						t.Errorf("got %d %s", res.Status, res.Body)
					}
				})
			}
			callers.Wait()
			for _, era := range []kicktest.Era{kicktest.Modern, kicktest.Legacy} {
				if result := app.MCP(era).Do("limited", nil); !result.IsError || !strings.Contains(result.Text, "rate_limit_unavailable") {
					t.Errorf("on %s the tool answered %s", era, result.Text)
				}
			}
			app.Get[string]("/free")
			if status := app.Do("GET", "/health/ready", nil).Status; status != 503 {
				t.Errorf("readiness is %d", status)
			}

			fault.end(server)
			eventually(t, "the app is ready", func() bool { return app.Do("GET", "/health/ready", nil).Status == 200 })
			app.Get[string]("/limited")
		})
	}
}

func TestWrongCredentialsAreLimitedAcrossReplicas(t *testing.T) {
	t.Parallel()
	o := redis.Options{URL: testserver.Redis(t).URL}
	var apps [2]*kicktest.App
	for i := range apps {
		apps[i] = kicktest.New(t, []kick.Module{shared(o)},
			mcp.Adapter(mcp.Options{Name: "test", Path: "/mcp", Auth: &mcp.Auth{Validate: func(string) bool { return false }}}),
			middleware.AdapterFrom(func(c *redis.Client) middleware.Options {
				return middleware.Options{RateLimit: middleware.Limits{PerAddress: perHour(4)}, Store: c.Counts()}
			})).As("wrong")
	}
	var got []int
	for i := range 8 {
		got = append(got, apps[i%2].Do("POST", "/mcp", "{}").Status)
	}
	if want := "[401 401 401 401 401 429 429 429]"; fmt.Sprint(got) != want { // the first replica learns from the fifth
		t.Errorf("got %v, want %s", got, want)
	}
}

// watch subscribes to pages, and records the URI of each notice.
func watch(t *testing.T, app *kicktest.App, era kicktest.Era, names ...string) *record {
	t.Helper()
	told := &record{}
	client := app.MCP(era, func(o *sdk.ClientOptions) {
		o.ResourceUpdatedHandler = func(_ context.Context, r *sdk.ResourceUpdatedNotificationRequest) { told.add(r.Params.URI) }
	})
	for _, name := range names {
		client.Subscribe("pages://" + name)
	}
	return told
}

func TestUpdateReachesEachSubscriberOnItsHostOnce(t *testing.T) {
	t.Parallel()
	kicktest.EachEra(t, func(t *testing.T, era kicktest.Era) {
		o := redis.Options{URL: testserver.Redis(t).URL}
		a, b := replica(t, o, middleware.Limits{}), replica(t, o, middleware.Limits{})
		here, there := watch(t, a.WithHost("acme.test"), era, "x"), watch(t, b.WithHost("acme.test"), era, "x")
		other := watch(t, b.WithHost("globex.test"), era, "x")
		server := resolve[*mcp.Server](t, a)
		for i, host := range []string{"Acme.test:8443", "acme.test", ""} {
			server.ResourceUpdatedOn(host, "pages://unwatched")
			server.ResourceUpdatedOn(host, "pages://x")
			want := strings.TrimSpace(strings.Repeat("pages://x ", i+1))
			here.await(t, want)
			there.await(t, want)
		}
		other.await(t, "pages://x")
		for _, app := range []*kicktest.App{a, b} { // whatever was on its way has come by then
			if err := app.Shutdown(t.Context()); err != nil {
				t.Fatal(err)
			}
		}
		if got := fmt.Sprint(strings.Count(here.String(), "//"), strings.Count(there.String(), "//"), strings.Count(other.String(), "//")); got != "3 3 1" {
			t.Errorf("notices here, there and on another host: %s", got)
		}
	})
}

func TestAfterAnOutageSubscribersAreToldOfAllThatTheyWatch(t *testing.T) {
	t.Parallel()
	kicktest.EachEra(t, func(t *testing.T, era kicktest.Era) {
		server := testserver.Redis(t)
		o := redis.Options{URL: server.URL}
		a, b := replica(t, o, middleware.Limits{}), replica(t, o, middleware.Limits{})
		here, there := watch(t, a, era, "x"), watch(t, b, era, "x", "y")
		server.Kill()
		resolve[*mcp.Server](t, a).ResourceUpdated(t.Context(), "pages://x")
		here.await(t, "pages://x")
		server.Restart()
		there.await(t, "pages://x")
		there.await(t, "pages://y")
	})
}
