package validate_test

import (
	"encoding/json"
	"errors"
	"fmt"
	"math"
	"reflect"
	"slices"
	"strings"
	"testing"
	"time"

	playground "github.com/go-playground/validator/v10"

	"github.com/kickgo/kickgo/internal/expect"
	"github.com/kickgo/kickgo/kick/problem"
	"github.com/kickgo/kickgo/kick/validate"
)

// bounded has the bounds that fit every kind. 16777216 is where a float32 starts to round.
type bounded[T any] struct {
	A T `validate:"min=3"`
	B T `validate:"max=3"`
	C T `validate:"len=3"`
	D T `validate:"gt=3"`
	E T `validate:"gte=3"`
	F T `validate:"lt=3"`
	G T `validate:"lte=3"`
	H T `validate:"gt=0"`
	I T `validate:"lt=1"`
	J T `validate:"len=0"`
	K T `validate:"min=2,max=8"`
	L T `validate:"gt=2,lt=4"`
	M T `validate:"min=1,gt=3,max=9,lte=7"`
	N T `validate:"min=5,max=2"`
	O T `validate:"max=010"`
	P T `validate:"min=2,ne=3"`
	Q T `validate:"max=1|min=8"`
	R T `validate:"lt=127"`
	S T `validate:"gt=255"`
	T T `validate:"max=65535"`
	U T `validate:"gt=16777216"`
	V T `validate:"lt=16777216"`
	W T `validate:"len=16777217"`
	X T `validate:"max=9007199254740992"`
}

// belowZero has those that need a sign.
type belowZero[T any] struct {
	A T `validate:"min=-3"`
	B T `validate:"max=-3"`
	C T `validate:"gt=-3"`
	D T `validate:"lt=-3"`
	E T `validate:"len=-3"`
	F T `validate:"lt=0"`
	G T `validate:"gt=-128,lte=-1"`
	H T `validate:"gte=-16777216"`
	I T `validate:"gt=-16777217"`
}

// fractional has those that only floats take.
type fractional[T any] struct {
	A T `validate:"min=0.1"`
	B T `validate:"max=0.1"`
	C T `validate:"gt=0.1"`
	D T `validate:"lt=2.5"`
	E T `validate:"len=2.5"`
	F T `validate:"gt=0,lte=1e3"`
}

// timed has those that only durations take.
type timed[T any] struct {
	A T `validate:"min=1s"`
	B T `validate:"max=1s"`
	C T `validate:"gt=1s"`
	D T `validate:"lt=1s"`
	E T `validate:"len=3ns"`
	F T `validate:"gte=0,lte=1s"`
}

// A trimmed has validator check it without its spaces.
type trimmed string

func (s trimmed) ValidatorValue() any { return strings.TrimSpace(string(s)) }

// nearAnEdge sets v to a value whose size is at or beside one of the bounds above.
func (g *generator) nearAnEdge(v reflect.Value) {
	size, step := g.IntN(11), int64(g.IntN(3)-1)
	edge := pick[int64](g, 0, 0, 3, 3, 8, 10, 127, 255, 65535, 1<<24, 1<<24+1, 1e9, math.MaxInt32, 1<<53, math.MaxInt64) * pick[int64](g, 1, 1, -1)
	switch {
	case v.CanInt():
		v.SetInt(edge + step)
	case v.CanUint():
		v.SetUint(uint64(edge + step)) //nolint:gosec // wrapping round reaches the top of the range
	case v.CanFloat():
		f, towards := pick(g, float64(edge), float64(edge), float64(edge+step), 0.1, 2.5, 1e3), pick(g, -1e30, 1e30)
		v.SetFloat(pick(g, f, math.Nextafter(f, towards), float64(math.Nextafter32(float32(f), float32(towards)))))
	case v.Kind() == reflect.String:
		for range size {
			v.SetString(v.String() + pick(g, "a", " ", "é", "😀", "\u0301"))
		}
	case v.Kind() == reflect.Slice:
		v.Set(reflect.MakeSlice(v.Type(), size, size))
	case v.Kind() == reflect.Map:
		v.Set(reflect.MakeMap(v.Type()))
		for i := range size {
			v.SetMapIndex(reflect.ValueOf(fmt.Sprint(i)), reflect.Zero(v.Type().Elem()))
		}
	}
}

// agreesWithValidator gives every field of an S the same value, and compares which of them fail.
func agreesWithValidator[S any](t *testing.T) {
	t.Helper()
	plan, reference, g := expect.Must(validate.For[S]()), playground.New(), newGenerator(4)
	for range 300 {
		var sent S
		fields := reflect.ValueOf(&sent).Elem()
		g.nearAnEdge(fields.Field(0))
		for _, field := range fields.Fields() {
			field.Set(fields.Field(0))
		}
		var got, want []string
		faults, _ := errors.AsType[playground.ValidationErrors](reference.Struct(&sent))
		for _, fault := range faults {
			want = append(want, fault.Field())
		}
		if _, err := plan.Decode(expect.Must(json.Marshal(sent))); err != nil {
			p, _ := problem.From(err)
			for _, fault := range p.Errors {
				got = append(got, fault.Field)
			}
		}
		if slices.Sort(got); !slices.Equal(got, want) {
			t.Fatalf("%T with %#v: %v fail, but validator says %v", sent, fields.Field(0), got, want)
		}
	}
}

func TestBoundsGiveTheVerdictOfValidator(t *testing.T) {
	t.Parallel()
	for _, agrees := range []func(*testing.T){
		agreesWithValidator[bounded[string]], agreesWithValidator[bounded[trimmed]], agreesWithValidator[bounded[[]byte]],
		agreesWithValidator[bounded[[]int]], agreesWithValidator[bounded[[3]int]], agreesWithValidator[bounded[map[string]int]],
		agreesWithValidator[bounded[int]], agreesWithValidator[bounded[int8]], agreesWithValidator[bounded[int16]],
		agreesWithValidator[bounded[int32]], agreesWithValidator[bounded[int64]], agreesWithValidator[bounded[time.Duration]],
		agreesWithValidator[bounded[uint]], agreesWithValidator[bounded[uint8]], agreesWithValidator[bounded[uint16]],
		agreesWithValidator[bounded[uint32]], agreesWithValidator[bounded[uint64]],
		agreesWithValidator[bounded[float32]], agreesWithValidator[bounded[float64]],
		agreesWithValidator[belowZero[int]], agreesWithValidator[belowZero[int8]], agreesWithValidator[belowZero[int16]],
		agreesWithValidator[belowZero[int32]], agreesWithValidator[belowZero[int64]], agreesWithValidator[belowZero[time.Duration]],
		agreesWithValidator[belowZero[float32]], agreesWithValidator[belowZero[float64]],
		agreesWithValidator[fractional[float32]], agreesWithValidator[fractional[float64]],
		agreesWithValidator[timed[time.Duration]],
	} {
		agrees(t)
	}
}
