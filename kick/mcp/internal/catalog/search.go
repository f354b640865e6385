package catalog

import (
	"fmt"
	"slices"
	"strconv"
	"strings"

	"github.com/kickgo/kickgo/internal/jsonx"
	"github.com/kickgo/kickgo/internal/shape"
	"github.com/kickgo/kickgo/internal/suggest"
	"github.com/kickgo/kickgo/kick/mcp/internal/search"
)

// An Entry is what search mode knows of a tool.
type Entry struct {
	Title, Description  string
	Pinned, Destructive bool
	Document            *search.Document
}

// listed reports whether a tool with an Entry is in the list. A client mirrors arguments in
// headers only for a tool that it was shown.
func (item *Item) listed() bool { return item.Entry.Pinned || len(item.Mirrors) > 0 }

// Unlisted returns the tools that search mode leaves out of the list, by name.
func (c *Catalog) Unlisted() []*Item {
	return slices.DeleteFunc(slices.Clone(c.current().findable), (*Item).listed)
}

// How many tools a search returns.
const (
	usualFound = 10
	mostFound  = 50
)

type searcher struct{ ranker *search.Ranker }

// answer is search_tools.
func (by searcher) answer(r *Request, s *snapshot) ([]byte, *slip) {
	query, given, wrong := readFixed(r.Arguments, "query", "limit")
	if wrong != nil {
		return nil, wrong
	}
	limit := usualFound
	if given != nil {
		digits, _ := jsonx.Integer(string(given))
		if limit, _ = strconv.Atoi(digits); limit < 1 || limit > mostFound {
			return nil, invalid("limit must be a whole number from 1 to %d", mostFound)
		}
	}
	tools := s.toolsOf(r)
	documents := make([]*search.Document, len(tools))
	for i, tool := range tools {
		documents[i] = tool.Entry.Document
	}
	type match struct {
		Name        string `json:"name"`
		Title       string `json:"title,omitempty"`
		Description string `json:"description"`
		CallWith    string `json:"callWith"`
	}
	var result struct {
		Tools []match `json:"tools"`
		Hint  string  `json:"hint,omitempty"`
	}
	ranked := by.ranker.Rank(query, documents)
	for _, at := range ranked[:min(limit, len(ranked))] {
		tool := tools[at]
		result.Tools = append(result.Tools, match{tool.Key, tool.Entry.Title, opening(tool.Entry.Description), tool.callWith()})
	}
	if len(ranked) == 0 {
		result.Hint = "No tool has these words. Try others for the action, or for what it acts on."
	}
	text, _ := jsonx.Marshal(result) // strings always encode
	return text, nil
}

// opening returns as much of a description as it takes to choose a tool.
func opening(description string) string {
	const longest = 300
	paragraph, _, _ := strings.Cut(strings.TrimSpace(description), "\n\n")
	if len(paragraph) > longest {
		return strings.ToValidUTF8(paragraph[:longest], "") + "…"
	}
	return paragraph
}

// describe is describe_tool.
func describe(r *Request, s *snapshot) ([]byte, *slip) {
	name, _, wrong := readFixed(r.Arguments, "name", "")
	if wrong != nil {
		return nil, wrong
	}
	tool, wrong := s.toolOf(r, name)
	if wrong != nil {
		return nil, wrong
	}
	return slices.Concat(tool.Listing[:len(tool.Listing)-1], []byte(`,"callWith":"`+tool.callWith()+`"}`)), nil
}

// toolsOf returns the tools that the caller of r can find.
func (s *snapshot) toolsOf(r *Request) []*Item {
	return slices.DeleteFunc(slices.Clone(s.findable), func(item *Item) bool { return !r.catalog.visible(item, &r.Caller, "") })
}

// toolOf returns the one of those that has a name.
func (s *snapshot) toolOf(r *Request, name string) (*Item, *slip) {
	switch item := s.byKey[Tool][name]; {
	case item != nil && item.fixed != nil:
		return nil, invalid("%s is in your list of tools; call it directly", name)
	case item != nil && r.catalog.visible(item, &r.Caller, ""):
		return item, nil
	}
	var names []string
	for _, item := range s.toolsOf(r) {
		names = append(names, item.Key)
	}
	message := fmt.Sprintf("unknown tool %q; find tools with %s", shape.Clip(name), searchTools)
	if hint := suggest.Hint(name, names); hint != "" {
		message += "; " + hint
	}
	return nil, &slip{"unknown_tool", message}
}
