package validate_test

import (
	"encoding/json"
	"go/token"
	"reflect"
	"testing"
	"text/scanner"
	"time"

	"github.com/kickgo/kickgo/internal/expect"
	"github.com/kickgo/kickgo/kick/routing"
	"github.com/kickgo/kickgo/kick/validate"
)

type UUID [16]byte

func (*UUID) UnmarshalText([]byte) error { return nil }

func TestAFieldsSchemaMatchesTheWireAndItsRules(t *testing.T) {
	t.Parallel()
	type node struct{ Children []node }
	type base struct {
		Promoted string `validate:"required"`
	}
	accented := validate.NewRule("accented", "évite les espaces.", func(string) bool { return true })
	s := expect.Must(validate.For[struct {
		base
		Time     time.Time
		Duration time.Duration
		Raw      json.RawMessage
		Bytes    []byte `validate:"required"`
		ID       UUID
		Price    cents
		Any      any
		Pointer  *string
		Nullable routing.Nullable[string] `validate:"oneof=a b"`
		Quoted   int                      `json:",string" validate:"max=5"`
		Noted    int                      `doc:"How many" default:"2" example:"4" validate:"min=1,even"`
		Accented string                   `validate:"accented"`
		Related  int                      `validate:"required_with=Noted"`
		Email    string                   `validate:"email"`
		ByID     map[uint]bool            `validate:"dive,keys,max=9,endkeys"`
		Empty    struct{}
		Node     node
	}](even, accented)).Schema()
	for name, want := range (cases{
		"Promoted": `{"type":"string","minLength":1}`,
		"Time":     `{"type":"string","format":"date-time"}`,
		"Duration": `{"type":"integer","description":"A duration in nanoseconds."}`,
		"Raw":      `{"description":"Any JSON value."}`,
		"Bytes":    `{"type":"string","contentEncoding":"base64","minLength":1}`,
		"ID":       `{"type":"string","format":"uuid"}`,
		"Price":    `{"type":"string"}`,
		"Any":      `{"description":"Any JSON value."}`,
		"Pointer":  `{"type":"string"}`,
		"Nullable": `{"type":["string","null"],"enum":["a","b",null]}`,
		"Quoted":   `{"type":"string","description":"A JSON integer inside a string. Must be at most 5."}`,
		"Noted":    `{"type":"integer","description":"How many. Must be even.","default":2,"examples":[4],"minimum":1}`,
		"Accented": `{"type":"string","description":"Évite les espaces."}`,
		"Related":  `{"type":"integer","description":"Is required when Noted is sent."}`,
		"Email":    `{"type":"string","format":"email"}`,
		"ByID": `{"type":"object","additionalProperties":{"type":"boolean"},
			"propertyNames":{"type":"string","pattern":"^[0-9]+$","description":"Must be at most 9."}}`,
		"Empty": `{"type":"object","properties":{},"additionalProperties":false}`,
		"Node": `{"type":"object","additionalProperties":false,"properties":{"Children":{"type":"array",
			"items":{"type":"object","description":"Has the same form as the enclosing node, to any depth."}}}}`,
	}) {
		if got := expect.Must(json.Marshal(s.Properties[name])); !reflect.DeepEqual(parse(got), parse([]byte(want))) {
			t.Errorf("%s:\n got %s\nwant %s", name, got, want)
		}
	}
	if want := []string{"Promoted", "Bytes", "Email"}; !reflect.DeepEqual(s.Required, want) {
		t.Errorf("required: got %v, want %v", s.Required, want)
	}
}

func TestTwoTypesOfOneNameAreBothKept(t *testing.T) {
	t.Parallel()
	type Position struct {
		Token   token.Position
		Scanner scanner.Position
		X       int
	}
	s := expect.Must(validate.For[Position]()).Schema()
	if s.Properties["X"] == nil || s.Properties["Token"].Properties["Line"] == nil || s.Properties["Scanner"].Properties["Line"] == nil {
		t.Errorf("%s", expect.Must(json.Marshal(s)))
	}
}
