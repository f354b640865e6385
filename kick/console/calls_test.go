package console_test

import (
	"errors"
	"fmt"
	"io"
	"slices"
	"strings"
	"testing"

	"github.com/kickgo/kickgo/internal/expect"
	"github.com/kickgo/kickgo/kick"
	"github.com/kickgo/kickgo/kick/console"
	"github.com/kickgo/kickgo/kick/di"
	"github.com/kickgo/kickgo/kick/kicktest"
)

const path = "/api/v1/notes"

func TestInnerRequestsAreListedUnderTheCallThatMadeThem(t *testing.T) {
	t.Parallel()
	kicktest.EachEra(t, func(t *testing.T, era kicktest.Era) {
		app := newApp(t)
		session := app.As(writer).MCP(era)
		session.ToolNames() // from which the client learns what to mirror
		session.Call[note]("post", note{path})
		calls := ended(t, app)
		find := func(id int) call { return calls[slices.IndexFunc(calls, func(c call) bool { return c.ID == id })] }
		route := calls[slices.IndexFunc(calls, func(c call) bool { return c.Route == path })]
		tool := find(route.Parent)
		got := fmt.Sprintln(find(tool.Parent).Route, tool.Tool, tool.Status, route.Status, route.Subject, route.Body)
		expect.Contains(t, got, `/mcp post 200 201 ada {"text":"posted"}`)
	})
}

func TestARouteToolIsListedOnceWithItsInnerRequest(t *testing.T) {
	t.Parallel()
	app := newApp(t)
	relay(app, calling("add", "tea", writer))
	calls := ended(t, app)
	if len(calls) != 2 || calls[1].Parent != calls[0].ID {
		t.Fatalf("got %+v", calls)
	}
	expect.Contains(t, calls[0].Body, `"method":"tools/call"`)
	expect.Contains(t, fmt.Sprintln(calls[1].Tool, calls[1].URL, calls[1].Body), `add /api/v1/notes {"text":"tea"}`)
}

func TestAFailureIsListedWithTheStatusThatWasSentAndItsCause(t *testing.T) {
	t.Parallel()
	for text, want := range map[string]string{"": "text", "fail": "the store refused [redacted]", "panic": "no ink"} {
		app := newApp(t)
		res := app.As(writer).Do("POST", path, note{text})
		c := ended(t, app)[0]
		if expect.Contains(t, c.Error, want); c.Status != res.Status || res.Status < 400 {
			t.Errorf("%q: listed as %d, and answered %d", text, c.Status, res.Status)
		}
	}
}

func TestCredentialsAreMaskedWhereverTheyAre(t *testing.T) {
	t.Parallel()
	app := newApp(t)
	caller := app.As(writer).WithHeader("Cookie", "id=hidden-1").WithHeader("X-Tenant-Key", "hidden-2").WithHeader("X-Copy", writer).
		WithHeader("Referer", "http://localhost/?code=hidden-3")
	caller.Do("POST", path+"?access_token=hidden%2D4&copy=writer%2Dtoken&page=2",
		`{"text":"hidden-2 hidden-4 writer\u002dtoken","user":{"password":"hidden-5","secrets":["hidden-6"]},"n":9007199254740993}`)
	caller.WithHeader("Content-Type", "application/x-www-form-urlencoded").Do("POST", path, "name=ada&password=hidden-7")
	caller.WithHeader("Content-Type", "text/plain").Do("POST", path, "password=hidden-8")
	caller.Do("POST", path, `{"password":"hidden-9`)
	caller.Do("GET", "/"+writer, nil)
	caller.Do("GET", path+"/shared/hidden%2D10", nil)
	caller.Do("GET", path+"/shared/z9z9", nil)
	listed := fmt.Sprint(ended(t, app))
	expect.Contains(t, listed, "Bearer [redacted]", "page=2", "9007199254740993")
	if strings.Contains(listed, "hidden") || strings.Contains(listed, "z9z9") || strings.Contains(listed, "writer") {
		t.Errorf("a credential is in %s", listed)
	}
}

func TestWhatIsKeptIsBounded(t *testing.T) {
	t.Parallel()
	app, long := boot(t, kick.Config{}, console.Options{Calls: 3}), strings.Repeat("x", 20_000)
	caller := app.As(writer)
	for i := range 100 {
		caller = caller.WithHeader(fmt.Sprint("X-", i), long)
	}
	for range 5 {
		if got := caller.Post[note](path, note{long}); !strings.HasPrefix(got.Text, long) {
			t.Fatal("the route did not get the whole body")
		}
	}
	calls := ended(t, app)
	if size := len(fmt.Sprint(calls[0])); len(calls) != 3 || calls[0].ID != 3 || calls[0].BodySize < len(long) || calls[0].Body != "" || size > 25_000 {
		t.Errorf("%d calls are kept, and the first, %d, has %d bytes", len(calls), calls[0].ID, size)
	}
}

func TestTheListIsLiveUntilShutdown(t *testing.T) {
	t.Parallel()
	app := newApp(t)
	release, _ := di.Resolve[chan struct{}](app.Container())
	next := follow(t, app)
	expectStatuses := func(want string) {
		t.Helper()
		u, err := next()
		var statuses []int
		for _, c := range u.Calls {
			statuses = append(statuses, c.Status)
		}
		if fmt.Sprint(statuses) != want || err != nil {
			t.Errorf("got %v, %v; want %s", statuses, err, want)
		}
	}
	expectStatuses("[]")
	go func() {
		if res, err := app.As(writer).Client().Get("http://localhost" + path + "/slow"); err == nil {
			_ = res.Body.Close()
		}
	}()
	expectStatuses("[0]")
	close(release)
	expectStatuses("[200]")
	if err := app.Shutdown(t.Context()); err != nil {
		t.Fatal(err)
	}
	if _, err := next(); !errors.Is(err, io.EOF) {
		t.Errorf("after shutdown: %v", err)
	}
}
