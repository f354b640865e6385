package mcp_test

import (
	"context"
	"errors"
	"fmt"
	"net/http"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/modelcontextprotocol/go-sdk/jsonrpc"
	sdk "github.com/modelcontextprotocol/go-sdk/mcp"

	"github.com/kickgo/kickgo/internal/expect"
	"github.com/kickgo/kickgo/kick"
	"github.com/kickgo/kickgo/kick/auth"
	"github.com/kickgo/kickgo/kick/kicktest"
	"github.com/kickgo/kickgo/kick/mcp"
	"github.com/kickgo/kickgo/kick/problem"
	"github.com/kickgo/kickgo/kick/routing"
)

func listsURIs(uris ...string) func(context.Context) ([]mcp.ResourceEntry, error) {
	return func(context.Context) (entries []mcp.ResourceEntry, _ error) {
		for _, uri := range uris {
			entries = append(entries, mcp.ResourceEntry{URI: uri})
		}
		return entries, nil
	}
}

// refusalOf returns the code and message of the protocol error that a client's call got.
func refusalOf(_ any, err error) string {
	if refusal, ok := errors.AsType[*jsonrpc.Error](err); ok {
		return fmt.Sprint(refusal.Code, " ", refusal.Message)
	}
	return fmt.Sprint("no protocol error: ", err)
}

func readRefusal(t *testing.T, s *kicktest.Session, uri string) string {
	return refusalOf(s.SDK.ReadResource(t.Context(), &sdk.ReadResourceParams{URI: uri}))
}

var notFoundIn = map[kicktest.Era]string{kicktest.Modern: "-32602 resource not found", kicktest.Legacy: "-32002 resource not found"}

// listedURIs returns the URIs of a caller's resources, then those of their templates.
func listedURIs(t *testing.T, s *kicktest.Session) string {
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

func TestResourceContentsFollowTheReadersType(t *testing.T) {
	t.Parallel()
	app, server := bootPlain(t, mcp.Options{},
		routing.Get("/json", gives(byID{"7"}), mcp.Resource{URI: "r://route"}),
		routing.Get("/bytes", gives([]byte{0, 255}), mcp.Resource{URI: "r://route-bytes"}))
	provideResources(t, server,
		mcp.NewResource(mcp.Resource{URI: "r://text"}, gives("é\n")),
		mcp.NewResource(mcp.Resource{URI: "r://empty"}, gives("")),
		mcp.NewResource(mcp.Resource{URI: "r://markdown", MIMEType: "text/markdown"}, gives("# Hi")),
		mcp.NewResource(mcp.Resource{URI: "r://png", MIMEType: "image/png"}, gives([]byte("png"))),
		mcp.NewResource(mcp.Resource{URI: "r://list"}, gives([]int64{9007199254740993})))
	expect.Contains(t, rawClientOf(t, app, kicktest.Modern).send("resources/read", `"uri":"r://empty"`).text(), `"text":""`)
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
			expect.Equal(t, fmt.Sprintf("%s %s %s %v", c.URI, c.MIMEType, c.Text, c.Blob), uri+" "+want)
		}
	})
}

func TestResourceListsDescribeEachItem(t *testing.T) {
	t.Parallel()
	app, _ := bootPlain(t, mcp.Options{},
		routing.Get("/a", gives("a"), routing.Summary("From the route"), mcp.Resource{URI: "r://a"}),
		routing.Get("/t/:id", echoPathID, mcp.Resource{URI: "t://{id}", Name: "t", Title: "T", Description: "D", MIMEType: "text/csv", List: listsURIs("t://1")}))
	kicktest.EachEra(t, func(t *testing.T, era kicktest.Era) {
		s := app.In(t).MCP(era)
		resources, _ := s.SDK.ListResources(t.Context(), nil)
		expect.Contains(t, jsonOf(resources), `{"description":"From the route","mimeType":"text/plain","name":"r://a","uri":"r://a"},{"mimeType":"text/csv","name":"t://1","uri":"t://1"}`)
		templates, _ := s.SDK.ListResourceTemplates(t.Context(), nil)
		expect.Contains(t, jsonOf(templates), `[{"description":"D","mimeType":"text/csv","name":"t","title":"T","uriTemplate":"t://{id}"}]`)
	})
}

