package openapi_test

import (
	"net/http"
	"net/url"
	"regexp"
	"strings"
	"testing"

	"github.com/labstack/echo/v4"

	"github.com/kickgo/kickgo/kick"
	"github.com/kickgo/kickgo/kick/auth"
	"github.com/kickgo/kickgo/kick/di"
	"github.com/kickgo/kickgo/kick/kicktest"
	"github.com/kickgo/kickgo/kick/mcp"
	"github.com/kickgo/kickgo/kick/openapi"
	"github.com/kickgo/kickgo/kick/routing"
)

func TestMistakesStopBootAtTheirLine(t *testing.T) {
	t.Parallel()
	post := func(opt routing.Option) routes { return routes{routing.Post("/a", zero[Item, Item], opt)} }
	get := func(path string, opts ...routing.Option) routing.Route {
		return routing.Get(path, zero[routing.None, string], opts...)
	}
	for want, c := range map[string]struct {
		routes  routes
		options openapi.Options
	}{
		"not from 400 to 599":                  {routes: post(openapi.Problem(200, "fine"))},
		"not from 100 to 599":                  {routes: post(openapi.Returns[Item](0, ""))},
		"has no JSON form":                     {routes: post(openapi.Returns[chan int](201, ""))},
		"is for a raw handler":                 {routes: post(openapi.Accepts[Item]())},
		"not a media type":                     {routes: post(openapi.Produces("csv"))},
		"must set one of":                      {routes: post(openapi.Scheme{Name: "a", Header: "X", Cookie: "y"})},
		"cannot name":                          {routes: post(openapi.Scheme{Header: "X"})},
		`Request of the example "example"`:     {routes: post(openapi.Example{Request: `{"name": ""}`})},
		`Response of the example "other type"`: {routes: post(openapi.Example{Name: "other type", Response: 3})},
		"takes no JSON body":                   {routes: routes{get("/a", openapi.Example{Request: `{}`})}},
		"cannot tell it from GET /:id":         {routes: routes{get("/:id"), get("/*")}},
		"two different security schemes":       {routes: routes{get("/a", openapi.Scheme{Name: "k", Header: "A"}), get("/b", openapi.Scheme{Name: "k", Header: "B"})}},
		"duplicate route: GET /docs":           {routes: routes{get("/docs")}},
		"not a plain path":                     {options: openapi.Options{DocsPath: "docs"}},
	} {
		_, err := bare.Bootstrap([]kick.Module{moduleOf(c.routes...)}, openapi.Adapter(c.options))
		if err == nil || !strings.Contains(err.Error(), want) || !strings.Contains(err.Error(), "adapter_test.go:") {
			t.Errorf("want %q with a line of this file, got: %v", want, err)
		}
	}
}

func TestTheDocumentIsThereBeforeServicesStartAndWithoutRoutes(t *testing.T) {
	t.Parallel()
	var early []byte
	reader := kick.Hooks{After: []string{"openapi"}, BeforeStart: func(host *kick.Host) error {
		doc, err := di.Resolve[*openapi.Document](host.Container())
		early = doc.JSON()
		return err
	}}
	module := moduleOf(gives[Item]("/a"))
	app := kicktest.NewWith(t, bare, []kick.Module{module}, reader, openapi.Adapter(openapi.Options{NoRoutes: true}))
	app.Do(http.MethodGet, "/openapi.json", nil).Problem(http.StatusNotFound)
	app.Do(http.MethodGet, "/docs", nil).Problem(http.StatusNotFound)
	if served := start(t, openapi.Options{}, module).Get[string]("/openapi.json"); served != string(early) {
		t.Errorf("another boot served\n%s\nnot\n%s", served, early)
	}
}

func TestRoutesOfLaterAdaptersAreDescribedButBuiltinsAreNot(t *testing.T) {
	t.Parallel()
	later := kick.Hooks{BeforeStart: func(host *kick.Host) error {
		_, err := host.Mount(gives[Item]("/later"))
		return err
	}}
	app := kicktest.NewWith(t, bare, nil, openapi.Adapter(openapi.Options{}), mcp.Adapter(mcp.Options{Name: "shop"}), later)
	documentOf(t, app).at("paths").hasKeys("/later")
}

func TestOneAdapterServesTwoApps(t *testing.T) {
	t.Parallel()
	adapter := openapi.Adapter(openapi.Options{})
	a := kicktest.NewWith(t, bare, []kick.Module{moduleOf(gives[Item]("/a"))}, adapter)
	b := kicktest.NewWith(t, bare, []kick.Module{moduleOf(gives[Item]("/b"))}, adapter)
	documentOf(t, a).at("paths").hasKeys("/a")
	documentOf(t, b).at("paths").hasKeys("/b")
}

var link = regexp.MustCompile(`(?:src|href|data-document)="([^"]*)"`)

func TestThePageLinksOnlyToWhatTheAppServes(t *testing.T) {
	t.Parallel()
	for _, at := range []string{"/docs", "/", "/a/b/docs"} {
		options := openapi.Options{Title: "<script>alert(1)</script>", DocsPath: at, Path: "/spec/api.json"}
		app := start(t, options, guarding(auth.Tokens(nil), auth.Guard()))
		page := app.Do(http.MethodGet, at, nil)
		if strings.Contains(page.Body, options.Title) || !strings.Contains(page.Header.Get("Content-Security-Policy"), "script-src 'self';") {
			t.Errorf("%s: the title could run: %v\n%s", at, page.Header, page.Body)
		}
		links := link.FindAllStringSubmatch(strings.Replace(page.Body, `href="data:,"`, "", 1), -1)
		if len(links) < 4 {
			t.Fatalf("%s: too few links in\n%s", at, page.Body)
		}
		for _, found := range links {
			target, err := (&url.URL{Path: "/proxy" + at}).Parse(found[1])
			if err != nil {
				t.Fatal(err)
			}
			path, inside := strings.CutPrefix(target.String(), "/proxy/")
			if !inside || app.Do(http.MethodGet, "/"+path, nil).Status != http.StatusOK {
				t.Errorf("%s: the link %s leads nowhere", at, found[1])
			}
		}
	}
}

func TestAnUnchangedDocumentIsNotSentAgain(t *testing.T) {
	t.Parallel()
	app := start(t, openapi.Options{NoDocs: true})
	etag := app.Do(http.MethodGet, "/openapi.json", nil).Header.Get("ETag")
	if got := app.WithHeader("If-None-Match", etag).Do(http.MethodGet, "/openapi.json", nil).Status; got != http.StatusNotModified {
		t.Errorf("got %d", got)
	}
	app.Do(http.MethodGet, "/docs", nil).Problem(http.StatusNotFound)
}

func TestMiddlewareCoversTheDocumentAndThePage(t *testing.T) {
	t.Parallel()
	refuse := func(echo.HandlerFunc) echo.HandlerFunc {
		return func(echo.Context) error { return echo.ErrForbidden }
	}
	app := start(t, openapi.Options{Middleware: []echo.MiddlewareFunc{refuse}})
	for _, route := range app.Routes() {
		app.Do(http.MethodGet, route.Path(), nil).Problem(http.StatusForbidden)
	}
}
