package mcp_test

import (
	"context"
	"encoding/json"
	"net/url"
	"strings"
	"testing"
	"unicode/utf8"

	"github.com/kickgo/kickgo/kick/mcp"
)

// FuzzResourceURI holds that values come back out of the URI that a client expands them into,
// and that no spelling of a hidden URI reads it.
func FuzzResourceURI(f *testing.F) {
	type pair struct {
		A string `json:"a"`
		B string `json:"b"`
	}
	const hidden = "top sécret"
	templates := []string{"d://{a}", "u://{a}/posts/{b}", "q://{a}{?b}", "f:///{a}{/b}", "m://{a}{;b}", "r://{a}/{+b}", "c://{a,b}"}
	app := serveTools(f, mcp.Options{ResourceFilter: func(r mcp.ResourceSummary, _ mcp.Call) bool { return r.URI != fuzzExpand("d://{a}", hidden, "") }})
	var resources []mcp.CustomResource
	for _, template := range templates {
		resources = append(resources, mcp.NewResource(mcp.Resource{URI: template}, func(_ context.Context, in pair) (pair, error) { return in, nil }))
	}
	provideResources(f, app.server, resources...)
	read := func(t *testing.T, uri string) (got pair, found bool) {
		contents := fuzzSend(t, app, "resources/read", `"uri":`+sortedJSON(uri)).Result.Contents
		return got, len(contents) == 1 && json.Unmarshal([]byte(contents[0].Text), &got) == nil
	}
	f.Add("a/b,c", "50% é&b=", "d://%74op s%c3%a9cret")
	f.Add("ada@example.com", "", "q://x?b=%2C,")

	f.Fuzz(func(t *testing.T, a, b, uri string) {
		if got, found := read(t, uri); found && strings.HasPrefix(uri, "d:") && got.A == hidden {
			t.Errorf("%q reads what is hidden", uri)
		}
		if !utf8.ValidString(a) || !utf8.ValidString(b) || len(a+b) > 1000 || a == hidden {
			return
		}
		for _, template := range templates {
			uri, want := fuzzExpand(template, a, b), pair{a, b}
			if !strings.Contains(template, "b}") {
				want.B = ""
			}
			if got, found := read(t, uri); !found || got != want {
				t.Errorf("%s as %s gives %q (found: %t)", template, uri, got, found)
			}
		}
	})
}

// fuzzExpand does as RFC 6570 says, for the expressions that the target has.
func fuzzExpand(template, a, b string) string {
	escape := func(text string) string { return strings.ReplaceAll(url.QueryEscape(text), "+", "%20") }
	return strings.NewReplacer("{a}", escape(a), "{b}", escape(b), "{?b}", "?b="+escape(b), "{/b}", "/"+escape(b),
		"{;b}", strings.TrimSuffix(";b="+escape(b), "="), "{+b}", strings.ReplaceAll(escape(b), "%2F", "/"), "{a,b}", escape(a)+","+escape(b)).Replace(template)
}
