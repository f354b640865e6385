package problem_test

import (
	"encoding/json"
	"fmt"
	"net/http"

	"github.com/kickgo/kickgo/kick/problem"
)

func ExampleNew() {
	p := problem.New(http.StatusConflict, "project %s is archived", "apollo")

	body, _ := json.Marshal(p)
	fmt.Println(string(body))
	// Output: {"title":"Conflict","status":409,"detail":"project apollo is archived"}
}

func ExampleProblem() {
	p := problem.New(http.StatusTooManyRequests, "this month's exports are used up")
	p.Code = "quota_spent"
	p.Extensions = map[string]any{"quota": 20}
	p.Header = http.Header{"Retry-After": {"3600"}}

	body, _ := json.Marshal(p)
	fmt.Println(string(body))
	// Output: {"title":"Too Many Requests","status":429,"detail":"this month's exports are used up","code":"quota_spent","quota":20}
}

func ExampleInvalid() {
	p := problem.Invalid(problem.FieldError{Field: "email", Message: "is already registered"})

	fmt.Println(p)
	// Output: 422 Unprocessable Entity: email is already registered
}

type OutOfStock struct{ SKU string }

func (e OutOfStock) Error() string { return "no stock of " + e.SKU }

func (e OutOfStock) Problem() *problem.Problem {
	return problem.New(http.StatusConflict, "%s is sold out", e.SKU)
}

func ExampleDescriber() {
	err := fmt.Errorf("placing the order: %w", OutOfStock{SKU: "tea"})

	fmt.Println(problem.From(err))
	// Output: 409 Conflict: tea is sold out true
}

func ExampleFrom() {
	missing := problem.New(http.StatusNotFound, "there is no such task")

	if p, ok := problem.From(fmt.Errorf("loading: %w", missing)); ok {
		fmt.Println(p.Status, p.Detail)
	}
	// Output: 404 there is no such task
}