func TestTemplateVariablesArriveDecodedOnce(t *testing.T) {
	t.Parallel()
	type search struct {
		Limit int      `query:"limit" default:"10"`
		Tags  []string `query:"tags"`
	}
	app, server := bootPlain(t, mcp.Options{},
		routing.Get("/t/:id", echoPathID, mcp.Resource{URI: "route://{id}"}),
		routing.Get("/t/export", gives("another route")),
		routing.Get("/search", func(_ context.Context, in search) (string, error) { return fmt.Sprint(in), nil }, mcp.Resource{URI: "search://all{?limit,tags}"}))
	provideResources(t, server,
		mcp.NewResource(mcp.Resource{URI: "own://{id}"}, echoID),
		mcp.NewResource(mcp.Resource{URI: "short://{id:3}"}, echoID),
		mcp.NewResource(mcp.Resource{URI: "file:///{+id}"}, echoID),
		mcp.NewResource(mcp.Resource{URI: "map://{a}/{b}"}, func(_ context.Context, in map[string]string) (string, error) { return in["a"] + in["b"], nil }))
	kicktest.EachEra(t, func(t *testing.T, era kicktest.Era) {
		s := app.In(t).MCP(era)
		for sent, want := range map[string]string{
			"a%20b": "a b", "a%2Fb": "a/b", "50%25": "50%", "%2541": "%41", "%C3%A9": "é", "..%2Fadmin": "../admin", "a%3Fx%3D1": "a?x=1",
			"007": "007", "a,b": "a,b", "ada@example.com": "ada@example.com", "a:b+c": "a:b+c", "a b": "a b",
		} {
			expect.Equal(t, s.Read("route://"+sent), want)
			expect.Equal(t, s.Read("own://"+sent), want)
		}
		for uri, want := range map[string]string{
			"file:///a/b,c.txt": "a/b,c.txt", "map://x/y": "xy", "short://abc": "abc",
			"search://all": "{10 []}", "search://all?tags=a": "{10 [a]}", "search://all?limit=2&tags=a,b": "{2 [a b]}",
		} {
			expect.Equal(t, s.Read(uri), want)
		}
		for _, uri := range []string{"route://export", "route://..", "route://", "search://all?limit=many"} {
			expect.Contains(t, readRefusal(t, s, uri), "-32602 422")
		}
		for _, uri := range []string{"own://a/b", "own://%FF", "own://50%", "own://{id}/", "xown://a", "none://a"} {
			expect.Equal(t, readRefusal(t, s, uri), notFoundIn[era])
		}
	})
	legacy := app.MCP(kicktest.Legacy) // whose URIs need not fit in a header
	expect.Equal(t, readRefusal(t, legacy, "none://\x00\n"), notFoundIn[kicktest.Legacy])
	expect.Equal(t, legacy.Read("own://é"), "é")
}

func TestTheMostSpecificResourceAnswers(t *testing.T) {
	t.Parallel()
	says := func(word string) func(context.Context, byID) (string, error) {
		return func(context.Context, byID) (string, error) { return word, nil }
	}
	app, server := bootPlain(t, mcp.Options{})
	provideResources(t, server,
		mcp.NewResource(mcp.Resource{URI: "d://{+id}"}, says("any")),
		mcp.NewResource(mcp.Resource{URI: "d://{id}"}, says("one")),
		mcp.NewResource(mcp.Resource{URI: "d://{id}/notes"}, says("notes")),
		mcp.NewResource(mcp.Resource{URI: "d://a/notes"}, gives("fixed")))
	kicktest.EachEra(t, func(t *testing.T, era kicktest.Era) {
		s := app.In(t).MCP(era)
		expect.Equal(t, s.Read("d://a/notes")+" "+s.Read("d://b/notes")+" "+s.Read("d://b")+" "+s.Read("d://b/c"), "fixed notes one any")
	})
}

