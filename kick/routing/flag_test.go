package routing_test

import (
	"fmt"
	"testing"

	"github.com/kickgo/kickgo/kick"
	"github.com/kickgo/kickgo/kick/kicktest"
	"github.com/kickgo/kickgo/kick/routing"
)

func TestTheNarrowestSettingOfAFlagHolds(t *testing.T) {
	t.Parallel()
	f := routing.NewValueFlag[string]("f")
	for want, levels := range map[string][4]routing.Option{
		"app true [f]":        {f.Set("app")},
		"module true [f]":     {f.Set("app"), f.Set("module")},
		"controller true [f]": {nil, f.Set("module"), f.Set("controller")},
		"route true [f]":      {nil, f.Set("module"), f.Off(), f.Set("route")},
		" false []":           {f.Set("app"), nil, f.Set("controller"), f.Off()},
		" false [f]":          {routing.NewFlag("f")}, // another flag, though of the same name
	} {
		r := kicktest.New(t, []kick.Module{{Global: levels[:1], Options: levels[1:2],
			Controllers: table{routing.Get("/", gives(""), levels[3])}.mount(levels[2])}}).Routes()[0]
		value, on := f.Get(r)
		equal(t, fmt.Sprintf("%s %t %v", value, on, r.Flags()), want)
		equal(t, f.Match(r), on)
	}
}

func TestAModulesOptionsDoNotReachAnotherModule(t *testing.T) {
	t.Parallel()
	own, global := routing.NewFlag("own"), routing.NewFlag("global")
	routes := kicktest.New(t, []kick.Module{
		{Controllers: table{routing.Get("/a", gives(""))}.mount()},
		{Controllers: table{routing.Get("/b", gives(""))}.mount(), Options: []routing.Option{own}, Global: []routing.Option{global}},
		{Controllers: table{routing.Get("/c", gives(""))}.mount()},
	}).Routes()
	equal(t, fmt.Sprint(routes[0].Flags(), routes[1].Flags(), routes[2].Flags()), "[global] [global own] [global]")
}

func TestFlagTestsCombine(t *testing.T) {
	t.Parallel()
	a, b := routing.NewFlag("a"), routing.NewFlag("b")
	for want, opts := range map[string]routing.Options{"false false true": nil, "true false false": {a}, "true false true": {b}, "true true false": {a, b}} {
		r := routing.Get("/", gives(""), opts)
		equal(t, fmt.Sprint(routing.Any(a, b).Match(r), routing.All(a, b).Match(r), routing.Not(a).Match(r)), want)
	}
}
