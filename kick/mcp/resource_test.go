package mcp_test

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"maps"
	"net/http"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/modelcontextprotocol/go-sdk/jsonrpc"
	sdk "github.com/modelcontextprotocol/go-sdk/mcp"

	"github.com/kickgo/kickgo/kick"
	"github.com/kickgo/kickgo/kick/auth"
	"github.com/kickgo/kickgo/kick/di"
	"github.com/kickgo/kickgo/kick/kicktest"
	"github.com/kickgo/kickgo/kick/mcp"
	"github.com/kickgo/kickgo/kick/problem"
	"github.com/kickgo/kickgo/kick/routing"
)

type resRoutes []routing.Route

func (r resRoutes) Routes() []routing.Route { return r }

func resModules(routes ...routing.Route) []kick.Module {
	module := kick.Module{Name: "test", Providers: []di.Provider{di.Value(auth.Tokens(map[string]auth.Principal{
		"ada": {Subject: "ada", Scopes: []string{"read"}}, "ada-again": {Subject: "ada"}, "bob": {Subject: "bob"},
	}))}}
	if len(routes) > 0 {
		module.Controllers = []kick.Mount{kick.Controller("/", func() resRoutes { return routes })}
	}
	return []kick.Module{module}
}

// resApp boots an app with the given routes, and its endpoint at /mcp.
func resApp(t *testing.T, options mcp.Options, routes ...routing.Route) (*kicktest.App, *mcp.Server) {
	t.Helper()
	options.Name, options.Path = "test", "/mcp"
	server := mcp.Adapter(options)
	return kicktest.New(t, resModules(routes...), server), server
}

func resProvide(t testing.TB, server *mcp.Server, resources ...mcp.CustomResource) {
	t.Helper()
	if err := server.RegisterResourceProvider(mcp.ResourceProvider{Name: "test", Resources: resources}); err != nil {
		t.Fatal(err)
	}
}

func resGives[T any](value T) func(context.Context, routing.None) (T, error) {
	return func(context.Context, routing.None) (T, error) { return value, nil }
}

func resLists(uris ...string) func(context.Context) ([]mcp.ResourceEntry, error) {
	return func(context.Context) (entries []mcp.ResourceEntry, _ error) {
		for _, uri := range uris {
			entries = append(entries, mcp.ResourceEntry{URI: uri})
		}
		return entries, nil
	}
}

type resID struct {
	ID string `json:"id"`
}

type resPathID struct {
	ID string `path:"id"`
}

func resEcho(_ context.Context, in resID) (string, error)         { return in.ID, nil }
func resEchoPath(_ context.Context, in resPathID) (string, error) { return in.ID, nil }

func resSame[T comparable](t *testing.T, got, want T) {
	t.Helper()
	if got != want {
		t.Errorf("got  %v\nwant %v", got, want)
	}
}

func resHas(t *testing.T, text string, parts ...string) {
	t.Helper()
	for _, part := range parts {
		if !strings.Contains(text, part) {
			t.Errorf("%q is not in %s", part, text)
		}
	}
}

func resLacks(t *testing.T, text, part string) {
	t.Helper()
	if strings.Contains(text, part) {
		t.Errorf("%q is in %s", part, text)
	}
}

func resJSON(value any) string {
	data, _ := json.Marshal(value)
	return string(data)
}

// resRefusal returns the code and message of the protocol error that a client's call got.
func resRefusal(_ any, err error) string {
	if refusal, ok := errors.AsType[*jsonrpc.Error](err); ok {
		return fmt.Sprint(refusal.Code, " ", refusal.Message)
	}
	return fmt.Sprint("no protocol error: ", err)
}

func resReadError(t *testing.T, s *kicktest.Session, uri string) string {
	return resRefusal(s.SDK.ReadResource(t.Context(), &sdk.ReadResourceParams{URI: uri}))
}

var resNotFound = map[kicktest.Era]string{kicktest.Modern: "-32602 resource not found", kicktest.Legacy: "-32002 resource not found"}

