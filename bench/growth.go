package main

import (
	"context"
	"fmt"
	"net/http"
	"strings"

	"github.com/kickgo/kickgo/kick/mcp"
	"github.com/kickgo/kickgo/kick/routing"
)

// growth times a shape of input near its limit, and at a tenth of that.
func growth() []benchCase {
	row := func(name string, via way, describe func(n int) work, large int) benchCase {
		return benchCase{name: named(name, large/10) + ", " + via.name, contenders: []contender{via.doing(describe, large/10), via.doing(describe, large)}}
	}
	return []benchCase{
		row("order of # lines", viaMCP, ordering, 4000),
		row("# numbers", viaHTTP, manyNumbers, 100_000),
		row("# numbers as strings", viaMCP, manyNumbersAsText, 100_000),
		row("# rows that must be unique", viaHTTP, uniqueRows, 40_000),
		row("map of # keys", viaHTTP, manyKeys, 80_000),
		row("# unknown members", viaHTTP, unknownMembers, 60_000),
		row("structs # deep", viaHTTP, deepStructs, 990),
		row("string of # escapes", viaHTTP, manyEscapes, 300_000),
		row("form of # parts", way{viaHTTP.name, throughForm}, manyParts, 10_000),
		row("URI with # values", viaMCP, longURI, 4000),
		row("result of # orders", viaMCP, listingOrders, 4000),
	}
}

// A bulk has a field for each shape. Its handler counts what came.
type bulk struct {
	Numbers []int          `json:"numbers,omitempty" validate:"dive,min=0"`
	Rows    []keyed        `json:"rows,omitempty" validate:"unique=ID"`
	Keys    map[string]int `json:"keys,omitempty"`
	Text    string         `json:"text,omitempty"`
	Inner   *bulk          `json:"inner,omitempty"`
}

type keyed struct {
	ID int `json:"id"`
}

func (b *bulk) count() int {
	if b.Inner != nil {
		return 1 + b.Inner.count()
	}
	return len(b.Numbers) + len(b.Rows) + len(b.Keys) + len(b.Text)
}

func inBulk(arguments any, n int) work {
	count := func(_ context.Context, in bulk) (Count, error) { return Count{in.count()}, nil }
	return calling(routing.Post("/bulk", count, tool), arguments, equals(Count{n}))
}

func manyNumbers(n int) work {
	s := fresh(n)
	return inBulk(bulk{Numbers: many(n, func() int { return s.IntN(1e5) })}, n)
}

func manyNumbersAsText(n int) work {
	s := fresh(n)
	return inBulk(object{"numbers": many(n, func() string { return fmt.Sprint(s.IntN(1e5)) })}, n)
}

func uniqueRows(n int) work {
	var b bulk
	for _, id := range fresh(n).Perm(n) {
		b.Rows = append(b.Rows, keyed{id})
	}
	return inBulk(b, n)
}

// numbered returns a map whose n keys are a prefix and a number.
func numbered(prefix string, n int) map[string]int {
	members := map[string]int{}
	for i := range n {
		members[fmt.Sprint(prefix, i)] = i % 10
	}
	return members
}

func manyKeys(n int) work { return inBulk(bulk{Keys: numbered("", n)}, n) }

func unknownMembers(n int) work {
	w := inBulk(numbered("number", n), 0)
	w.failure, w.answer = http.StatusUnprocessableEntity, contains("not a known")
	return w
}

func deepStructs(n int) work {
	b := new(bulk)
	for range n {
		b = &bulk{Inner: b}
	}
	return inBulk(b, n)
}

func manyEscapes(n int) work {
	s := fresh(n)
	return inBulk(bulk{Text: strings.Join(many(n, func() string { return s.pick("\n", `"`, `\`, "<") }), "")}, n)
}

func manyParts(n int) work {
	type form struct {
		Values []string `form:"v"`
	}
	s := fresh(n)
	count := func(_ context.Context, in form) (Count, error) { return Count{len(in.Values)}, nil }
	return calling(routing.Post("/forms", count), object{"v": many(n, func() string { return s.text(16) })}, equals(Count{n}))
}

// throughForm sends the work's list v as a part for each value.
func throughForm(w work) (*runner, error) {
	return w.serving(w.request().withParts("name=v", w.arguments.(object)["v"].([]string)...))
}

func longURI(n int) work {
	type query struct {
		Values []string `query:"v"`
	}
	s := fresh(n)
	count := func(_ context.Context, in query) (Count, error) { return Count{len(in.Values)}, nil }
	w := calling(routing.Get("/all", count, mcp.Resource{URI: "query://all{?v}"}), nil, equals(Count{n}))
	w.method, w.params = "resources/read", object{"uri": "query://all?v=" + strings.Join(many(n, func() string { return s.pick("a", "b", "7") }), ",")}
	return w
}
