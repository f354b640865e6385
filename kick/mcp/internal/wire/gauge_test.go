package wire

import (
	"encoding/json"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"
)

// generate returns a JSON value, its number of values, and its depth.
func generate(random *rand.Rand, room int) (value any, values, depth int) {
	texts := []string{"", `\`, `\\`, `"`, `\"`, `"\`, "[{", "]},", "1e999", "é\n"}
	kind := random.IntN(min(3+room, 5))
	if kind < 3 {
		return []any{texts[random.IntN(len(texts))], []any{true, false, nil}[random.IntN(3)], -1.5e-300}[kind], 1, 0
	}
	items, members := []any{}, map[string]any{}
	for _, at := range random.Perm(len(texts))[:random.IntN(4)] {
		item, n, d := generate(random, room-1)
		items, members[texts[at]], values, depth = append(items, item), item, values+n, max(depth, d)
	}
	return []any{items, members}[kind-3], values + 1, depth + 1
}

func TestAMessageIsMeasuredRightAndItsIDFoundHoweverItIsCut(t *testing.T) {
	t.Parallel()
	random := rand.New(rand.NewPCG(1, 2))
	for range 3000 {
		inner, values, depth := generate(random, 5)
		params, _ := json.MarshalIndent([]any{inner}, "", " "[:random.IntN(2)])
		text := []byte(`{"method":"\\\"m","params":{"id":1,"x":` + string(params) + `},"id":"\\"}`)
		g, s := measure(text), skimmer{}
		for piece := range slices.Chunk(text, 1+random.IntN(9)) {
			s.read(piece)
		}
		if id := string(s.requestID()); g.inner != values+5 || g.deepest != depth+3 || g.huge != 0 || id != `"\\"` {
			t.Fatalf("%s has %d values in it, %d levels, %d huge numbers and the id %s", text, g.inner, g.deepest, g.huge, id)
		}
	}
}

func TestAMessageThatIsDeepOrHasAHugeNumberIsNeverSlight(t *testing.T) {
	t.Parallel()
	deep := strings.Repeat("[", maxDepth) + strings.Repeat("]", maxDepth)
	for value, slight := range map[string]bool{
		`"2026-07-28"`: true, "123456.789e99": true, "1e309": false, "-1E+309": false, "2" + strings.Repeat("0", 308): false, deep: false,
	} {
		for shift := range 4 {
			if text := `{"a":` + strings.Repeat(" ", shift) + value + "}"; isSlight([]byte(text)) != slight {
				t.Errorf("%s: slight is %v", text, !slight)
			}
		}
	}
}