// resListed returns the URIs of a caller's resources, then those of their templates.
func resListed(t *testing.T, s *kicktest.Session) string {
	t.Helper()
	resources, err := s.SDK.ListResources(t.Context(), nil)
	templates, err2 := s.SDK.ListResourceTemplates(t.Context(), nil)
	if err = errors.Join(err, err2); err != nil {
		t.Fatal(err)
	}
	var uris []string
	for _, resource := range resources.Resources {
		uris = append(uris, resource.URI)
	}
	for _, template := range templates.ResourceTemplates {
		uris = append(uris, template.URITemplate)
	}
	return strings.Join(uris, " ")
}

type resParams = map[string]any

// resMessage is a request of 2026-07-28, from a client that can be asked questions.
func resMessage(method string, params resParams) string {
	meta := resParams{"io.modelcontextprotocol/protocolVersion": kicktest.Modern, "io.modelcontextprotocol/clientCapabilities": resParams{"elicitation": resParams{}}}
	own, _ := params["_meta"].(resParams)
	maps.Copy(meta, own)
	all := resParams{}
	maps.Copy(all, params)
	all["_meta"] = meta
	return resJSON(resParams{"jsonrpc": "2.0", "id": 1, "method": method, "params": all})
}

func resCaller(app *kicktest.App, method string, params resParams) *kicktest.App {
	app = app.WithHeader("Accept", "application/json, text/event-stream").WithHeader("Mcp-Protocol-Version", string(kicktest.Modern)).WithHeader("Mcp-Method", method)
	for _, member := range []string{"name", "uri"} {
		if name, ok := params[member].(string); ok {
			app = app.WithHeader("Mcp-Name", name)
		}
	}
	return app
}

// resPost sends that request as raw HTTP, for what go-sdk's client hides or will not send.
func resPost(app *kicktest.App, method string, params resParams) *kicktest.Response {
	return resCaller(app, method, params).Do(http.MethodPost, "/mcp", resMessage(method, params))
}

func TestResourceContentsFollowTheReadersType(t *testing.T) {
	t.Parallel()
	app, server := resApp(t, mcp.Options{},
		routing.Get("/json", resGives(resID{"7"}), mcp.Resource{URI: "r://route"}),
		routing.Get("/bytes", resGives([]byte{0, 255}), mcp.Resource{URI: "r://route-bytes"}))
	resProvide(t, server,
		mcp.NewResource(mcp.Resource{URI: "r://text"}, resGives("é\n")),
		mcp.NewResource(mcp.Resource{URI: "r://empty"}, resGives("")),
		mcp.NewResource(mcp.Resource{URI: "r://markdown", MIMEType: "text/markdown"}, resGives("# Hi")),
		mcp.NewResource(mcp.Resource{URI: "r://png", MIMEType: "image/png"}, resGives([]byte("png"))),
		mcp.NewResource(mcp.Resource{URI: "r://list"}, resGives([]int64{9007199254740993})))
	resHas(t, resPost(app, "resources/read", resParams{"uri": "r://empty"}).Body, `"text":""`)
	kicktest.EachEra(t, func(t *testing.T, era kicktest.Era) {
		s := app.In(t).MCP(era)
		for uri, want := range map[string]string{
			"r://route": `application/json {"id":"7"} []`, "r://route-bytes": "application/octet-stream  [0 255]",
			"r://text": "text/plain é\n []", "r://empty": "text/plain  []", "r://markdown": "text/markdown # Hi []",
			"r://png": "image/png  [112 110 103]", "r://list": "application/json [9007199254740993] []",
		} {
			got, err := s.SDK.ReadResource(t.Context(), &sdk.ReadResourceParams{URI: uri})
			if err != nil {
				t.Fatal(err)
			}
			c := got.Contents[0]
			resSame(t, fmt.Sprintf("%s %s %s %v", c.URI, c.MIMEType, c.Text, c.Blob), uri+" "+want)
		}
	})
}

