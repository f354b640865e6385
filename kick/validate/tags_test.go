package validate_test

import (
	"encoding/json"
	"strings"
	"testing"
	"time"

	"github.com/kickgo/kickgo/kick/problem"
	"github.com/kickgo/kickgo/kick/validate"
)

func faultOf[T any](rules ...validate.Rule) error {
	_, err := validate.For[T](rules...)
	return err
}

type selfDecoding struct {
	Name string `validate:"required"`
}

func (*selfDecoding) UnmarshalJSON([]byte) error { return nil }

type Audited struct{ By string }

func (Audited) Check() []problem.FieldError { return nil }

type endless struct {
	Next *endless `default:"{}"`
}

func TestEveryMistakeInTheTagsIsReportedAtOnce(t *testing.T) {
	t.Parallel()
	err := faultOf[struct {
		Misspelt  string        `validate:"requird"`
		Param     int           `validate:"max=many"`
		NoDive    []string      `validate:"email"`
		NotText   int           `validate:"email"`
		NoItems   string        `validate:"dive,min=1"`
		Unhashed  []any         `validate:"unique"`
		Lists     [][]int       `validate:"unique"`
		NoKey     []span        `validate:"unique=Form"`
		Digits    json.Number   `validate:"max=5"`
		When      time.Time     `validate:"min=1h"`
		Struct    span          `validate:"min=1"`
		Neighbour int           `validate:"gtfield=Parm"`
		Dates     string        `validate:"gtfield=Misspelt"`
		Keys      map[int]int   `validate:"dive,keys,eqfield=Param,endkeys"`
		Kind      string        `validate:"even"`
		Either    int           `validate:"even|eq=1"`
		Broken    int           `default:"9" validate:"max=5"`
		Unread    time.Duration `default:"soon"`
		Inner     span          `default:"{\"from\":-1}"`
		Sample    string        `example:"x" validate:"email"`
		Source    string        `query:"q"`
		Format    time.Time     `json:",format:unix"`
		Func      func()
		FloatKeys map[float64]int
		Own       selfDecoding
		Endless   endless
		Nil       struct{ *Audited }
		Rivals    struct {
			Audited
			span
		}
	}](even)
	if err == nil {
		t.Fatal("no error")
	}
	for _, want := range []string{
		"tags_test.go:",
		"Misspelt has the unknown rule \"requird\"\n  did you mean \"required\"?",
		`Param is a int, which does not fit the rule "max=many"`,
		`NoDive is a []string, which does not fit the rule "email": it checks text; put "dive" before it`,
		`NotText is a int, which does not fit the rule "email"`,
		`NoItems is a string, so it has no elements`,
		`Unhashed is a []interface {}, which does not fit the rule "unique"`,
		`Lists is a [][]int, which does not fit the rule "unique"`,
		`its items have no exported field Form`,
		`Digits is a json.Number, which does not fit the rule "max=5"`,
		`When is a time.Time, which does not fit`,
		`Struct is a validate_test.span, which the rule "min" cannot check`,
		"on Parm, which is not a field beside it\n  did you mean \"Param\"?",
		`Dates is a string, of which the rule "gtfield" would compare only the length`,
		`Keys has a rule about other fields after "dive"`,
		`Kind is a string, but its rule "even" is for int`,
		`Either joins the rule "even" to another`,
		`Broken has the default "9", but it must be at most 5`,
		`Unread has the default "soon"`,
		`but from must be at least 0`,
		`Sample has the example "x", but it must be an email address`,
		`Source has a query tag inside the body`,
		`Format has the json option "format:unix"`,
		`Func holds a func(), which has no JSON form`,
		`FloatKeys is a map with float64 keys`,
		`the validate tag on its field Name has no effect`,
		`Endless.Next has a default, but holds the type that it is part of`,
		`Nil.Audited is an embedded pointer with a Check method`,
		`Rivals.span has a Check method that would not run`,
	} {
		if !strings.Contains(err.Error(), want) {
			t.Errorf("the error lacks %q", want)
		}
	}
}

func TestARuleThatCouldNotWorkIsRefused(t *testing.T) {
	t.Parallel()
	yes := func(int) bool { return true }
	for want, rule := range map[string]validate.Rule{
		`the rule "email" is built in`:    validate.NewRule("email", "m", yes),
		`the rule "even" is already`:      validate.NewRule("even", "m", yes),
		`"a,b" cannot name a rule`:        validate.NewRule("a,b", "m", yes),
		`"mute" needs both a message and`: validate.NewRule("mute", "", yes),
		`"idle" needs both a message and`: validate.NewRule[int]("idle", "m", nil),
	} {
		if err := faultOf[int](even, rule); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("got %v, want %s", err, want)
		}
	}
}
