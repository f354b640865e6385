//go:build linux

package limits_test

import (
	"fmt"
	"strconv"
	"strings"
	"testing"

	"github.com/kickgo/kickgo/internal/limits"
)

// allocated returns how many bytes the server has allocated so far.
func allocated(c caller) int {
	_, count, _ := strings.Cut(c.call("memory", exactly("{}")).has("(").text, "(")
	count, _, _ = strings.Cut(count, ")")
	n, _ := strconv.Atoi(count) // has reports an answer without one
	return n
}

// A shape is an input that can be made in any size.
type shape struct {
	name  string
	large int    // a size that is close to a limit
	want  string // in the answer at that size
	send  func(n int) answer
}

// growInLine compares what the server allocates for a shape at its large size, and at a tenth.
func growInLine(t *testing.T, c caller, shapes ...shape) {
	t.Helper()
	// A slice that grows by steps makes the ratio uneven. Anything quadratic would give 100.
	const most, noise = 25, 16 << 10
	for _, s := range shapes {
		s.send(1) // whatever is done only once
		var cost [3]int
		before := allocated(c)
		for i, n := range []int{1, s.large / 10, s.large} {
			if got := s.send(n); n == s.large {
				got.has(s.want)
			}
			after := allocated(c)
			cost[i], before = after-before, after
		}
		small, large := max(cost[1]-cost[0], 0), cost[2]-cost[0]
		report := fmt.Sprintf("%s: %d bytes, and %d for ten times the input", s.name, small, large)
		if t.Log(report); large > most*(small+noise) {
			t.Error(report)
		}
	}
}

// overEachPath covers each transport, era and path once, since these tests are the slow ones.
func overEachPath(t *testing.T, test func(*testing.T, client)) {
	over(t, client{stdio: true, version: legacy}, test)
	over(t, client{version: modern, viaSDK: true}, test)
}

func jsonShapes(c caller, depth int) []shape {
	of := func(name string, large int, want string, text func(int) string) shape {
		return shape{name, large, want, func(n int) answer { return c.call("json", exactly(text(n))) }}
	}
	repeated := func(start, piece, end string) func(int) string {
		return func(n int) string { return start + strings.Repeat(piece, n) + end }
	}
	listed := func(name, item string) func(int) string {
		return func(n int) string { return list(name, n, item) }
	}
	members := func(n int, name string) string { return "{" + numbered(n, `"`+name+`":1`, ",") + "}" }
	return []shape{
		of("a long string", 1000000, limits.Done, repeated(`{"text":"`, "a", `"}`)),
		of("escapes", 60000, limits.Done, repeated(`{"text":"`, `\u00e9\n\\\"`, `"}`)),
		of("base64", 200000, limits.Done, repeated(`{"bytes":"`, "YWFh", `"}`)),
		of("white space", 1000000, limits.Done, repeated("{", " ", "}")),
		of("a long address", 500000, "email", repeated(`{"email":"`, "a.", `@"}`)),
		of("a long integer", 1000000, limits.Done, repeated(`{"count":1.`, "0", "}")),
		of("a long fraction", 1000000, limits.Done, repeated(`{"float":0.`, "3", "}")),
		of("a long number in any", 1000000, limits.Done, repeated(`{"any":0.`, "9", "}")),
		of("many numbers", 100000, limits.Done, listed("numbers", "#")),
		of("many objects in any", 60000, limits.Done, listed("any", `{"a":#}`)),
		of("unique strings", 100000, limits.Done, listed("unique", `"#"`)),
		of("unique rows", 40000, limits.Done, listed("rows", `{"id":#,"open":true}`)),
		of("many faults", 100000, "first 100 faults", listed("numbers", "-#")),
		of("many keys", 80000, limits.Done, func(n int) string { return `{"map":` + members(n, "#") + "}" }),
		of("many unknown members", 60000, "not a known", func(n int) string { return members(n, "number#") }),
		of("near misses", 100, "not a known", func(n int) string { return members(n, strings.Repeat("text", 14)+"#") }),
		of("deep structs", depth, limits.Done, nested),
		of("deep any", depth, limits.Done, func(n int) string { return `{"any":` + nested(n) + "}" }),
		of("deep and long", depth, limits.Done, func(n int) string { return inside(n, repeated(`{"text":"`, "a", `"}`)(n*1000000/depth)) }),
		of("deep and faulty", depth, "not a known", func(n int) string { return inside(n, members(n, "#")) }),
	}
}

