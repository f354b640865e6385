package search_test

import (
	"strings"
	"testing"

	"pgregory.net/rapid"

	"github.com/kickgo/kickgo/kick/mcp/internal/search"
)

var tools = []search.Tool{
	{Name: "BookController_create", Description: "Put a title on the shelves."},
	{Name: "BookController_list", Description: "The titles on the shelves.", ReadOnly: true},
	{Name: "BookController_remove", Description: "For good."},
	{Name: "rotateAPIKeys", Title: "Fresh secrets"},
	{Name: "lamp.disable", Tags: []string{"lighting"}},
	{Name: "lamp.enable", Description: "照明をつける"},
	{Name: "lend", InputSchema: []byte(`{"properties":{"due_date":{"description":"Fortnightly"},"to":{"items":{"enum":["pupil"]}},"any":true}}`)},
	{Name: "the"},
}

func documents() (all []*search.Document) {
	for _, tool := range tools {
		all = append(all, search.NewDocument(tool))
	}
	return all
}

func TestAToolIsFoundByAnyPartOfItsDeclaration(t *testing.T) {
	t.Parallel()
	ranker, all := search.New(), documents()
	for query, want := range map[string]string{
		"removing books":        "BookController_remove",
		"get rid of a book":     "BookController_remove",
		"which books are there": "BookController_list",
		"how do I add a book":   "BookController_create",
		"api key":               "rotateAPIKeys",
		"secret":                "rotateAPIKeys",
		"lighting":              "lamp.disable",
		"turn the lamp off":     "lamp.disable",
		"turn the lamp on":      "lamp.enable",
		"照明":                    "lamp.enable",
		"due":                   "lend",
		"fortnightly":           "lend",
		"pupils":                "lend",
		"THE":                   "the",
		"zebra":                 "",
		"?!":                    "",
	} {
		got := ""
		if found := ranker.Rank(query, all); len(found) > 0 {
			got = tools[found[0]].Name
		}
		if got != want {
			t.Errorf("%q found %q, not %q", query, got, want)
		}
	}
}

func TestAnyTextFindsAToolThatItNames(t *testing.T) {
	t.Parallel()
	ranker := search.New()
	for seed := range 200 {
		text := strings.TrimSpace(rapid.String().Example(seed))
		all := append(documents(), search.NewDocument(search.Tool{Name: "x" + text, Description: text, InputSchema: []byte(text)}))
		if found := ranker.Rank("x"+text, all); len(found) == 0 || found[0] != len(tools) {
			t.Fatalf("%q found %v", text, found)
		}
	}
}
