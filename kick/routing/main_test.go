package routing_test

import (
	"context"
	"strings"
	"testing"

	"go.uber.org/goleak"

	"github.com/kickgo/kickgo/internal/testapp"
	"github.com/kickgo/kickgo/kick/kicktest"
	"github.com/kickgo/kickgo/kick/routing"
)

func TestMain(m *testing.M) { goleak.VerifyTestMain(m) }

type none = routing.None

type table = testapp.Routes

func appWith(t testing.TB, routes ...routing.Route) *kicktest.App {
	t.Helper()
	return kicktest.New(t, testapp.Modules(routes...))
}

func gives[Out any](out Out) func(context.Context, none) (Out, error) {
	return func(context.Context, none) (Out, error) { return out, nil }
}

func failsWith(err error) func(context.Context, none) (none, error) {
	return func(context.Context, none) (none, error) { return none{}, err }
}

// A trace records what happened, in order.
type trace []string

func (tr *trace) add(step string) { *tr = append(*tr, step) }

// take returns the steps since it was last called.
func (tr *trace) take() string {
	defer func() { *tr = nil }()
	return strings.Join(*tr, ", ")
}
