package validate_test

import (
	"encoding/json"
	"fmt"
	"net/netip"
	"reflect"
	"strings"
	"testing"
	"time"

	"github.com/kickgo/kickgo/internal/expect"
	"github.com/kickgo/kickgo/kick/problem"
	"github.com/kickgo/kickgo/kick/routing"
	"github.com/kickgo/kickgo/kick/validate"
)

// outcome is the decoded value as JSON, or the faults, or the status and detail.
func outcome[T any](plan *validate.Plan[T], input string) string {
	value, err := plan.Decode([]byte(input))
	p, refused := problem.From(err)
	switch {
	case !refused:
		return string(expect.Must(json.Marshal(value)))
	case p.Errors == nil:
		return p.Error()
	}
	var faults []string
	for _, f := range p.Errors {
		faults = append(faults, f.Field+" "+f.Message)
	}
	return strings.Join(faults, " | ")
}

// decodes returns a test that each input has the outcome beside it.
func decodes[T any](want map[string]string, rules ...validate.Rule) func(*testing.T) {
	return func(t *testing.T) {
		t.Parallel()
		plan, err := validate.For[T](rules...)
		if err != nil {
			t.Fatal(err)
		}
		for input, want := range want {
			if got := outcome(plan, input); got != want {
				t.Errorf("%s\n got %s\nwant %s", input, got, want)
			}
		}
	}
}

type cases = map[string]string

func TestAbsentZeroAndNullDiffer(t *testing.T) {
	t.Parallel()
	t.Run("required takes false and 0", decodes[struct {
		B bool `validate:"required"`
		N int  `validate:"required"`
	}](cases{
		`{"B":false,"N":0}`:   `{"B":false,"N":0}`,
		`{}`:                  "B is required | N is required",
		`{"B":null,"N":null}`: "B must be true or false, not null | N must be an integer, not null",
	}))
	t.Run("required refuses empty text and null, but not an empty list", decodes[struct {
		S *string `validate:"required"`
		D []byte  `validate:"required"`
		L []int   `validate:"required"`
	}](cases{
		`{"S":"","D":"","L":[]}`:       "S must not be empty | D must not be empty",
		`{"S":null,"D":null,"L":null}`: "S is required | D is required | L is required",
	}))
	t.Run("omitempty checks a sent zero", decodes[struct {
		N int    `validate:"omitempty,min=1"`
		S string `validate:"omitempty,email"`
		Z int    `validate:"omitzero,min=5"`
		P string `validate:"omitnil,min=1"`
	}](cases{
		`{"S":"","Z":0}`:       `{"N":0,"S":"","Z":0,"P":""}`,
		`{"N":0,"Z":1,"P":""}`: "N must be at least 1 | Z must be at least 5 | P must have at least 1 character",
	}))
	t.Run("a field whose zero breaks a rule is required, unless it is a pointer", decodes[struct {
		N int    `validate:"min=1"`
		A [2]int `validate:"dive,min=1"`
		P *int   `validate:"min=1"`
		M int    `validate:"max=1"`
	}](cases{
		`{"P":null}`:              "N is required | A is required",
		`{"N":1,"A":[1,1],"P":0}`: "P must be at least 1",
	}))
	t.Run("Nullable checks only a value", decodes[struct {
		N routing.Nullable[int] `json:",omitzero" validate:"min=1"`
	}](cases{`{}`: `{}`, `{"N":null}`: `{"N":null}`, `{"N":2}`: `{"N":2}`, `{"N":0}`: "N must be at least 1"}))
	t.Run("an item cannot be absent", decodes[[]*int](cases{`[1,null]`: "[1] must be an integer, not null"}))
}

func TestADefaultFillsOnlyWhatIsAbsent(t *testing.T) {
	t.Parallel()
	type inner struct {
		N int `default:"7"`
	}
	t.Run("values", decodes[struct {
		B bool          `default:"true"`
		S string        `default:"007"`
		D time.Duration `default:"1s"`
		P *int          `default:"3"`
		L []string      `default:"a, b"`
	}](cases{
		`{"P":null}`:                            `{"B":true,"S":"007","D":1000000000,"P":3,"L":["a","b"]}`,
		`{"B":false,"S":"","D":0,"P":0,"L":[]}`: `{"B":false,"S":"","D":0,"P":0,"L":[]}`,
	}))
	t.Run("nested", decodes[struct {
		V inner
		P *inner
		L []inner
		A [1]inner
	}](cases{`{"L":[{},{"N":0}]}`: `{"V":{"N":7},"P":null,"L":[{"N":7},{"N":0}],"A":[{"N":7}]}`}))
}

