// Package catalog holds an MCP server's tools, resources and prompts, and answers requests
// for them. Every transport and both wire paths come here, so each rule is written once.
package catalog

import (
	"cmp"
	"errors"
	"log/slog"
	"maps"
	"slices"
	"strings"
	"sync"
	"sync/atomic"

	"github.com/kickgo/kickgo/internal/pipeline"
	"github.com/kickgo/kickgo/internal/toolmap"
	"github.com/kickgo/kickgo/kick/mcp/internal/ask"
)

// Config is what holds for every item.
type Config struct {
	Logger     *slog.Logger
	ServerInfo []byte // as JSON
	Forward    []string
	Limits     toolmap.Limits
	Signer     ask.Signer
	Cache      Cache
	// ToolError returns the text of an error that has a form of its own in a result.
	ToolError func(error) ([]byte, bool)
}

// A Catalog is safe for concurrent use. A request sees it as it was at one moment.
type Catalog struct {
	Config
	Observer pipeline.Observer // the app's, or nil
	Meter    Meter             // likewise

	mu       sync.Mutex
	items    [kinds]map[string]*Item
	owned    [kinds]map[string][]*Item // by provider
	snapshot atomic.Pointer[snapshot]  // nil after a change
}

type snapshot struct {
	byKey     [kinds]map[string]*Item
	lists     map[string]*list // by method
	templates []*Item          // most specific first
	findable  []*Item          // the tools that have an Entry, by name
	limit     limit
}

type list struct {
	member string
	items  []*Item
	joined []byte // all the listings, where no item has a filter
}

// New returns an empty catalog.
func New(config Config) *Catalog {
	c := &Catalog{Config: config}
	for kind := range kinds {
		c.items[kind], c.owned[kind] = map[string]*Item{}, map[string][]*Item{}
	}
	return c
}

// Add adds items that belong to no provider.
func (c *Catalog) Add(kind Kind, items ...*Item) error { return c.swap(kind, "", items) }

// Replace makes items all that a provider has, at one stroke or not at all.
func (c *Catalog) Replace(kind Kind, provider string, items []*Item) error {
	return c.swap(kind, provider, items)
}

func (c *Catalog) swap(kind Kind, provider string, items []*Item) error {
	c.mu.Lock()
	defer c.mu.Unlock()
	old, fresh := map[*Item]bool{}, map[string]*Item{}
	for _, item := range c.owned[kind][provider] {
		old[item] = true
	}
	var faults []error
	for _, item := range items {
		first := fresh[item.Key]
		if standing := c.items[kind][item.Key]; first == nil && !old[standing] {
			first = standing
		}
		if first != nil {
			faults = append(faults, item.Site.Faultf("duplicate %s: %q is already declared at %s", kind, item.Key, first.Site).Fixf("give one of them another name"))
		}
		if fresh[item.Key] = item; item.Template != nil && item.pattern == nil {
			var err error
			if item.pattern, err = newPattern(item.Key); err != nil {
				faults = append(faults, item.Site.Faultf("the template %q cannot be matched: %w", item.Key, err))
			}
		}
	}
	if len(faults) > 0 {
		return errors.Join(faults...)
	}
	c.drop(kind, provider)
	if maps.Copy(c.items[kind], fresh); provider != "" {
		c.owned[kind][provider] = items
	}
	return nil
}

// Remove takes away a provider, and reports whether there was one.
func (c *Catalog) Remove(kind Kind, provider string) bool {
	c.mu.Lock()
	defer c.mu.Unlock()
	return c.drop(kind, provider)
}

func (c *Catalog) drop(kind Kind, provider string) bool {
	items, existed := c.owned[kind][provider]
	for _, item := range items {
		delete(c.items[kind], item.Key)
	}
	delete(c.owned[kind], provider)
	c.snapshot.Store(nil)
	return existed
}

// Len returns how many items of a kind there are.
func (c *Catalog) Len(kind Kind) int { return len(c.current().byKey[kind]) }

// Tools returns the tools of the list, by name, whoever may see them.
func (c *Catalog) Tools() []*Item { return slices.Clone(c.current().lists[ListTools].items) }

// current returns the snapshot, which is made when first needed, so that boot stays linear.
func (c *Catalog) current() *snapshot {
	if s := c.snapshot.Load(); s != nil {
		return s
	}
	c.mu.Lock()
	defer c.mu.Unlock()
	if s := c.snapshot.Load(); s != nil {
		return s
	}
	s := &snapshot{limit: messageLimit(c.items)}
	var sorted [kinds][]*Item
	for kind, items := range c.items {
		s.byKey[kind] = maps.Clone(items)
		sorted[kind] = slices.SortedFunc(maps.Values(items), func(a, b *Item) int { return strings.Compare(a.Key, b.Key) })
	}
	templates := slices.DeleteFunc(slices.Clone(sorted[Resource]), func(item *Item) bool { return item.Template == nil })
	fixed := slices.DeleteFunc(sorted[Resource], func(item *Item) bool { return item.Template != nil })
	s.findable = slices.DeleteFunc(slices.Clone(sorted[Tool]), func(item *Item) bool { return item.Entry == nil })
	listed := slices.DeleteFunc(sorted[Tool], func(item *Item) bool { return item.Entry != nil && !item.listed() })
	s.lists = map[string]*list{
		ListTools: newList("tools", listed), ListPrompts: newList("prompts", sorted[Prompt]),
		ListResources: newList("resources", fixed), ListTemplates: newList("resourceTemplates", templates),
	}
	s.templates = slices.SortedStableFunc(slices.Values(templates), func(a, b *Item) int {
		// {+path} crosses slashes, so it also matches all that {name} does.
		return cmp.Or(cmp.Compare(literals(b.Key), literals(a.Key)), cmp.Compare(strings.Count(a.Key, "{+"), strings.Count(b.Key, "{+")))
	})
	c.snapshot.Store(s)
	return s
}

func newList(member string, items []*Item) *list {
	l := &list{member: member, items: items}
	if !slices.ContainsFunc(items, func(item *Item) bool { return item.Visible != nil }) {
		for _, item := range items {
			l.joined = append(append(l.joined, item.Listing...), ',')
		}
	}
	return l
}

// literals counts the characters of a template that are outside its expressions.
func literals(template string) (n int) {
	for part := range strings.SplitSeq(template, "}") {
		text, _, _ := strings.Cut(part, "{")
		n += len(text)
	}
	return n
}