func TestResourceListsDescribeEachItem(t *testing.T) {
	t.Parallel()
	app, _ := resApp(t, mcp.Options{},
		routing.Get("/a", resGives("a"), routing.Summary("From the route"), mcp.Resource{URI: "r://a"}),
		routing.Get("/t/:id", resEchoPath, mcp.Resource{URI: "t://{id}", Name: "t", Title: "T", Description: "D", MIMEType: "text/csv", List: resLists("t://1")}))
	kicktest.EachEra(t, func(t *testing.T, era kicktest.Era) {
		s := app.In(t).MCP(era)
		resources, _ := s.SDK.ListResources(t.Context(), nil)
		resHas(t, resJSON(resources), `{"description":"From the route","mimeType":"text/plain","name":"r://a","uri":"r://a"},{"mimeType":"text/csv","name":"t://1","uri":"t://1"}`)
		templates, _ := s.SDK.ListResourceTemplates(t.Context(), nil)
		resHas(t, resJSON(templates), `[{"description":"D","mimeType":"text/csv","name":"t","title":"T","uriTemplate":"t://{id}"}]`)
	})
}

func TestTemplateVariablesArriveDecodedOnce(t *testing.T) {
	t.Parallel()
	type search struct {
		Limit int      `query:"limit" default:"10"`
		Tags  []string `query:"tags"`
	}
	app, server := resApp(t, mcp.Options{},
		routing.Get("/t/:id", resEchoPath, mcp.Resource{URI: "route://{id}"}),
		routing.Get("/t/export", resGives("another route")),
		routing.Get("/search", func(_ context.Context, in search) (string, error) { return fmt.Sprint(in), nil }, mcp.Resource{URI: "search://all{?limit,tags}"}))
	resProvide(t, server,
		mcp.NewResource(mcp.Resource{URI: "own://{id}"}, resEcho),
		mcp.NewResource(mcp.Resource{URI: "short://{id:3}"}, resEcho),
		mcp.NewResource(mcp.Resource{URI: "file:///{+id}"}, resEcho),
		mcp.NewResource(mcp.Resource{URI: "map://{a}/{b}"}, func(_ context.Context, in map[string]string) (string, error) { return in["a"] + in["b"], nil }))
	kicktest.EachEra(t, func(t *testing.T, era kicktest.Era) {
		s := app.In(t).MCP(era)
		for sent, want := range map[string]string{
			"a%20b": "a b", "a%2Fb": "a/b", "50%25": "50%", "%2541": "%41", "%C3%A9": "é", "..%2Fadmin": "../admin", "a%3Fx%3D1": "a?x=1",
			"007": "007", "a,b": "a,b", "ada@example.com": "ada@example.com", "a:b+c": "a:b+c", "a b": "a b",
		} {
			resSame(t, s.Read("route://"+sent), want)
			resSame(t, s.Read("own://"+sent), want)
		}
		for uri, want := range map[string]string{
			"file:///a/b,c.txt": "a/b,c.txt", "map://x/y": "xy", "short://abc": "abc",
			"search://all": "{10 []}", "search://all?tags=a": "{10 [a]}", "search://all?limit=2&tags=a,b": "{2 [a b]}",
		} {
			resSame(t, s.Read(uri), want)
		}
		for _, uri := range []string{"route://export", "route://..", "route://", "search://all?limit=many"} {
			resHas(t, resReadError(t, s, uri), "-32602 422")
		}
		for _, uri := range []string{"own://a/b", "own://%FF", "own://50%", "own://{id}/", "xown://a", "none://a"} {
			resSame(t, resReadError(t, s, uri), resNotFound[era])
		}
	})
	legacy := app.MCP(kicktest.Legacy) // whose URIs need not fit in a header
	resSame(t, resReadError(t, legacy, "none://\x00\n"), resNotFound[kicktest.Legacy])
	resSame(t, legacy.Read("own://é"), "é")
}

func TestTheMostSpecificResourceAnswers(t *testing.T) {
	t.Parallel()
	says := func(word string) func(context.Context, resID) (string, error) {
		return func(context.Context, resID) (string, error) { return word, nil }
	}
	app, server := resApp(t, mcp.Options{})
	resProvide(t, server,
		mcp.NewResource(mcp.Resource{URI: "d://{+id}"}, says("any")),
		mcp.NewResource(mcp.Resource{URI: "d://{id}"}, says("one")),
		mcp.NewResource(mcp.Resource{URI: "d://{id}/notes"}, says("notes")),
		mcp.NewResource(mcp.Resource{URI: "d://a/notes"}, resGives("fixed")))
	kicktest.EachEra(t, func(t *testing.T, era kicktest.Era) {
		s := app.In(t).MCP(era)
		resSame(t, s.Read("d://a/notes")+" "+s.Read("d://b/notes")+" "+s.Read("d://b")+" "+s.Read("d://b/c"), "fixed notes one any")
	})
}