func TestCallsDoNotShareADefault(t *testing.T) {
	t.Parallel()
	plan := expect.Must(validate.For[struct {
		L []int `default:"1"`
		P *int  `default:"1"`
	}]())
	first := expect.Must(plan.Decode([]byte(`{}`)))
	first.L[0], *first.P = 2, 2
	if got := outcome(plan, `{}`); got != `{"L":[1],"P":1}` {
		t.Error(got)
	}
}

func TestFaultsAreAllListedUnderTheCallersNames(t *testing.T) {
	t.Parallel()
	type item struct {
		Name string `json:"name" validate:"required"`
	}
	t.Run("nested without dive", decodes[struct {
		Title string          `json:"title" validate:"max=2"`
		Items []item          `json:"items"`
		Named map[string]item `json:"named"`
	}](cases{
		`{"items":[{"name":"a"},{}],"named":{"x":{"name":1}},"title":"ééé"}`: "items[1].name is required | named.x.name must be a string, not a number | title must have at most 2 characters",

		`{"titel":"x"}`: `titel is not a known field; did you mean "title"?`,
		`{"Title":"x"}`: `Title is not a known field; did you mean "title"?`,
		`{"":1}`:        `"" is not a known field; the fields are title, items, named`,
		`[]`:            "body must be an object, not an array",
	}))
	t.Run("dive, also with spaces", decodes[struct {
		L [][]string     `validate:"max=2, dive, min=1, dive, max=1"`
		M map[string]int `validate:"dive,keys,alpha,endkeys,gt=0"`
	}](cases{
		`{"L":[[],["a","bc"]]}`: "L[0] must have at least 1 item | L[1][1] must have at most 1 character",
		`{"M":{"1":1,"a":0}}`:   "M.1 has a name that must hold only the letters a to z and A to Z | M.a must be more than 0",
	}))
	t.Run("integer keys", decodes[map[int]bool](cases{
		`{"x":true,"y":true,"1":true}`: "x has a name that must be an integer | y has a name that must be an integer",
		`{"1":true,"01":false}`:        "01 names the same key as an earlier member",
	}))
	t.Run("a choice of rules", decodes[struct {
		S string `validate:"ipv4|email"`
	}](cases{`{"S":"x"}`: "S must be an IPv4 address, or must be an email address", `{"S":"192.0.2.1"}`: `{"S":"192.0.2.1"}`}))
	t.Run("unique by a field", decodes[struct {
		L []*item `validate:"unique=Name"`
	}](cases{`{"L":[{"name":"a"},{"name":"a"}]}`: "L must not hold the same item twice"}))
}

type span struct {
	From int `json:"from" validate:"min=0"`
	To   int `json:"to"`
}

func (s span) Check() []problem.FieldError {
	if s.To < s.From {
		return []problem.FieldError{{Field: "to", Message: "must not be before from"}}
	}
	return nil
}

func TestRulesCanSpanFields(t *testing.T) {
	t.Parallel()
	t.Run("presence is what was sent", decodes[struct {
		A int `json:"a"`
		B int `json:"b" validate:"required_with=A"`
		C int `json:"c" validate:"required_without=A,excluded_with=A"`
	}](cases{
		`{"a":0}`:             "b is required when a is sent",
		`{"a":0,"b":0}`:       `{"a":0,"b":0,"c":0}`,
		`{}`:                  "c is required when a is not sent",
		`{"a":0,"b":0,"c":0}`: "c must be left out when a is sent",
		`{"a":"x"}`:           "a must be an integer, not a string",
	}))
	t.Run("a condition sees a default", decodes[struct {
		Kind string `json:"kind" default:"card"`
		Card string `json:"card" validate:"required_if=Kind card"`
		IBAN string `json:"iban" validate:"required_unless=Kind card"`
	}](cases{`{"card":""}`: `card is required when kind is "card"`, `{"kind":"bank"}`: `iban is required when kind is not "card"`}))
	t.Run("comparisons", decodes[struct {
		Pin   string     `json:"pin"`
		Again string     `json:"again" validate:"eqfield=Pin"`
		From  *time.Time `json:"from,omitempty"`
		To    *time.Time `json:"to,omitempty" validate:"gtfield=From"`
	}](cases{
		`{"pin":"1"}`:                   "again must equal pin",
		`{"to":"2027-01-01T00:00:00Z"}`: `{"pin":"","again":"","to":"2027-01-01T00:00:00Z"}`,

		`{"from":"2027-01-02T00:00:00Z","to":"2027-01-01T00:00:00Z"}`: "to must be greater than from",
	}))
	t.Run("a comparison sees a default", decodes[struct {
		Min int `json:"min"`
		Max int `json:"max" default:"10" validate:"gtefield=Min"`
	}](cases{`{"min":11}`: "max must not be less than min", `{"min":10}`: `{"min":10,"max":10}`}))
	t.Run("Check runs once the fields have passed", decodes[[]span](cases{
		`[{"to":1},{"from":2},{"from":-1,"to":-2}]`: "[1].to must not be before from | [2].from must be at least 0",
	}))
	t.Run("Check is promoted", decodes[struct{ span }](cases{`{"from":1}`: "to must not be before from"}))
}