func TestMemoryGrowsInLineWithJSON(t *testing.T) {
	t.Parallel()
	overHTTP(t, func(t *testing.T, w web) { growInLine(t, w, jsonShapes(w, 990)...) })
	overEachPath(t, func(t *testing.T, c client) { growInLine(t, c, jsonShapes(c, 120)...) })
}

func webShapes(w web) []shape {
	parts := func(part string) func(int) answer {
		return func(n int) answer { return w.post("/upload", multipartType, exactly(strings.Repeat(part, n)+lastPart)) }
	}
	return []shape{
		{"query values", 7000, limits.Done, func(n int) answer { return w.get("/query?" + numbered(n, "v=#", "&")) }},
		{"query names", 7000, limits.Done, func(n int) answer { return w.get("/query?" + numbered(n, "#=a", "&")) }},
		{"a long path", 20000, limits.Done, func(n int) answer { return w.get("/notes/" + strings.Repeat("%41", n)) }},
		{"headers", 490, limits.Done, func(n int) answer { return w.get("/query", numbered(n, "A#: a", "\r\n")) }},
		{"cookies", 2900, limits.Done, func(n int) answer { return w.get("/cookie", "Cookie: theme=a; "+numbered(n, "a#=a", "; ")) }},
		{"form fields", 10000, limits.Done, func(n int) answer { return w.post("/form", formType, exactly(numbered(n, "v=#", "&"))) }},
		{"parts", 10000, limits.Done, parts(textPart)},
		{"files", 100, limits.Done, parts(fileStart("files") + strings.Repeat("a", 20000) + "\r\n")},
		{"a large response", 150000, `"open"`, func(n int) answer { return w.get("/rows?n=" + itoa(n)) }},
	}
}

func TestMemoryGrowsInLineWithARequest(t *testing.T) {
	t.Parallel()
	overHTTP(t, func(t *testing.T, w web) { growInLine(t, w, webShapes(w)...) })
}

func messageShapes(c client) []shape {
	listed := func(tool, name, item string) func(int) answer {
		return func(n int) answer { return c.call(tool, exactly(list(name, n, item))) }
	}
	uri := func(start, piece string) func(int) answer {
		return func(n int) answer { return c.read(start + strings.Repeat(piece, n)) }
	}
	return []shape{
		{"numbers in strings", 100000, limits.Done, listed("json", "numbers", `"#"`)},
		{"objects in strings", 30000, limits.Done, listed("json", "rows", `"{\"id\":#,\"open\":\"TRUE\"}"`)},
		{"a list in a string", 100000, limits.Done, func(n int) answer {
			return c.call("json", exactly(`{"numbers":"[`+numbered(n, "#", ",")+`]"}`))
		}},
		{"strings in strings", 100, `"result"`, func(n int) answer {
			text := `{"text":"` + strings.Repeat("a", n*8000) + `"}`
			for range n {
				text = `{"in":"` + strings.NewReplacer(`\`, `\u005c`, `"`, `\u0022`).Replace(text) + `"}`
			}
			return c.call("json", exactly(text))
		}},
		{"unique by a given schema", 100000, limits.Done, listed("given", "unique", `"#"`)},
		{"query arguments", 10000, limits.Done, listed("query", "v", `"#"`)},
		{"form arguments", 10000, limits.Done, listed("form", "v", `"#"`)},
		{"files", 100, limits.Done, listed("upload", "files", `"`+strings.Repeat("YWFh", 5000)+`"`)},
		{"a large _meta", 60000, limits.Done, func(n int) answer { return c.callWithMeta(exactly(list("a", n, `{"a":#}`))) }},
		{"a large result", 150000, `"open"`, func(n int) answer { return c.call("rows", exactly(`{"n":`+itoa(n)+"}")) }},
		{"a long URI", 8000, limits.Done, uri("notes://", "a")},
		{"a URI to escape", 4000, limits.Done, uri("notes://", "a@")},
		{"a list in a URI", 4000, limits.Done, uri("query://all?v=a", ",a")},
		{"a URI that nearly fits", 4000, "not found", func(n int) answer { return c.read("notes://" + strings.Repeat("a,", n) + "/") }},
	}
}

func TestMemoryGrowsInLineWithAMessage(t *testing.T) {
	t.Parallel()
	overEachPath(t, func(t *testing.T, c client) { growInLine(t, c, messageShapes(c)...) })
}
