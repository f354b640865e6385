package validate_test

import (
	"fmt"
	"runtime"
	"strings"
	"testing"
	"weak"

	"github.com/kickgo/kickgo/internal/expect"
	"github.com/kickgo/kickgo/kick/problem"
	"github.com/kickgo/kickgo/kick/validate"
)

type nest struct {
	In   *nest          `json:"in"`
	List []int          `json:"list" validate:"dive,min=0"`
	Map  map[string]int `json:"map"`
	Any  any            `json:"any"`
}

func nested(depth int, innermost string) string {
	return strings.Repeat(`{"in":`, depth) + innermost + strings.Repeat("}", depth)
}

func members(n int) string {
	var b strings.Builder
	for i := range n {
		fmt.Fprintf(&b, `,"k%d":1`, i)
	}
	return "{" + b.String()[1:] + "}"
}

// Other tests would empty the pool, so it cannot run in parallel.
func TestAHugeInputIsNotHeldOnTo(t *testing.T) {
	plan := expect.Must(validate.For[string]())
	for range 4 { // under the race detector a pool drops some of what it is given
		data := []byte(`"` + strings.Repeat("x", 5<<20) + `"`)
		held := weak.Make(&data[0])
		expect.Must(plan.Decode(data))
		if runtime.GC(); held.Value() != nil {
			t.Fatal("the input survived a collection")
		}
	}
}

func TestAnAnswerStaysSmallWhateverWasSent(t *testing.T) {
	t.Parallel()
	plan := expect.Must(validate.For[nest]())
	for name, tt := range map[string]struct {
		input          string
		status, faults int
	}{
		"many faults":      {members(5000), 422, 100},
		"faults deep down": {nested(999, members(200)), 422, 100},
		"a long name":      {`{"` + strings.Repeat("é", 1<<16) + `":1}`, 422, 1},
		"too deep":         {nested(1000, "{}"), 400, 0},
	} {
		_, err := plan.Decode([]byte(tt.input))
		p, ok := problem.From(err)
		if !ok {
			t.Fatalf("%s: %v", name, err)
		}
		if size := len(expect.Must(p.MarshalJSON())); p.Status != tt.status || len(p.Errors) != tt.faults || size > 32<<10 {
			t.Errorf("%s: status %d with %d faults in %d bytes", name, p.Status, len(p.Errors), size)
		}
	}
}
