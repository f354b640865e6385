package pipeline

import (
	"context"
	"errors"
	"slices"
	"strings"

	"github.com/labstack/echo/v4"

	"github.com/kickgo/kickgo/internal/boot"
	"github.com/kickgo/kickgo/internal/inject"
)

// Compute makes a request value.
type Compute func(context.Context) (any, error)

// A Source is how a contributor gives a key its value.
type Source struct {
	Site   boot.Site
	Key    *Key
	Bind   func(*inject.Container, boot.Site) (Compute, error)
	Finish func(ctx context.Context, value any, outcome error) error
	Tests  []func(*Route) bool // it applies to routes that pass them all
	Needs  []*Key
	Late   bool // waits until the input is valid
}

// A Contributor is a Source with nothing exported, from which routing.Contributor is defined.
type Contributor struct{ source Source }

// NewContributor wraps s.
func NewContributor(s Source) Contributor { return Contributor{s} }

// Source returns what c wraps.
func (c *Contributor) Source() *Source { return &c.source }

// An Override stands in for every contributor of a key.
type Override struct {
	Site    boot.Site
	Key     *Key
	Compute Compute
}

// A contribution is a contributor on one route, with its dependencies in hand.
type contribution struct {
	*Source
	compute Compute
}

// contributions picks and orders the contributors of r. It returns those that run before
// route middleware, and leaves the late ones on r.
func (e *Engine) contributions(r *Route) (early []contribution, err error) {
	chosen, faults := e.choose(r)
	state := map[*Key]int{} // 1 while its needs are being placed, 2 once it is placed
	var place func(c *Source, trail []string)
	place = func(c *Source, trail []string) {
		switch trail = append(trail, c.Key.Name); state[c.Key] {
		case 1:
			faults = append(faults, c.Site.Faultf("contributors form a cycle: %s", strings.Join(trail[slices.Index(trail, c.Key.Name):], " needs ")))
			return
		case 2:
			return
		}
		state[c.Key] = 1
		for _, key := range c.Needs {
			switch needed := find(chosen, key); {
			case needed == nil:
				faults = append(faults, unmet(r, c.Site, "the contributor of "+c.Key.Name, key))
			case needed.Late && !c.Late:
				faults = append(faults, c.Site.Faultf("the contributor of %s needs %s, which waits until after validation", c.Key.Name, key.Name).
					Fixf("add AfterValidation to it too"))
			default:
				place(needed, trail)
			}
		}
		state[c.Key] = 2
		compute, err := c.Bind(e.Container, c.Site)
		if faults = append(faults, err); c.Late {
			r.late = append(r.late, contribution{c, compute})
		} else {
			early = append(early, contribution{c, compute})
		}
	}
	for _, c := range chosen {
		place(c, nil)
		r.Keys = append(r.Keys, c.Key)
	}
	for _, need := range All[Need](r) {
		if find(chosen, need.Value.Key) == nil {
			faults = append(faults, unmet(r, r.Site, "the route", need.Value.Key))
		}
	}
	return early, errors.Join(faults...)
}

// choose returns one contributor for each key, widest first. Where several apply the
// narrowest wins, and runs in the place of the widest.
func (e *Engine) choose(r *Route) (chosen []*Source, faults []error) {
	if r.Has(Builtin) {
		return nil, nil
	}
	levels := map[*Key]Level{}
	for _, entry := range All[*Source](r) {
		c := e.override(entry.Value)
		if slices.ContainsFunc(c.Tests, func(test func(*Route) bool) bool { return !test(r) }) {
			continue
		}
		switch at := slices.Index(chosen, find(chosen, c.Key)); {
		case at < 0:
			chosen = append(chosen, c)
		case levels[c.Key] == entry.Level:
			faults = append(faults, c.Site.Faultf("%s already has a contributor at the same level, from %s", c.Key.Name, chosen[at].Site).
				Fixf("keep one, or part their routes with Skip and Only"))
		default:
			chosen[at] = c
		}
		levels[c.Key] = entry.Level
	}
	return chosen, faults
}

func (e *Engine) override(c *Source) *Source {
	for _, o := range slices.Backward(e.Overrides) {
		if o.Key == c.Key {
			e.overridden[c.Key] = true
			return &Source{Site: c.Site, Key: c.Key, Tests: c.Tests, Late: c.Late,
				Bind: func(*inject.Container, boot.Site) (Compute, error) { return o.Compute, nil }}
		}
	}
	return c
}

// UnusedOverrides reports the overrides of keys that no route has a contributor for.
func (e *Engine) UnusedOverrides() error {
	e.making.Lock()
	defer e.making.Unlock()
	var faults []error
	for _, o := range e.Overrides {
		if !e.overridden[o.Key] {
			faults = append(faults, o.Site.Faultf("the override of %s replaces nothing: no route has a contributor for it", o.Key.Name))
		}
	}
	return errors.Join(faults...)
}

func find(all []*Source, key *Key) *Source {
	if at := slices.IndexFunc(all, func(c *Source) bool { return c.Key == key }); at >= 0 {
		return all[at]
	}
	return nil
}

func unmet(r *Route, site boot.Site, who string, key *Key) error {
	fault := site.Faultf("%s: %s needs %s, which nothing contributes", r, who, key.Name).
		Fixf("attach its contributor to the route, its controller, its module, or a module's Global")
	for _, c := range All[*Source](r) {
		if c.Value.Key == key {
			fault.Fix = "its contributor at " + c.Value.Site.String() + " passes over this route because of the route's flags"
		}
	}
	return fault
}

// contributing runs the early contributions before next, and sees that all are finished.
func contributing(early, late []contribution, next echo.HandlerFunc) echo.HandlerFunc {
	if len(early)+len(late) == 0 {
		return next
	}
	run := func(c echo.Context, x *Exchange) error {
		if err := x.contribute(early); err != nil {
			return err
		}
		return next(c)
	}
	if slices.ContainsFunc(slices.Concat(early, late), func(c contribution) bool { return c.Finish != nil }) {
		run = finishing(run)
	}
	return Step(run)
}

func (x *Exchange) contribute(all []contribution) error {
	ctx := x.Request.Context()
	for _, c := range all {
		if c.Finish != nil && x.finisher.done {
			return errors.New("middleware began the response before the contributor of " + c.Key.Name + " ran, so its value could not be finished")
		}
		v, err := c.compute(ctx)
		if err != nil {
			return err
		}
		x.Put(c.Key, v)
		if c.Finish != nil {
			x.finisher.open = append(x.finisher.open, opened{c.Finish, v})
		}
	}
	return nil
}

var errContextLost = errors.New("middleware replaced the request's context: derive the new one from the old")

// Step adapts a step that works on the exchange to echo.
func Step(run func(echo.Context, *Exchange) error) echo.HandlerFunc {
	return func(c echo.Context) error {
		r := c.Request()
		x := From(r.Context())
		if x == nil {
			return errContextLost
		}
		x.Request = r
		return run(c, x)
	}
}