func TestAFailingReaderFailsThatReadAlone(t *testing.T) {
	t.Parallel()
	app, server := resApp(t, mcp.Options{})
	resProvide(t, server, mcp.NewResource(mcp.Resource{URI: "r://{id}"}, func(_ context.Context, in resID) (string, error) {
		switch in.ID {
		case "panic":
			panic("private text")
		case "error":
			return "", errors.New("private text")
		case "missing":
			return "", problem.New(http.StatusNotFound, "no such row")
		case "locked":
			return "", problem.New(http.StatusConflict, "it is locked")
		}
		return "fine", nil
	}))
	kicktest.EachEra(t, func(t *testing.T, era kicktest.Era) {
		s := app.In(t).MCP(era)
		resSame(t, resReadError(t, s, "r://panic"), "-32603 500 Internal Server Error")
		resSame(t, resReadError(t, s, "r://error"), "-32603 500 Internal Server Error")
		resSame(t, resReadError(t, s, "r://missing"), resNotFound[era])
		resSame(t, resReadError(t, s, "r://locked"), "-32000 409 Conflict: it is locked")
		resSame(t, s.Read("r://other"), "fine")
	})
}

func TestResourceScopesGuardReadsAndEntries(t *testing.T) {
	t.Parallel()
	app, server := resApp(t, mcp.Options{Auth: &mcp.Auth{}},
		routing.Get("/t/:id", resEchoPath, auth.Guard(), auth.Scopes("read"), mcp.Resource{URI: "t://{id}", List: resLists("t://1")}))
	resProvide(t, server, mcp.NewResource(mcp.Resource{URI: "r://a", Scopes: []string{"read"}}, resGives("a")))
	for _, uri := range []string{"r://a", "t://1"} {
		got := resPost(app.As("bob"), "resources/read", resParams{"uri": uri})
		resHas(t, fmt.Sprint(got.Status, got.Header.Get("WWW-Authenticate")), "403", "insufficient_scope", `scope="read"`)
	}
	kicktest.EachEra(t, func(t *testing.T, era kicktest.Era) {
		ada, bob := app.In(t).As("ada").MCP(era), app.In(t).As("bob").MCP(era)
		resSame(t, ada.Read("r://a")+ada.Read("t://1"), "a1")
		resSame(t, resListed(t, ada), "r://a t://1 t://{id}")
		resSame(t, resListed(t, bob), "r://a t://{id}")
		resHas(t, resReadError(t, bob, "t://1"), "insufficient_scope")
	})
}

func TestARoutesGuardsCoverItsList(t *testing.T) {
	t.Parallel()
	tenant := routing.Contribute(routing.NewKey[string]("tenant"), func(ctx context.Context, _ routing.None) (string, error) {
		if routing.ClientOf(ctx).Host != "acme.test" {
			return "", problem.New(http.StatusNotFound, "no such tenant")
		}
		return "acme", nil
	})
	app, _ := resApp(t, mcp.Options{}, routing.Get("/t/:id", resEchoPath, auth.Guard(), tenant, mcp.Resource{URI: "t://{id}", List: resLists("t://1")}))
	kicktest.EachEra(t, func(t *testing.T, era kicktest.Era) {
		acme := app.In(t).WithHost("acme.test")
		resSame(t, resListed(t, acme.As("ada").MCP(era)), "t://1 t://{id}")
		resSame(t, resListed(t, acme.MCP(era)), "t://{id}")
		resSame(t, resListed(t, app.In(t).As("ada").MCP(era)), "t://{id}")
		resHas(t, resReadError(t, acme.MCP(era), "t://1"), "401")
	})
}

