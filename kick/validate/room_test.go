package validate_test

import (
	"runtime"
	"strings"
	"testing"

	"github.com/kickgo/kickgo/internal/expect"
	"github.com/kickgo/kickgo/kick/validate"
)

// A Kilobyte is a struct of that size.
type Kilobyte struct {
	Note string     `json:"note"`
	Rest [1008]byte `json:"-"`
}

type roomy struct {
	List     []Kilobyte            `json:"list"`
	Lists    [][]Kilobyte          `json:"lists"`
	Pointers []*Kilobyte           `json:"pointers"`
	Embedded []struct{ *Kilobyte } `json:"embedded"`
	Map      map[string]Kilobyte   `json:"map"`
	Few      []Kilobyte            `json:"few" validate:"unique=Note,max=100"`
	FewKeys  map[string]Kilobyte   `json:"few_keys" validate:"lt=101"`
}

func items(n int, item string) string { return "[" + strings.Repeat(item+",", n-1) + item + "]" }

// It counts what the process allocates, so it cannot run in parallel.
func TestWhatAnInputTakesInMemoryHasALimit(t *testing.T) {
	plan := expect.Must(validate.For[roomy]())
	const over, n = "over the limit of 33554432 bytes in memory", 60000
	keys := strings.ReplaceAll(members(n), ":1", ":{}")
	for _, tt := range []struct {
		name, value, want string
		megabytes         uint64 // besides what parsing takes
	}{
		{"list", items(2*n, "{}"), over, 1},
		{"lists", items(1000, items(120, "{}")), over, 36},
		{"pointers", items(2*n, "{}"), over, 36},
		{"embedded", items(n, `{"note":""}`), over, 36},
		{"map", keys, over, 1},
		{"few", items(30000, "{}"), "must have at most 100 items", 1},
		{"few_keys", strings.ReplaceAll(members(30000), ":1", ":{}"), "must have less than 101", 1},
	} {
		parsing, _ := allocatedBy(plan, `{"unknown":`+tt.value+"}")
		spent, err := allocatedBy(plan, `{"`+tt.name+`":`+tt.value+"}")
		if expect.Error(t, err, tt.name, tt.want); spent > parsing+tt.megabytes<<20 {
			t.Errorf("%s took %d bytes, of which parsing took %d", tt.name, spent, parsing)
		}
	}

	expect.Equal(t, len(expect.Must(plan.Decode([]byte(`{"list":`+items(1<<15, "{}")+"}"))).List), 1<<15)
	_, err := plan.Decode([]byte(`{"list":` + items(1<<15+1, "{}") + "}"))
	expect.Error(t, err, over)
	long := items(40000, `{"note":"enough text to pay for it"}`)
	expect.Equal(t, len(expect.Must(plan.Decode([]byte(`{"list":`+long+"}"))).List), 40000)
}

func allocatedBy(plan *validate.Plan[roomy], input string) (uint64, error) {
	var before, after runtime.MemStats
	runtime.GC() // twice, to empty the pools
	runtime.GC()
	runtime.ReadMemStats(&before)
	_, err := plan.Decode([]byte(input))
	runtime.ReadMemStats(&after)
	return after.TotalAlloc - before.TotalAlloc, err
}