func TestAFailingReaderFailsThatReadAlone(t *testing.T) {
	t.Parallel()
	app, server := bootPlain(t, mcp.Options{})
	provideResources(t, server, mcp.NewResource(mcp.Resource{URI: "r://{id}"}, func(_ context.Context, in byID) (string, error) {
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
		expect.Equal(t, readRefusal(t, s, "r://panic"), "-32603 500 Internal Server Error")
		expect.Equal(t, readRefusal(t, s, "r://error"), "-32603 500 Internal Server Error")
		expect.Equal(t, readRefusal(t, s, "r://missing"), notFoundIn[era])
		expect.Equal(t, readRefusal(t, s, "r://locked"), "-32000 409 Conflict: it is locked")
		expect.Equal(t, s.Read("r://other"), "fine")
	})
}

func TestResourceScopesGuardReadsAndEntries(t *testing.T) {
	t.Parallel()
	app, server := bootPlain(t, mcp.Options{Auth: &mcp.Auth{}},
		routing.Get("/t/:id", echoPathID, auth.Guard(), auth.Scopes("read"), mcp.Resource{URI: "t://{id}", List: listsURIs("t://1")}))
	provideResources(t, server, mcp.NewResource(mcp.Resource{URI: "r://a", Scopes: []string{"read"}}, gives("a")))
	for _, uri := range []string{"r://a", "t://1"} {
		got := rawClientOf(t, app, kicktest.Modern).as("bob").send("resources/read", `"uri":`+jsonOf(uri))
		expect.Contains(t, fmt.Sprint(got.status, got.header.Get("WWW-Authenticate")), "403", "insufficient_scope", `scope="read"`)
	}
	kicktest.EachEra(t, func(t *testing.T, era kicktest.Era) {
		ada, bob := app.In(t).As("ada").MCP(era), app.In(t).As("bob").MCP(era)
		expect.Equal(t, ada.Read("r://a")+ada.Read("t://1"), "a1")
		expect.Equal(t, listedURIs(t, ada), "r://a t://1 t://{id}")
		expect.Equal(t, listedURIs(t, bob), "r://a t://{id}")
		expect.Contains(t, readRefusal(t, bob, "t://1"), "insufficient_scope")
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
	app, _ := bootPlain(t, mcp.Options{}, routing.Get("/t/:id", echoPathID, auth.Guard(), tenant, mcp.Resource{URI: "t://{id}", List: listsURIs("t://1")}))
	kicktest.EachEra(t, func(t *testing.T, era kicktest.Era) {
		acme := app.In(t).WithHost("acme.test")
		expect.Equal(t, listedURIs(t, acme.As("ada").MCP(era)), "t://1 t://{id}")
		expect.Equal(t, listedURIs(t, acme.MCP(era)), "t://{id}")
		expect.Equal(t, listedURIs(t, app.In(t).As("ada").MCP(era)), "t://{id}")
		expect.Contains(t, readRefusal(t, acme.MCP(era), "t://1"), "401")
	})
}

func TestAFilteredResourceDoesNotExist(t *testing.T) {
	t.Parallel()
	app, server := bootPlain(t, mcp.Options{Auth: &mcp.Auth{}, ResourceFilter: func(r mcp.ResourceSummary, call mcp.Call) bool {
		if r.URI == "d://panic" {
			panic("filter")
		}
		return call.Principal.Subject == "ada" || !slices.Contains([]string{"r://fixed", "d://secret"}, r.URI) && r.URITemplate != "admin://{id}"
	}})
	suggest := func(context.Context, mcp.Completion) ([]string, error) { return []string{"open", "secret"}, nil }
	provideResources(t, server,
		mcp.NewResource(mcp.Resource{URI: "r://fixed", Scopes: []string{"read"}}, gives("fixed")),
		mcp.NewResource(mcp.Resource{URI: "admin://{id}", List: listsURIs("admin://1"), Complete: suggest}, echoID),
		mcp.NewResource(mcp.Resource{URI: "d://{id}", List: listsURIs("d://open", "d://secret", "d://panic"), Complete: suggest}, echoID))
	kicktest.EachEra(t, func(t *testing.T, era kicktest.Era) {
		ada, bob := app.In(t).As("ada").MCP(era), app.In(t).As("bob").MCP(era)
		expect.Equal(t, listedURIs(t, ada), "r://fixed admin://1 d://open d://secret admin://{id} d://{id}")
		expect.Equal(t, listedURIs(t, bob), "d://open d://{id}")
		expect.Equal(t, ada.Read("d://%73ecret")+bob.Read("d://open"), "secretopen")
		for _, uri := range []string{"r://fixed", "admin://1", "d://secret", "d://%73ecret", "d://panic"} {
			expect.Equal(t, readRefusal(t, bob, uri), notFoundIn[era])
		}
		complete := func(s *kicktest.Session, template string) (*sdk.CompleteResult, error) {
			return s.SDK.Complete(t.Context(), &sdk.CompleteParams{Ref: &sdk.CompleteReference{Type: "ref/resource", URI: template}, Argument: sdk.CompleteParamsArgument{Name: "id"}})
		}
		forAda, _ := complete(ada, "d://{id}")
		forBob, _ := complete(bob, "d://{id}")
		expect.Contains(t, jsonOf(forAda), `"total":2,"values":["open","secret"]`)
		expect.Contains(t, jsonOf(forBob), `"total":1,"values":["open"]`)
		expect.Equal(t, refusalOf(complete(bob, "admin://{id}")), refusalOf(complete(bob, "none://{id}")))
	})
}

func TestAFilterHidesEverySpellingOfAURIThatIsNotASCII(t *testing.T) {
	t.Parallel()
	app, server := bootPlain(t, mcp.Options{ResourceFilter: func(r mcp.ResourceSummary, _ mcp.Call) bool { return r.URI != "d://caf%C3%A9" }})
	suggest := func(context.Context, mcp.Completion) ([]string, error) { return []string{"café", "thé"}, nil }
	provideResources(t, server, mcp.NewResource(mcp.Resource{URI: "d://{id}", Complete: suggest}, echoID))
	s := app.MCP(kicktest.Modern)
	expect.Equal(t, s.Read("d://th%c3%a9"), "thé")
	for _, uri := range []string{"d://caf%C3%A9", "d://caf%c3%a9", "d://café"} {
		expect.Equal(t, readRefusal(t, app.MCP(kicktest.Legacy), uri), notFoundIn[kicktest.Legacy])
	}
	got, _ := s.SDK.Complete(t.Context(), &sdk.CompleteParams{Ref: &sdk.CompleteReference{Type: "ref/resource", URI: "d://{id}"}, Argument: sdk.CompleteParamsArgument{Name: "id"}})
	expect.Contains(t, jsonOf(got), `"values":["thé"]`)
}

func TestAListedInstanceHasItsTemplatesMediaType(t *testing.T) {
	t.Parallel()
	app, _ := bootPlain(t, mcp.Options{}, routing.Get("/t/:id", echoPathID, mcp.Resource{URI: "t://{id}", List: listsURIs("t://1")}))
	expect.Contains(t, rawClientOf(t, app, kicktest.Modern).send("resources/list", "").text(), `{"uri":"t://1","name":"t://1","mimeType":"text/plain"}`)
}

func TestCompletingAnotherNameThanTheVariableShowsNothingHidden(t *testing.T) {
	t.Parallel()
	app, server := bootPlain(t, mcp.Options{ResourceFilter: func(r mcp.ResourceSummary, _ mcp.Call) bool { return r.URI != "d://secret" }})
	suggest := func(context.Context, mcp.Completion) ([]string, error) { return []string{"open", "secret"}, nil }
	provideResources(t, server, mcp.NewResource(mcp.Resource{URI: "d://{id}", Complete: suggest}, echoID))
	kicktest.EachEra(t, func(t *testing.T, era kicktest.Era) {
		s := app.In(t).MCP(era)
		for _, name := range []string{"", "ID", "other"} {
			for _, others := range []map[string]string{nil, {"id": "open"}} {
				got, err := s.SDK.Complete(t.Context(), &sdk.CompleteParams{
					Ref: &sdk.CompleteReference{Type: "ref/resource", URI: "d://{id}"}, Argument: sdk.CompleteParamsArgument{Name: name}, Context: &sdk.CompleteContext{Arguments: others},
				})
				expect.NoError(t, err)
				expect.Contains(t, jsonOf(got), `"values":[]`)
			}
		}
	})
}

func TestAResourceFilterIsToldWhatEachResourceIs(t *testing.T) {
	t.Parallel()
	beta := routing.NewFlag("beta")
	app, server := bootPlain(t, mcp.Options{ResourceFilter: func(r mcp.ResourceSummary, call mcp.Call) bool {
		return call.Headers.Get("X-Want") == fmt.Sprintf("%s,%s,%s,%s,%s,%s,%t", r.Kind, r.Name, r.URI, r.URITemplate, r.Provider, r.Scopes, beta.Match(r.Route))
	}}, routing.Get("/a", gives("a"), beta, auth.Guard(), auth.Scopes("route"), mcp.Resource{URI: "r://a", Name: "first", Scopes: []string{"mark"}}))
	provideResources(t, server, mcp.NewResource(mcp.Resource{URI: "t://{id}"}, echoID))
	kicktest.EachEra(t, func(t *testing.T, era kicktest.Era) {
		for summary, want := range map[string]string{"resource,first,r://a,,,[mark route],true": "r://a", "template,t://{id},,t://{id},test,[],false": "t://{id}"} {
			expect.Equal(t, listedURIs(t, app.In(t).WithHeader("X-Want", summary).MCP(era)), want)
		}
	})
}

func TestResourcesAreCachedOnlyAsTheAppSays(t *testing.T) {
	t.Parallel()
	const unkept, shared = `"ttlMs":0,"cacheScope":"private"`, `"ttlMs":60000,"cacheScope":"public"`
	minute := mcp.Cache{TTL: time.Minute, Public: true}
	app, server := bootPlain(t, mcp.Options{Cache: minute},
		routing.Get("/a", gives("a"), mcp.Resource{URI: "r://plain"}, mcp.Resource{URI: "r://kept", Cache: minute}))
	c := rawClientOf(t, app, kicktest.Modern)
	expect.Contains(t, c.send("resources/read", `"uri":"r://plain"`).text(), unkept)
	expect.Contains(t, c.send("resources/read", `"uri":"r://kept"`).text(), shared)
	expect.Contains(t, c.send("resources/read", `"uri":"r://kept","inputResponses":{"k":{"action":"cancel"}}`).text(), unkept)
	expect.Contains(t, c.send("resources/list", "").text(), shared)
	provideResources(t, server, mcp.NewResource(mcp.Resource{URI: "t://{id}", List: listsURIs("t://mine")}, echoID))
	expect.Contains(t, c.send("resources/list", "").text(), `"ttlMs":60000,"cacheScope":"private"`)
}

func TestMistakesInResourcesStopBoot(t *testing.T) {
	t.Parallel()
	fixed := func(r mcp.Resource) routing.Route { return routing.Get("/a", gives("a"), r) }
	template := func(uri string) routing.Route { return routing.Get("/t/:id", echoPathID, mcp.Resource{URI: uri}) }
	for want, route := range map[string]routing.Route{
		"only a GET route":            routing.Post("/a", gives("a"), mcp.Resource{URI: "r://a"}),
		"duplicate resource":          routing.Get("/a", gives("a"), mcp.Resource{URI: "r://a"}, mcp.Resource{URI: "r://a"}),
		"is not a URI":                fixed(mcp.Resource{URI: "readme"}),
		"which are for templates":     fixed(mcp.Resource{URI: "r://a", List: listsURIs()}),
		"cannot be negative":          fixed(mcp.Resource{URI: "r://a", Cache: mcp.Cache{TTL: -1}}),
		"resource that needs scopes":  fixed(mcp.Resource{URI: "r://a", Scopes: []string{"read"}, Cache: mcp.Cache{Public: true}}),
		"is not an RFC 6570 template": template("t://{id"),
		"is not a template of URIs":   template("/tasks/{id}"),
		`has the variable "idd"`:      template("t://{idd}"),
		"lacks the variable {id}":     template("t://one"),
	} {
		_, err := kick.Bootstrap(plainModules(route), mcp.Adapter(mcp.Options{Name: "test"}))
		expect.Contains(t, fmt.Sprint(err), want, "resource_test.go:")
	}
}
