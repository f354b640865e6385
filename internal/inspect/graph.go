package inspect

import (
	"slices"
	"strconv"

	"github.com/kickgo/kickgo/internal/inject"
)

// A Provider is one node of the DI graph.
type Provider struct {
	// ID is its type, with its name if it has one. No two providers have the same.
	ID          string `json:"id"`
	Constructor string `json:"constructor"`
	// Module is empty for what Kick and adapters provide.
	Module string `json:"module"`
	Site   string `json:"site"`
	// Needs are the IDs of its dependencies.
	Needs []string `json:"needs"`
}

// plumbing is what Kick provides only for its own packages to find.
var plumbing = []string{"*rules.Engine", "*boot.Address", "*middleware.stack"}

func providersOf(c *inject.Container) []Provider {
	entries := c.Entries()
	ids, seen := make([]string, len(entries)), map[string]int{}
	for i, e := range entries {
		if e.Module == "" && slices.Contains(plumbing, e.Key) {
			continue
		}
		// Packages of one name give their types one spelling.
		if ids[i], seen[e.Key] = e.Key, seen[e.Key]+1; seen[e.Key] > 1 {
			ids[i] += " #" + strconv.Itoa(seen[e.Key])
		}
	}
	var all []Provider
	for i, e := range entries {
		if ids[i] == "" {
			continue
		}
		p := Provider{ID: ids[i], Constructor: e.Label, Module: e.Module, Site: place(e.Site), Needs: []string{}}
		for _, at := range e.Needs {
			if ids[at] != "" && !slices.Contains(p.Needs, ids[at]) {
				p.Needs = append(p.Needs, ids[at])
			}
		}
		all = append(all, p)
	}
	return all
}
