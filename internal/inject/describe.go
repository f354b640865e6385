package inject

import "github.com/kickgo/kickgo/internal/boot"

// An Entry describes a provider in a container.
type Entry struct {
	Key    string // its type and name, as messages give them
	Label  string
	Module string
	Site   boot.Site
	Needs  []int // positions among the entries
}

// From returns p as a provider of the named module.
func (p Provider) From(module string) Provider {
	p.module = module
	return p
}

// Entries describes the providers, in the order that they were registered. An optional need
// that nothing provides is left out.
func (c *Container) Entries() []Entry {
	position := map[key]int{}
	for i, n := range c.nodes {
		position[n.key] = i
	}
	entries := make([]Entry, len(c.nodes))
	for i, n := range c.nodes {
		entries[i] = Entry{Key: n.key.String(), Label: n.label, Module: n.module, Site: n.site}
		for _, need := range n.needs() {
			if at, ok := position[need.key]; ok {
				entries[i].Needs = append(entries[i].Needs, at)
			}
		}
	}
	return entries
}

// AddNote keeps a value that is no service with the container. It is called only during boot.
func (c *Container) AddNote(note any) { c.notes = append(c.notes, note) }

// Notes returns what was given to [Container.AddNote].
func (c *Container) Notes() []any { return c.notes }
