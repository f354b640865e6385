package routing_test

import (
	"context"
	"fmt"
	"net/http"
	"strings"
	"testing"

	"github.com/kickgo/kickgo/internal/expect"
	"github.com/kickgo/kickgo/kick"
	"github.com/kickgo/kickgo/kick/di"
	"github.com/kickgo/kickgo/kick/kicktest"
	"github.com/kickgo/kickgo/kick/problem"
	"github.com/kickgo/kickgo/kick/routing"
)

func textKey() routing.Key[string] { return routing.NewKey[string]("text") }

// contributes returns a contributor that gives key a value, and records it.
func (tr *trace) contributes(key routing.Key[string], value string) routing.Contributor[string] {
	return routing.Contribute(key, func(context.Context, none) (string, error) { tr.add(value); return value, nil })
}

func reads(key routing.Key[string]) func(context.Context, none) (string, error) {
	return func(ctx context.Context, _ none) (string, error) { return key.Get(ctx), nil }
}

func TestContributorsRunWidestFirstAndAfterWhatTheyNeed(t *testing.T) {
	t.Parallel()
	var tr trace
	needed := textKey()
	app := kicktest.New(t, []kick.Module{{
		Controllers: table{routing.Get("/", gives(""), tr.contributes(textKey(), "route"), tr.contributes(needed, "needed"))}.
			AtRoot(tr.contributes(textKey(), "controller").Needs(needed)),
		Options: []routing.Option{tr.contributes(textKey(), "module")},
		Global:  []routing.Option{tr.contributes(textKey(), "app")},
	}})
	app.Do("GET", "/", nil)
	expect.Equal(t, tr.take(), "app, module, needed, controller, route")
}

func TestTheNarrowerContributorOfAKeyRunsInPlaceOfTheWider(t *testing.T) {
	t.Parallel()
	var tr trace
	key := textKey()
	app := kicktest.New(t, []kick.Module{{Controllers: table{routing.Get("/own", reads(key), tr.contributes(key, "narrow")), routing.Get("/", reads(key))}.
		AtRoot(tr.contributes(key, "wide"), tr.contributes(textKey(), "other"))}})
	expect.Equal(t, app.Do("GET", "/own", nil).Body+" "+app.Do("GET", "/", nil).Body, "narrow wide")
	expect.Equal(t, tr.take(), "narrow, other, wide, other")
}

func TestSkipAndOnlyPartRoutesBetweenContributors(t *testing.T) {
	t.Parallel()
	var tr trace
	key, flag := textKey(), routing.NewFlag("flag")
	app := kicktest.New(t, []kick.Module{{Controllers: table{routing.Get("/flagged", reads(key), flag), routing.Get("/plain", reads(key))}.
		AtRoot(tr.contributes(key, "only").Only(flag), tr.contributes(key, "skip").Skip(flag))}})
	expect.Equal(t, app.Do("GET", "/flagged", nil).Body+" "+app.Do("GET", "/plain", nil).Body, "only skip")
}

func TestAContributorsErrorEndsTheRequest(t *testing.T) {
	t.Parallel()
	var tr trace
	refuse := routing.Contribute(textKey(), func(context.Context, none) (string, error) { return "", problem.New(http.StatusPaymentRequired, "pay") })
	appWith(t, routing.Get("/", gives(""), refuse, tr.contributes(textKey(), "later"))).Do("GET", "/", nil).Problem(http.StatusPaymentRequired)
	expect.Equal(t, tr.take(), "")
}

func TestAContributorTakesServicesFromTheContainer(t *testing.T) {
	t.Parallel()
	type deps struct {
		di.In
		Text  string
		Count int  `name:"count"`
		Spare bool `optional:"true"`
	}
	key := textKey()
	app := kicktest.New(t, []kick.Module{{
		Providers: []di.Provider{di.Value("ab"), di.Value(2).Named("count")},
		Controllers: table{routing.Get("/", reads(key))}.
			AtRoot(routing.Contribute(key, func(_ context.Context, d deps) (string, error) { return strings.Repeat(d.Text, d.Count), nil })),
	}})
	expect.Equal(t, app.Do("GET", "/", nil).Body, "abab")
}

func TestALateContributorRunsOnlyForValidInputAndCanReadIt(t *testing.T) {
	t.Parallel()
	type query struct {
		N int `query:"n" validate:"max=5"`
	}
	var tr trace
	peek := func(ctx context.Context, _ none) (string, error) {
		tr.add(fmt.Sprint(routing.Input[query](ctx)))
		return "", nil
	}
	app := appWith(t, routing.Get("/", func(context.Context, query) (none, error) { return none{}, nil },
		routing.Contribute(textKey(), peek).AfterValidation(), routing.Contribute(textKey(), peek)))
	app.Do("GET", "/?n=9", nil).Problem(http.StatusUnprocessableEntity)
	expect.Equal(t, tr.take(), "{0} false")
	app.Do("GET", "/?n=3", nil)
	expect.Equal(t, tr.take(), "{0} false, {3} true")
}

func TestReadingAKeyWithNoValueFailsTheRequest(t *testing.T) {
	t.Parallel()
	appWith(t, routing.Get("/", reads(textKey()))).Do("GET", "/", nil).Problem(http.StatusInternalServerError)
}

func TestANilValueStillCountsAsAValue(t *testing.T) {
	t.Parallel()
	key := routing.NewKey[fmt.Stringer]("nil")
	app := appWith(t, routing.Get("/", func(ctx context.Context, _ none) (bool, error) { return key.Get(ctx) == nil, nil },
		routing.Contribute(key, func(context.Context, none) (fmt.Stringer, error) { return nil, nil })))
	expect.Equal(t, app.Get[bool]("/"), true)
}

func TestAnOverriddenKeyRunsNoContributorAndFinishesNothing(t *testing.T) {
	t.Parallel()
	var tr trace
	key := textKey()
	config := kick.Config{Overrides: []di.Provider{key.Override("fake")}}
	app := kicktest.NewWith(t, config, []kick.Module{{Controllers: table{routing.Get("/", reads(key), tr.finishes("real", nil), tr.contributes(key, "replaced").
		Finish(func(context.Context, string, error) error { tr.add("finished"); return nil }))}.AtRoot()}})
	expect.Equal(t, app.Do("GET", "/", nil).Body, "fake")
	expect.Equal(t, tr.take(), "commit real")

	_, err := config.Bootstrap(nil)
	expect.Equal(t, strings.Contains(fmt.Sprint(err), "the override of text replaces nothing"), true)
}
