package routing_test

import (
	"context"
	"fmt"
	"strings"
	"testing"

	"github.com/kickgo/kickgo/internal/expect"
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
	} {
		r := kicktest.New(t, []kick.Module{{Global: levels[:1], Options: levels[1:2],
			Controllers: table{routing.Get("/", gives(""), levels[3])}.AtRoot(levels[2])}}).Routes()[0]
		value, on := f.Get(r)
		expect.Equal(t, fmt.Sprintf("%s %t %v", value, on, r.Flags()), want)
		expect.Equal(t, f.Match(r), on)
	}
}

func TestAModulesOptionsDoNotReachAnotherModule(t *testing.T) {
	t.Parallel()
	own, global := routing.NewFlag("own"), routing.NewFlag("global")
	routes := kicktest.New(t, []kick.Module{
		{Controllers: table{routing.Get("/a", gives(""))}.AtRoot()},
		{Controllers: table{routing.Get("/b", gives(""))}.AtRoot(), Options: []routing.Option{own}, Global: []routing.Option{global}},
		{Controllers: table{routing.Get("/c", gives(""))}.AtRoot()},
	}).Routes()
	expect.Equal(t, fmt.Sprint(routes[0].Flags(), routes[1].Flags(), routes[2].Flags()), "[global] [global own] [global]")
}

func TestFlagTestsCombine(t *testing.T) {
	t.Parallel()
	a, b := routing.NewFlag("a"), routing.NewFlag("b")
	for want, opts := range map[string]routing.Options{"false false true": nil, "true false false": {a}, "true false true": {b}, "true true false": {a, b}} {
		r := routing.Get("/", gives(""), opts)
		expect.Equal(t, fmt.Sprint(routing.Any(a, b).Match(r), routing.All(a, b).Match(r), routing.Not(a).Match(r)), want)
	}
}

func TestTwoFlagsOfOneNameStopBoot(t *testing.T) {
	t.Parallel()
	ours := routing.NewFlag("beta")
	theirs := routing.NewFlag("beta")
	skipping := routing.Contribute(routing.NewKey[int]("k"), func(context.Context, none) (int, error) { return 0, nil }).Skip(ours)
	for _, c := range []struct {
		routes table
		want   string
	}{
		{table{routing.Get("/a", gives(""), ours), routing.Get("/b", gives(""), theirs)}, `"beta" has the name of the one from flag_test.go:`},
		{table{routing.Get("/a", gives(""), theirs, skipping)}, `"beta" has the name of the one from flag_test.go:`},
		{table{routing.Get("/a", gives(""), routing.NewFlag("kick.builtin"))}, `"kick.builtin" has the name of one of Kick's own`},
	} {
		_, err := kick.Bootstrap([]kick.Module{{Controllers: c.routes.AtRoot()}})
		if text := fmt.Sprint(err); !strings.Contains(text, "1 problem stops start-up\n\nflag_test.go:") || !strings.Contains(text, c.want) {
			t.Errorf("got %s, want %s", text, c.want)
		}
	}
}
