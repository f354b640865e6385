package openapi_test

import (
	"context"
	"encoding/json"
	"log/slog"
	"maps"
	"reflect"
	"slices"
	"strconv"
	"strings"
	"testing"

	"github.com/kickgo/kickgo/internal/testapp"
	"github.com/kickgo/kickgo/kick"
	"github.com/kickgo/kickgo/kick/kicktest"
	"github.com/kickgo/kickgo/kick/openapi"
	"github.com/kickgo/kickgo/kick/routing"
)

type routes = testapp.Routes

func moduleOf(all ...routing.Route) kick.Module {
	module := routes(all).Module()
	module.Name = "shop"
	return module
}

var bare = kick.Config{Prefix: kick.NoPrefix, Version: kick.NoVersion, Logger: slog.New(slog.DiscardHandler)}

func start(t *testing.T, options openapi.Options, modules ...kick.Module) *kicktest.App {
	t.Helper()
	return kicktest.NewWith(t, bare, modules, openapi.Adapter(options))
}

func describe(t *testing.T, all ...routing.Route) node {
	t.Helper()
	return documentOf(t, start(t, openapi.Options{}, moduleOf(all...)))
}

func documentOf(t *testing.T, app *kicktest.App) node {
	t.Helper()
	return node{t, app.Get[any]("/openapi.json")}
}

func zero[In, Out any](context.Context, In) (out Out, err error) { return out, nil }

func gives[Out any](path string, opts ...routing.Option) routing.Route {
	return routing.Get(path, zero[routing.None, Out], opts...)
}

func takes[In any](path string, opts ...routing.Option) routing.Route {
	return routing.Post(path, zero[In, routing.None], opts...)
}

// A node is a part of a document.
type node struct {
	t     *testing.T
	value any
}

// at follows keys and indexes, which are separated by spaces. What is missing is null.
func (n node) at(path string) node {
	for key := range strings.FieldsSeq(path) {
		if list, ok := n.value.([]any); ok {
			i, _ := strconv.Atoi(key)
			n.value = list[i]
		} else {
			object, _ := n.value.(map[string]any)
			n.value = object[key]
		}
	}
	return n
}

// is compares n with JSON, in which @ stands for the start of a reference.
func (n node) is(text string) {
	n.t.Helper()
	var want any
	if err := json.Unmarshal([]byte(strings.ReplaceAll(text, "@", "#/components/schemas/")), &want); err != nil {
		n.t.Fatal(err)
	}
	if !reflect.DeepEqual(n.value, want) {
		got, _ := json.Marshal(n.value)
		n.t.Errorf("got  %s\nwant %s", got, text)
	}
}

func (n node) hasKeys(want string) {
	n.t.Helper()
	object, _ := n.value.(map[string]any)
	if got := strings.Join(slices.Sorted(maps.Keys(object)), " "); got != want {
		n.t.Errorf("got the keys %q, want %q", got, want)
	}
}
