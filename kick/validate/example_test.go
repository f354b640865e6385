package validate_test

import (
	"encoding/json"
	"fmt"
	"log"
	"regexp"

	"github.com/kickgo/kickgo/kick/problem"
	"github.com/kickgo/kickgo/kick/validate"
)

func ExampleFor() {
	type Line struct {
		SKU      string `json:"sku" validate:"required"`
		Quantity int    `json:"quantity" default:"1" validate:"min=1"`
	}
	type Order struct {
		Lines []Line `json:"lines" validate:"min=1"`
	}
	plan, err := validate.For[Order]()
	if err != nil {
		log.Fatal(err)
	}
	fmt.Println(plan.Decode([]byte(`{"lines":[{"sku":"tea"}]}`)))
	fmt.Println(plan.Decode([]byte(`{"lines":[{"quantity":0}]}`)))
	// Output:
	// {[{tea 1}]} <nil>
	// {[]} 422 Unprocessable Entity: lines[0].sku is required; lines[0].quantity must be at least 1
}

func ExamplePlan_Schema() {
	type Invite struct {
		Role string `json:"role" validate:"oneof=reader editor"`
		Zone string `json:"zone" validate:"omitempty,timezone" doc:"For reminders"`
	}
	plan, err := validate.For[Invite]()
	if err != nil {
		log.Fatal(err)
	}
	schema := plan.Schema()
	fmt.Println(schema.Required, schema.Properties["role"].Enum)
	fmt.Println(schema.Properties["zone"].Description)
	// Output:
	// [role] [reader editor]
	// For reminders. Must be a time zone such as Europe/Paris.
}

func ExampleNewRule() {
	pattern := regexp.MustCompile(`^[a-z0-9-]+$`)
	slug := validate.NewRule("slug", "must be a slug such as my-page", pattern.MatchString)

	type Page struct {
		Name string `json:"name" validate:"slug"`
	}
	plan, err := validate.For[Page](slug)
	if err != nil {
		log.Fatal(err)
	}
	_, err = plan.Decode([]byte(`{"name":"My Page"}`))
	fmt.Println(err)
	// Output: 422 Unprocessable Entity: name must be a slug such as my-page
}

func ExampleRule_WithSchema() {
	dozens := validate.NewRule("dozens", "must be a multiple of 12", func(n int) bool { return n%12 == 0 }).
		WithSchema(func(s *validate.Schema) { s.MultipleOf = new(12.0) })

	type Carton struct {
		Eggs int `json:"eggs" validate:"dozens"`
	}
	plan, err := validate.For[Carton](dozens)
	if err != nil {
		log.Fatal(err)
	}
	schema, _ := json.Marshal(plan.Schema().Properties["eggs"])
	fmt.Println(string(schema))
	// Output: {"type":"integer","multipleOf":12}
}

type Booking struct {
	Guests int `json:"guests" validate:"min=1"`
	Rooms  int `json:"rooms" validate:"min=1"`
}

var _ validate.Checker = Booking{}

func (b Booking) Check() []problem.FieldError {
	if b.Guests > 4*b.Rooms {
		return []problem.FieldError{{Field: "guests", Message: "must be at most 4 to a room"}}
	}
	return nil
}

func ExampleChecker() {
	plan, err := validate.For[Booking]()
	if err != nil {
		log.Fatal(err)
	}
	_, err = plan.Decode([]byte(`{"guests":9,"rooms":2}`))
	fmt.Println(err)
	// Output: 422 Unprocessable Entity: guests must be at most 4 to a room
}

type Size struct{ Width, Height int }

func (s *Size) UnmarshalText(text []byte) error {
	_, err := fmt.Sscanf(string(text), "%dx%d", &s.Width, &s.Height)
	return err
}

func (Size) JSONSchema() *validate.Schema {
	return &validate.Schema{Type: "string", Pattern: `^[0-9]+x[0-9]+$`}
}

func ExampleSchemer() {
	plan, err := validate.For[Size]()
	if err != nil {
		log.Fatal(err)
	}
	fmt.Println(plan.Decode([]byte(`"640x480"`)))
	fmt.Println(plan.Schema().Pattern)
	// Output:
	// {640 480} <nil>
	// ^[0-9]+x[0-9]+$
}
