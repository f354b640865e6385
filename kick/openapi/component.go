package openapi

import (
	"cmp"
	"encoding/json"
	"fmt"
	"reflect"
	"slices"
	"strconv"

	"github.com/kickgo/kickgo/internal/input"
	"github.com/kickgo/kickgo/internal/schema"
	"github.com/kickgo/kickgo/internal/shape"
	"github.com/kickgo/kickgo/kick/problem"
)

// A form is a way in which a type is used, which can change its schema.
type form uint8

const (
	output   form = iota
	strict        // input
	tolerant      // input whose unknown members are skipped
)

func inputForm(plan *input.Plan) form {
	if plan.Open {
		return tolerant
	}
	return strict
}

// A component is one type in one form.
type component struct {
	use
	shape  *shape.Shape
	schema *schema.Schema
	refs   []*schema.Schema // all that refer to it
	class  int              // shared by the components that have the same type and schema
}

type use struct {
	typ  reflect.Type
	form form
	// fields tells a request's body from the same struct inside a body, where its path and
	// query fields can be members too.
	fields int
}

// components gathers the named types of a document. A name depends on all the other types,
// so references get their targets last.
type components struct {
	byUse map[use]*component
	all   []*component

	problemShape *shape.Shape
}

// problemBody is a problem without the method that hides its fields from shape.
type problemBody problem.Problem

func newComponents() *components {
	s, _ := shape.Output(reflect.TypeFor[problemBody]()) // it has no faults
	return &components{byUse: map[use]*component{}, problemShape: s}
}

func (cs *components) problem() *schema.Schema { return cs.writer(output).Value(cs.problemShape, nil) }

func (cs *components) writer(f form) *schema.Writer {
	refer := func(of *shape.Shape) *schema.Schema {
		key := use{of.Type, f, len(of.Fields)}
		c := cs.byUse[key]
		if c == nil {
			c = &component{use: key, shape: of}
			cs.byUse[key], cs.all = c, append(cs.all, c)
		}
		c.refs = append(c.refs, &schema.Schema{Ref: "#"})
		return c.refs[len(c.refs)-1]
	}
	return &schema.Writer{Output: f == output, Samples: f == output, Open: f == tolerant, Nulls: true, Binary: true, Refer: refer}
}

// finish writes and names every type that has been referred to.
func (cs *components) finish() (map[string]*schema.Schema, error) {
	for i := 0; i < len(cs.all); i++ { // writing one can add more
		cs.all[i].schema = cs.writer(cs.all[i].form).Define(cs.all[i].shape)
	}
	slices.SortStableFunc(cs.all, func(a, b *component) int { return cmp.Compare(a.form, b.form) })
	if err := cs.classify(); err != nil {
		return nil, err
	}
	var distinct []*component
	for i, c := range cs.all {
		if c.class == i {
			distinct = append(distinct, c)
		}
	}
	names, named := componentNames(distinct), map[string]*schema.Schema{}
	for _, c := range cs.all {
		first := cs.all[c.class]
		named[names[first]] = first.schema
		c.point("#/components/schemas/" + names[first])
	}
	return named, nil
}

func (c *component) point(target string) {
	for _, ref := range c.refs {
		ref.Ref = target
	}
}

// classify gives each component the index of the first that is the same. It takes all forms of
// a type for the same and parts those that prove to differ, which settles cycles too.
func (cs *components) classify() error {
	first, forms := map[reflect.Type]int{}, map[reflect.Type]int{}
	for i, c := range cs.all {
		if forms[c.typ]++; forms[c.typ] == 1 {
			first[c.typ] = i
		}
		c.class = first[c.typ]
	}
	for parted := true; parted; {
		parted = false
		for _, c := range cs.all {
			c.point(strconv.Itoa(c.class))
		}
		classes := map[string]int{}
		for i, c := range cs.all {
			if forms[c.typ] == 1 {
				continue
			}
			text, err := json.Marshal(c.schema)
			if err != nil {
				return fmt.Errorf("the schema of %s: %w", c.typ, err)
			}
			key := strconv.Itoa(c.class) + string(text)
			if _, known := classes[key]; !known {
				classes[key] = i
			}
			parted, c.class = parted || c.class != classes[key], classes[key]
		}
	}
	return nil
}
