package inject

import (
	"fmt"
	"reflect"
	"slices"
	"strings"

	"github.com/kickgo/kickgo/internal/boot"
)

// A node is a provider in a container. Dig stops at the first mistake and words it for
// its own users, so the graph is checked here and dig is given only what is sound.
type node struct {
	Provider
	faults  []error
	checked bool
	sound   bool // it and all that it needs are free of faults
	dormant bool // only a replaced provider needed it, so it is built only if asked for
	tried   bool
}

// register adds providers, then swaps in overrides.
func (c *Container) register(providers, overrides []Provider) (faults []error) {
	for _, p := range providers {
		first, taken := c.byKey[p.key]
		switch {
		case p.key.typ == nil:
			faults = append(faults, p.problem())
		case taken:
			faults = append(faults, p.site.Faultf("%s provides %s, as %s already does at %s", p.label, p.key, first.label, first.site).
				Fixf("keep one, or tell them apart with Named"))
		default:
			n := &node{Provider: p}
			c.byKey[p.key], c.nodes = n, append(c.nodes, n)
		}
	}
	var orphans []need
	for _, p := range overrides {
		switch n, ok := c.byKey[p.key]; {
		case p.key.typ == nil:
			faults = append(faults, p.problem())
		case !ok:
			faults = append(faults, p.site.Faultf("the override of %s replaces nothing", p.key).Fixf("%s", c.overrideHint(p.key)))
		default:
			p.kept = p.kept || n.kept
			orphans, n.Provider = append(orphans, n.needs()...), p
		}
	}
	c.retire(orphans)
	return faults
}

func (p Provider) problem() error {
	if p.fault == nil {
		return boot.Faultf("a zero di.Provider provides nothing").Fixf("make it with di.Provide, di.Bind or di.Value")
	}
	return p.fault
}

// retire puts to sleep each orphan that nothing awake needs, and then what only it needed.
func (c *Container) retire(orphans []need) {
	users := map[key]int{}
	for _, n := range c.nodes {
		for _, need := range n.needs() {
			users[need.key]++
		}
	}
	for len(orphans) > 0 {
		n := c.byKey[orphans[0].key]
		if orphans = orphans[1:]; n == nil || n.dormant || n.kept || users[n.key] > 0 {
			continue
		}
		n.dormant = true
		for _, need := range n.needs() {
			users[need.key]--
			orphans = append(orphans, need)
		}
	}
}

// check finds what n lacks, and the cycles that it is on. Trail holds the nodes that led to it.
func (c *Container) check(n *node, trail []*node) bool {
	if at := slices.Index(trail, n); at >= 0 {
		var steps []string
		for _, step := range trail[at:] {
			steps = append(steps, step.key.String())
		}
		n.faults = append(n.faults, n.site.Faultf("%s is part of a dependency cycle: %s needs %s", n.label, strings.Join(steps, " needs "), n.key).
			Fixf("move what they share into a service of its own"))
		return false
	}
	if n.checked {
		return n.sound
	}
	sound := n.fault == nil
	n.faults = append(n.faults, n.fault)
	for _, need := range n.needs() {
		if dependency, ok := c.byKey[need.key]; ok {
			sound = c.check(dependency, append(trail, n)) && sound
		} else if !need.optional {
			n.faults, sound = append(n.faults, c.missing(n.site, n.label, need.key)), false
		}
	}
	n.checked, n.sound = true, sound
	return sound
}

func (c *Container) missing(site boot.Site, who string, want key) error {
	return site.Faultf("%s needs %s, which no module provides", who, want).Fixf("%s", c.provideHint(want))
}

func (c *Container) provideHint(want key) string {
	for _, n := range c.nodes {
		switch have := n.key.typ; {
		case have == want.typ:
			return fmt.Sprintf("there is a %s: ask for it by a name tag in a di.In struct, or change its name", n.key)
		case n.fault == nil && want.typ.Kind() == reflect.Interface && n.constructor.Type().Out(0).Implements(want.typ):
			constructor := "its constructor"
			if f := boot.FuncOf(n.constructor.Interface()); f.Name != "" {
				constructor = f.Package + "." + f.Name
			}
			return fmt.Sprintf("%s implements it: add di.Bind[%s](%s)", n.constructor.Type().Out(0), want.typ, constructor)
		case have == reflect.PointerTo(want.typ) || want.typ == reflect.PointerTo(have), n.fault == nil && n.constructor.Type().Out(0) == want.typ:
			return fmt.Sprintf("%s provides %s: ask for that", n.label, have)
		}
	}
	return "add its constructor to a module's Providers with di.Provide"
}

func (c *Container) overrideHint(have key) string {
	for _, n := range c.nodes {
		if n.key.typ.Kind() == reflect.Interface && have.typ.Implements(n.key.typ) {
			return fmt.Sprintf("it implements %s: use di.Value[%[1]s] or di.Bind[%[1]s]", n.key.typ)
		}
	}
	return "an override has the type and the name of the provider that it replaces"
}