func TestAFilteredResourceDoesNotExist(t *testing.T) {
	t.Parallel()
	app, server := resApp(t, mcp.Options{Auth: &mcp.Auth{}, ResourceFilter: func(r mcp.ResourceSummary, call mcp.Call) bool {
		if r.URI == "d://panic" {
			panic("filter")
		}
		return call.Principal.Subject == "ada" || !slices.Contains([]string{"r://fixed", "d://secret"}, r.URI) && r.URITemplate != "admin://{id}"
	}})
	suggest := func(context.Context, mcp.Completion) ([]string, error) { return []string{"open", "secret"}, nil }
	resProvide(t, server,
		mcp.NewResource(mcp.Resource{URI: "r://fixed", Scopes: []string{"read"}}, resGives("fixed")),
		mcp.NewResource(mcp.Resource{URI: "admin://{id}", List: resLists("admin://1"), Complete: suggest}, resEcho),
		mcp.NewResource(mcp.Resource{URI: "d://{id}", List: resLists("d://open", "d://secret", "d://panic"), Complete: suggest}, resEcho))
	kicktest.EachEra(t, func(t *testing.T, era kicktest.Era) {
		ada, bob := app.In(t).As("ada").MCP(era), app.In(t).As("bob").MCP(era)
		resSame(t, resListed(t, ada), "r://fixed admin://1 d://open d://secret admin://{id} d://{id}")
		resSame(t, resListed(t, bob), "d://open d://{id}")
		resSame(t, ada.Read("d://%73ecret")+bob.Read("d://open"), "secretopen")
		for _, uri := range []string{"r://fixed", "admin://1", "d://secret", "d://%73ecret", "d://panic"} {
			resSame(t, resReadError(t, bob, uri), resNotFound[era])
		}
		complete := func(s *kicktest.Session, template string) (*sdk.CompleteResult, error) {
			return s.SDK.Complete(t.Context(), &sdk.CompleteParams{Ref: &sdk.CompleteReference{Type: "ref/resource", URI: template}, Argument: sdk.CompleteParamsArgument{Name: "id"}})
		}
		forAda, _ := complete(ada, "d://{id}")
		forBob, _ := complete(bob, "d://{id}")
		resHas(t, resJSON(forAda), `"total":2,"values":["open","secret"]`)
		resHas(t, resJSON(forBob), `"total":1,"values":["open"]`)
		resSame(t, resRefusal(complete(bob, "admin://{id}")), resRefusal(complete(bob, "none://{id}")))
	})
}

func TestAFilterHidesEverySpellingOfAURIThatIsNotASCII(t *testing.T) {
	t.Parallel()
	app, server := resApp(t, mcp.Options{ResourceFilter: func(r mcp.ResourceSummary, _ mcp.Call) bool { return r.URI != "d://caf%C3%A9" }})
	suggest := func(context.Context, mcp.Completion) ([]string, error) { return []string{"café", "thé"}, nil }
	resProvide(t, server, mcp.NewResource(mcp.Resource{URI: "d://{id}", Complete: suggest}, resEcho))
	s := app.MCP(kicktest.Modern)
	resSame(t, s.Read("d://th%c3%a9"), "thé")
	for _, uri := range []string{"d://caf%C3%A9", "d://caf%c3%a9", "d://café"} {
		resSame(t, resReadError(t, app.MCP(kicktest.Legacy), uri), resNotFound[kicktest.Legacy])
	}
	got, _ := s.SDK.Complete(t.Context(), &sdk.CompleteParams{Ref: &sdk.CompleteReference{Type: "ref/resource", URI: "d://{id}"}, Argument: sdk.CompleteParamsArgument{Name: "id"}})
	resHas(t, resJSON(got), `"values":["thé"]`)
}

func TestAListedInstanceHasItsTemplatesMediaType(t *testing.T) {
	t.Parallel()
	app, _ := resApp(t, mcp.Options{}, routing.Get("/t/:id", resEchoPath, mcp.Resource{URI: "t://{id}", List: resLists("t://1")}))
	resHas(t, resPost(app, "resources/list", resParams{}).Body, `{"uri":"t://1","name":"t://1","mimeType":"text/plain"}`)
}

