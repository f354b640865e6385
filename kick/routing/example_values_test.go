package routing_test

import (
	"context"
	"fmt"
	"net/http"
	"strings"

	"github.com/kickgo/kickgo/kick/problem"
	"github.com/kickgo/kickgo/kick/routing"
)

var Tenant = routing.NewKey[string]("tenant")

var FindTenant = routing.Contribute(Tenant, func(ctx context.Context, _ routing.None) (string, error) {
	name, _, ok := strings.Cut(routing.ClientOf(ctx).Hostname(), ".")
	if !ok {
		return "", problem.New(http.StatusNotFound, "there is no such tenant")
	}
	return name, nil
})

func Welcome(ctx context.Context, _ routing.None) (string, error) {
	return "Welcome to " + Tenant.Get(ctx), nil
}

func ExampleContribute() {
	route := routing.Get("/", Welcome, FindTenant, routing.Needs(Tenant))
	try(route, "GET http://acme.example/")
	// Output: 200 Welcome to acme
}

// A job or a test calls a handler directly, and supplies the value itself.
func ExampleKey_With() {
	fmt.Println(Welcome(Tenant.With(context.Background(), "acme"), routing.None{}))
	// Output: Welcome to acme <nil>
}

func ExampleContributor_AfterValidation() {
	type ByID struct {
		ID int `path:"id" validate:"min=1"`
	}
	project := routing.NewKey[string]("project")
	load := routing.Contribute(project, func(ctx context.Context, _ routing.None) (string, error) {
		in, _ := routing.Input[ByID](ctx)
		return fmt.Sprintf("project %d of %s", in.ID, Tenant.Get(ctx)), nil
	}).Needs(Tenant).AfterValidation()

	show := func(ctx context.Context, _ ByID) (string, error) { return project.Get(ctx), nil }
	try(routing.Get("/projects/:id", show, load, FindTenant), "GET http://acme.example/projects/7")
	// Output: 200 project 7 of acme
}

// Tx stands for a database transaction, which here always loses a race.
type Tx struct{}

func (*Tx) Commit() error   { return problem.New(http.StatusConflict, "try again") }
func (*Tx) Rollback() error { return nil }

// The handler has succeeded, but the caller is told of the commit that failed.
func ExampleContributor_Finish() {
	key := routing.NewKey[*Tx]("tx")
	begin := func(context.Context, routing.None) (*Tx, error) { return &Tx{}, nil }
	transaction := routing.Contribute(key, begin).Finish(func(_ context.Context, tx *Tx, outcome error) error {
		if outcome != nil {
			return tx.Rollback()
		}
		return tx.Commit()
	})
	try(routing.Post("/orders", gives("made"), routing.Status(201), transaction), "POST /orders")
	// Output: 409 {"title":"Conflict","status":409,"detail":"try again"}
}