var even = validate.NewRule("even", "must be even", func(n int) bool { return n%2 == 0 })

func TestCustomRulesRunLikeBuiltInOnes(t *testing.T) {
	t.Parallel()
	type count int
	t.Run("on defined types, pointers and items", decodes[struct {
		C count `validate:"max=5,even"`
		P *int  `validate:"even"`
		L []int `validate:"dive,even"`
	}](cases{
		`{"C":1,"P":1,"L":[2,3]}`: "L[1] must be even | C must be even | P must be even",
		`{"C":7}`:                 "C must be at most 5",
		`{"C":2}`:                 `{"C":2,"P":null,"L":null}`,
	}, even))
}

func TestNumbersKeepTheirDigits(t *testing.T) {
	t.Parallel()
	t.Run("int64", decodes[int64](cases{
		`9007199254740993`: `9007199254740993`, `9007199254740993.0`: `9007199254740993`, `1.0`: `1`, `-12e2`: `-1200`, `1200e-2`: `12`,
		`1.5`: "body must be an integer", `"1"`: "body must be an integer, not a string", `null`: "body must be an integer, not null",
		`1e30000`: "body must be an integer from -9223372036854775808 to 9223372036854775807",
	}))
	t.Run("uint8", decodes[uint8](cases{`255`: `255`, `-0`: `0`, `256`: "body must be an integer from 0 to 255", `-1`: "body must be an integer from 0 to 255"}))
	t.Run("float32", decodes[float32](cases{`1e39`: "body is too large a number"}))
	t.Run("json.Number", decodes[json.Number](cases{`12`: `12`, `1.10`: `1.10`, `"abc"`: "body must be a number, not a string"}))

	got := expect.Must(expect.Must(validate.For[any]()).Decode([]byte(`[1.5,9007199254740993,0.12345678901234567891]`)))
	if want := []any{1.5, json.Number("9007199254740993"), json.Number("0.12345678901234567891")}; !reflect.DeepEqual(got, want) {
		t.Errorf("in any: got %#v", got)
	}
}

func TestAValueInTheWrongFormIsToldTheRightOne(t *testing.T) {
	t.Parallel()
	t.Run("members", decodes[struct {
		T time.Time
		D string `validate:"omitempty,datetime=2006-01-02"`
		W time.Duration
		B []byte
		A [2]int
		I netip.Addr
	}](cases{
		`{"T":"02/01/2027"}`: "T must be an RFC 3339 time such as 2027-01-31T15:04:05Z",
		`{"D":"02/01/2027"}`: "D must be a date written as YYYY-MM-DD, such as 2027-01-31",
		`{"W":"5s"}`:         "W must be an integer number of nanoseconds, not a string",
		`{"B":"*"}`:          "B must be a base64 string",
		`{"A":[1]}`:          "A must have exactly 2 items",
		`{"I":"x"}`:          `I is not valid: ParseAddr("x"): unable to parse IP`,
	}))
	const bad = "400 Bad Request: the input is not valid JSON: "
	t.Run("syntax", decodes[any](cases{
		"\ufeff{\r\n}\r\n":    `{}`,
		``:                    bad + "it ends too early (line 1, column 1)",
		`{"a":1, }`:           bad + "a comma cannot come before a closing bracket (line 1, column 7)",
		`{} {}`:               bad + "unexpected text after the value (line 1, column 4)",
		"{\"a\":1,\n\"a\":2}": bad + `the name "a" appears twice (line 2, column 1)`,
	}))
}

type keepsJSON struct{ data []byte }

func (k *keepsJSON) UnmarshalJSON(data []byte) error { k.data = data; return nil }

type keepsText struct{ data []byte }

func (k *keepsText) UnmarshalText(data []byte) error { k.data = data; return nil }

func TestAValueOutlivesTheBytesThatItCameFrom(t *testing.T) {
	t.Parallel()
	data := []byte(`{"J":[1],"T":"t","S":"s"}`)
	got := expect.Must(expect.Must(validate.For[struct {
		J keepsJSON
		T keepsText
		S string
	}]()).Decode(data))
	clear(data)
	if kept := fmt.Sprintf("%s %s %s", got.J.data, got.T.data, got.S); kept != "[1] t s" {
		t.Errorf("%q", kept)
	}
}
