package routing_test

import (
	"context"
	"strings"
	"testing"

	"go.uber.org/goleak"

	"github.com/kickgo/kickgo/kick"
	"github.com/kickgo/kickgo/kick/kicktest"
	"github.com/kickgo/kickgo/kick/routing"
)

func TestMain(m *testing.M) { goleak.VerifyTestMain(m) }

type none = routing.None

// A table is a controller of given routes.
type table []routing.Route

func (t table) Routes() []routing.Route { return t }

// mount puts routes at exactly their own paths.
func (t table) mount(opts ...routing.Option) []kick.Mount {
	return []kick.Mount{kick.Controller("/", func() table { return t }, opts...).Prefix(kick.NoPrefix).Version(kick.NoVersion)}
}

func appWith(t testing.TB, routes ...routing.Route) *kicktest.App {
	t.Helper()
	return kicktest.New(t, []kick.Module{{Controllers: table(routes).mount()}})
}

func gives[Out any](out Out) func(context.Context, none) (Out, error) {
	return func(context.Context, none) (Out, error) { return out, nil }
}

func failsWith(err error) func(context.Context, none) (none, error) {
	return func(context.Context, none) (none, error) { return none{}, err }
}

func equal[T comparable](t *testing.T, got, want T) {
	t.Helper()
	if got != want {
		t.Errorf("got %v, want %v", got, want)
	}
}

// A trace records what happened, in order.
type trace []string

func (tr *trace) add(step string) { *tr = append(*tr, step) }

// take returns the steps since it was last called.
func (tr *trace) take() string {
	defer func() { *tr = nil }()
	return strings.Join(*tr, ", ")
}
