package routing_test

import (
	"context"
	"fmt"
	"net/http"
	"net/url"
	"strings"
	"testing"

	"pgregory.net/rapid"

	"github.com/kickgo/kickgo/internal/expect"
	"github.com/kickgo/kickgo/kick"
	"github.com/kickgo/kickgo/kick/kicktest"
	"github.com/kickgo/kickgo/kick/routing"
)

type pathID struct {
	ID string `path:"id"`
}

type pathRest struct {
	Rest string `path:"*"`
}

func tasksApp(t *testing.T) *kicktest.App {
	id := func(_ context.Context, p pathID) (string, error) { return "id " + p.ID, nil }
	return appWith(t, routing.Get("/tasks/:id", id), routing.Delete("/tasks/:id", id), routing.Get("/tasks/export", gives("export")),
		routing.Get("/café/:id/menu", id), routing.Post(`/tasks\:purge`, gives("purge")), routing.Get("/admin", gives("admin")),
		routing.Get("/files/*", func(_ context.Context, p pathRest) (string, error) { return "rest " + p.Rest, nil }))
}

func TestAPathParameterIsDecodedExactlyOnce(t *testing.T) {
	t.Parallel()
	app := tasksApp(t)
	check := func(id string) bool {
		return app.Do("GET", "/tasks/"+url.PathEscape(id), nil).Body == "id "+id && app.Do("GET", "/café/"+url.PathEscape(id)+"/menu", nil).Body == "id "+id
	}
	for _, id := range []string{"../admin", "a?x=1", "a b", "a/b", "50%", "é", "%2F", "a/%41", "a+b"} {
		if !check(id) {
			t.Errorf("%q did not arrive as it was sent", id)
		}
	}
	rapid.Check(t, func(rt *rapid.T) {
		if id := "x" + rapid.StringOf(rapid.RuneFrom([]rune(`/%2Ff.:*?#;é \`))).Draw(rt, "id"); !check(id) {
			rt.Errorf("%q did not arrive as it was sent", id)
		}
	})
}

func TestHowAPathIsEscapedDoesNotChangeItsRoute(t *testing.T) {
	t.Parallel()
	app := tasksApp(t)
	for path, want := range map[string]string{
		"/tasks/export": "export", "/tasks/%65xport": "export", "/caf%c3%a9/1/menu": "id 1", "/caf%c3%a9/a%2fb/menu": "id a/b",
		"/files/a/b%20c": "rest a/b c", "/files/a%2Fb/50%25": "rest a/b/50%",
	} {
		expect.Equal(t, app.Do("GET", path, nil).Body, want)
	}
	expect.Equal(t, app.Do("POST", "/tasks:purge", nil).Body, "purge")
}

func TestAPathThatFitsNoPatternIs404(t *testing.T) {
	t.Parallel()
	app := tasksApp(t)
	for _, path := range []string{"/tasks/1/x", "/tasks/", "/tasks/..", "/tasks/%2e%2e", "/tasks/../admin", "/café//menu", "/tasks%2F1", "/files/a/../b", "/files/..%2Fb", "/tasks/1/%00"} {
		if res := app.Do("GET", path, nil); res.Status != http.StatusNotFound {
			t.Errorf("%s: got %d %s", path, res.Status, res.Body)
		}
	}
	expect.Equal(t, strings.HasSuffix(app.Do("GET", "/tasks/1/", nil).Problem(http.StatusNotFound).Detail, "leave out the slash at its end"), true)
}

func TestAWrongMethodIs405AndOptionsListsTheRightOnes(t *testing.T) {
	t.Parallel()
	app := tasksApp(t)
	wrong, options := app.Do("PUT", "/tasks/1", nil), app.Do("OPTIONS", "/tasks/1", nil)
	wrong.Problem(http.StatusMethodNotAllowed)
	expect.Equal(t, options.Status, http.StatusNoContent)
	expect.Equal(t, wrong.Header.Get("Allow"), "DELETE, GET, HEAD, OPTIONS")
	expect.Equal(t, options.Header.Get("Allow"), "DELETE, GET, HEAD, OPTIONS")
}

func TestAGetRouteAnswersHeadWithoutABody(t *testing.T) {
	t.Parallel()
	res := tasksApp(t).Do("HEAD", "/tasks/1", nil)
	expect.Equal(t, fmt.Sprintf("%d %s %q", res.Status, res.Header.Get("Content-Type"), res.Body), `200 text/plain; charset=utf-8 ""`)
}

type shelf struct{}

func (s shelf) Routes() []routing.Route {
	return []routing.Route{
		routing.Get("/a", s.List, routing.Summary("Lists"), routing.Tags("c", "a"), Owner("route")),
		routing.Put("/b", s.List, routing.Name("replace")),
		routing.Patch("/c", func(ctx context.Context, _ none) (string, error) { return routing.RouteOf(ctx).String(), nil }),
	}
}

func (shelf) List(context.Context, none) (none, error) { return none{}, nil }

func TestARouteCarriesTheMetadataOfEveryLevel(t *testing.T) {
	t.Parallel()
	app := kicktest.New(t, []kick.Module{{
		Global: []routing.Option{Owner("app")}, Options: []routing.Option{routing.Tags("a")},
		Controllers: []kick.Mount{kick.Controller("/", func() shelf { return shelf{} }, routing.Tags("b"), Owner("controller"))},
	}})
	var got trace
	for _, r := range app.Routes() {
		owner, _ := r.Meta[Owner]()
		got.add(fmt.Sprintf("%s %q %q %v %s %v", r.Method(), r.Name(), r.Summary(), r.Tags(), owner, r.AllMeta[Owner]()))
	}
	expect.Equal(t, got.take(), `GET "shelf.List" "Lists" [a b c] route [app controller route], `+
		`PUT "replace" "" [a b] controller [app controller], PATCH "" "" [a b] controller [app controller]`)
	expect.Equal(t, app.Do("PATCH", "/api/v1/c", nil).Body, "PATCH /api/v1/c")
}

func TestABadSegmentDoesNotHideThePatternsOtherParameters(t *testing.T) {
	t.Parallel()
	for _, pattern := range []string{"/:id/a b", "/{x}/:id", "/:id/:id"} {
		_, err := quiet.Bootstrap(withEvenRule(routing.Get(pattern, echoInput[pathID])))
		if err == nil || !strings.Contains(err.Error(), "1 problem stops") {
			t.Errorf("%s: %v", pattern, err)
		}
	}
}
