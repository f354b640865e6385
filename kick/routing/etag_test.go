package routing_test

import (
	"context"
	"io"
	"net/http"
	"strings"
	"sync"
	"testing"

	"github.com/kickgo/kickgo/internal/expect"
	"github.com/kickgo/kickgo/kick"
	"github.com/kickgo/kickgo/kick/kicktest"
	"github.com/kickgo/kickgo/kick/mcp"
	"github.com/kickgo/kickgo/kick/routing"
)

type counter struct {
	Count int          `json:"count"`
	ETag  routing.ETag `json:"etag"`
}

func counterApp(t *testing.T) *kicktest.App {
	t.Helper()
	type write struct {
		IfMatch routing.IfMatch `header:"If-Match" tool:"etag"`
		Count   int             `json:"count"`
	}
	var mu sync.Mutex
	stored := counter{ETag: routing.ETagOf(0)}
	return kicktest.New(t, []kick.Module{{Controllers: table{
		routing.Get("/", func(context.Context, none) (*counter, error) {
			mu.Lock()
			defer mu.Unlock()
			return new(stored), nil
		}, mcp.Tool{Name: "read", Description: "Read."}),
		routing.Put("/", func(_ context.Context, in write) (counter, error) {
			mu.Lock()
			defer mu.Unlock()
			if err := in.IfMatch.Check(stored.ETag); err != nil {
				return counter{}, err
			}
			stored = counter{in.Count, routing.ETagOf(in.Count)}
			return stored, nil
		}, mcp.Tool{Name: "write", Description: "Write."}),
	}.AtRoot()}}, mcp.Adapter(mcp.Options{Name: "test"}))
}

func TestAWriteFromAStaleReadIsRefused(t *testing.T) {
	t.Parallel()
	app := counterApp(t)
	read := app.Do("GET", "/", nil).Header.Get("Etag")
	app.WithHeader("If-Match", "W/"+read).Do("PUT", "/", `{"count":1}`).Problem(412)
	written := app.WithHeader("If-Match", `"other", `+read).WithHeader("If-None-Match", "*").Do("PUT", "/", `{"count":1}`)
	expect.Equal(t, written.Status, 200)
	app.WithHeader("If-Match", read).Do("PUT", "/", `{"count":2}`).Problem(412)
	now := app.WithHeader("If-None-Match", read).Do("GET", "/", nil)
	expect.Equal(t, now.Body+now.Header.Get("Etag"), written.Body+written.Header.Get("Etag"))
}

func TestAToolCallCanReadModifyAndWriteSafely(t *testing.T) {
	t.Parallel()
	kicktest.EachEra(t, func(t *testing.T, era kicktest.Era) {
		session := counterApp(t).MCP(era)
		read := session.Call[counter]("read", nil)
		expect.Equal(t, session.Call[counter]("write", counter{1, read.ETag}).Count, 1)
		stale := session.Do("write", counter{2, read.ETag})
		expect.Equal(t, stale.IsError && strings.Contains(stale.Text, "read it again"), true)
		expect.Equal(t, session.Call[counter]("read", nil).Count, 1)
	})
}

func tagged[Out any](tag routing.ETag, out func() Out) func(context.Context, none) (Out, error) {
	return func(ctx context.Context, _ none) (Out, error) {
		routing.SetETag(ctx, tag)
		return out(), nil
	}
}

func TestAReadOfAVersionThatTheCallerHasIs304(t *testing.T) {
	t.Parallel()
	for _, route := range []routing.Route{
		routing.Get("/", gives(counter{ETag: "v1"})),
		routing.Get("/", gives(struct{ *counter }{&counter{ETag: `"v1"`}})),
		routing.Get("/", tagged("v1", func() []int { return nil })),
		routing.Get("/", tagged("v1", func() string { return "text" })),
		routing.Get("/", tagged("v1", func() routing.File { return routing.File{Content: strings.NewReader("x")} })),
		routing.Get("/", tagged("v1", func() routing.File { return routing.File{Content: io.MultiReader(strings.NewReader("x"))} })),
	} {
		app := appWith(t, route)
		for condition, want := range map[string]int{`"v1"`: 304, `W/"v1"`: 304, `"a,b" , "v1"`: 304, `*`: 304, `"v2"`: 200, `"v1`: 200, `"V1"`: 200} {
			res := app.WithHeader("If-None-Match", condition).Do("GET", "/", nil)
			expect.Equal(t, res.Status, want)
			expect.Equal(t, res.Body == "", want == http.StatusNotModified)
			expect.Equal(t, res.Header.Get("Etag"), `"v1"`)
		}
		expect.Equal(t, app.WithHeader("If-None-Match", `"v1"`).Do("HEAD", "/", nil).Status, 304)
		app.WithHeader("If-Match", `"v2"`).Do("GET", "/", nil).Problem(412)
	}
	for _, route := range []routing.Route{routing.Get("/", gives((*counter)(nil))), routing.Get("/", gives(struct{ *counter }{}))} {
		expect.Equal(t, appWith(t, route).WithHeader("If-None-Match", "*").Do("GET", "/", nil).Status, 200)
	}
}

func TestAnyTextCanBeAnETag(t *testing.T) {
	t.Parallel()
	for _, tag := range []routing.ETag{"7", "a,b", "2027-01-02 15:04", `a"b`, "é\r\nX: y"} {
		sent := appWith(t, routing.Get("/", gives(counter{ETag: tag}))).Do("GET", "/", nil).Header.Get("Etag")
		expect.Equal(t, strings.ContainsAny(sent[1:len(sent)-1], "\" \r\né"), false)
		expect.Equal(t, routing.IfMatch(sent).Check(tag), nil)
		expect.Equal(t, routing.IfMatch(tag).Check(tag), nil)
		expect.Equal(t, routing.IfMatch(sent).Check(tag+"x") != nil, true)
	}
}

func TestAStarAsksWhetherTheResourceExists(t *testing.T) {
	t.Parallel()
	expect.Equal(t, routing.IfMatch("*").Check("v1") == nil && routing.IfMatch("*").Check("") != nil && routing.IfMatch("").Check("") == nil, true)
	expect.Equal(t, routing.IfNoneMatch("*").Check("v1") != nil && routing.IfNoneMatch("*").Check("") == nil && routing.IfNoneMatch("").Check("v1") == nil, true)
}
