package search

import (
	"math"
	"slices"
	"strings"

	"github.com/kickgo/kickgo/internal/jsonx"
)

// A Tool is what can be known of a tool from its declaration.
type Tool struct {
	Name, Title, Description string
	Tags                     []string
	InputSchema              []byte
	ReadOnly                 bool
}

// A Document is a tool, ready to be ranked.
type Document struct {
	name     string
	named    []string           // the stems of its name
	weights  map[string]float64 // how much it is about each stem
	readOnly bool
}

// NewDocument reads a tool. Nothing in a document depends on any other, so tools can come
// and go, and differ by caller, with no index to keep.
func NewDocument(t Tool) *Document {
	d := &Document{name: t.Name, named: stems(t.Name), weights: map[string]float64{}, readOnly: t.ReadOnly}
	// As in BM25F, a word counts for less in a field that is longer than is usual for it.
	add := func(stems []string, weight, usual float64) {
		const b = 0.5
		for _, s := range stems {
			d.weights[s] += weight / (1 - b + b*float64(len(stems))/usual)
		}
	}
	add(d.named, 3, 3)
	add(stems(t.Title), 2, 3)
	add(stems(t.Description), 1, 10)
	add(stems(strings.Join(t.Tags, " ")), 0.5, 2)
	if tree, err := jsonx.Parse(t.InputSchema, math.MaxInt); err == nil {
		defer tree.Release()
		arguments := schemaStems(nil, tree.Root())
		slices.Sort(arguments)
		add(slices.Compact(arguments), 0.5, 10)
	}
	return d
}

// schemaStems appends those of the names, descriptions and choices in a schema.
func schemaStems(all []string, schema jsonx.Node) []string {
	if schema.Kind() != jsonx.Object {
		return all
	}
	for _, member := range schema.Children() {
		switch name := string(member.Name()); {
		case name == "description" || name == "enum":
			all = append(all, stems(string(member.Text()))...)
		case name == "items":
			all = schemaStems(all, member)
		case name == "properties" && member.Kind() == jsonx.Object:
			for _, property := range member.Children() {
				all = schemaStems(append(all, stems(string(property.Name()))...), property)
			}
		}
	}
	return all
}