func TestAResourceFilterIsToldWhatEachResourceIs(t *testing.T) {
	t.Parallel()
	beta := routing.NewFlag("beta")
	app, server := resApp(t, mcp.Options{ResourceFilter: func(r mcp.ResourceSummary, call mcp.Call) bool {
		return call.Headers.Get("X-Want") == fmt.Sprintf("%s,%s,%s,%s,%s,%s,%t", r.Kind, r.Name, r.URI, r.URITemplate, r.Provider, r.Scopes, beta.Match(r.Route))
	}}, routing.Get("/a", resGives("a"), beta, auth.Guard(), auth.Scopes("route"), mcp.Resource{URI: "r://a", Name: "first", Scopes: []string{"mark"}}))
	resProvide(t, server, mcp.NewResource(mcp.Resource{URI: "t://{id}"}, resEcho))
	kicktest.EachEra(t, func(t *testing.T, era kicktest.Era) {
		for summary, want := range map[string]string{"resource,first,r://a,,,[mark route],true": "r://a", "template,t://{id},,t://{id},test,[],false": "t://{id}"} {
			resSame(t, resListed(t, app.In(t).WithHeader("X-Want", summary).MCP(era)), want)
		}
	})
}

func TestResourcesAreCachedOnlyAsTheAppSays(t *testing.T) {
	t.Parallel()
	const unkept, shared = `"ttlMs":0,"cacheScope":"private"`, `"ttlMs":60000,"cacheScope":"public"`
	minute := mcp.Cache{TTL: time.Minute, Public: true}
	app, server := resApp(t, mcp.Options{Cache: minute},
		routing.Get("/a", resGives("a"), mcp.Resource{URI: "r://plain"}, mcp.Resource{URI: "r://kept", Cache: minute}))
	resHas(t, resPost(app, "resources/read", resParams{"uri": "r://plain"}).Body, unkept)
	resHas(t, resPost(app, "resources/read", resParams{"uri": "r://kept"}).Body, shared)
	resHas(t, resPost(app, "resources/read", resParams{"uri": "r://kept", "inputResponses": resParams{"k": resParams{"action": "cancel"}}}).Body, unkept)
	resHas(t, resPost(app, "resources/list", nil).Body, shared)
	resProvide(t, server, mcp.NewResource(mcp.Resource{URI: "t://{id}", List: resLists("t://mine")}, resEcho))
	resHas(t, resPost(app, "resources/list", nil).Body, `"ttlMs":60000,"cacheScope":"private"`)
}

func TestMistakesInResourcesStopBoot(t *testing.T) {
	t.Parallel()
	fixed := func(r mcp.Resource) routing.Route { return routing.Get("/a", resGives("a"), r) }
	template := func(uri string) routing.Route { return routing.Get("/t/:id", resEchoPath, mcp.Resource{URI: uri}) }
	for want, route := range map[string]routing.Route{
		"only a GET route":            routing.Post("/a", resGives("a"), mcp.Resource{URI: "r://a"}),
		"duplicate resource":          routing.Get("/a", resGives("a"), mcp.Resource{URI: "r://a"}, mcp.Resource{URI: "r://a"}),
		"is not a URI":                fixed(mcp.Resource{URI: "readme"}),
		"which are for templates":     fixed(mcp.Resource{URI: "r://a", List: resLists()}),
		"cannot be negative":          fixed(mcp.Resource{URI: "r://a", Cache: mcp.Cache{TTL: -1}}),
		"resource that needs scopes":  fixed(mcp.Resource{URI: "r://a", Scopes: []string{"read"}, Cache: mcp.Cache{Public: true}}),
		"is not an RFC 6570 template": template("t://{id"),
		"is not a template of URIs":   template("/tasks/{id}"),
		`has the variable "idd"`:      template("t://{idd}"),
		"lacks the variable {id}":     template("t://one"),
	} {
		_, err := kick.Bootstrap(resModules(route), mcp.Adapter(mcp.Options{Name: "test"}))
		resHas(t, fmt.Sprint(err), want, "resource_test.go:")
	}
}
