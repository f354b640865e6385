// Notes is the app that the commands are tried on. NOTES lists the ways in which it differs.
package main

import (
	"context"
	"fmt"
	"log"
	"os"
	"strings"

	"github.com/kickgo/kickgo/kick"
	"github.com/kickgo/kickgo/kick/auth"
	"github.com/kickgo/kickgo/kick/di"
	"github.com/kickgo/kickgo/kick/mcp"
	"github.com/kickgo/kickgo/kick/openapi"
	"github.com/kickgo/kickgo/kick/routing"
)

func is(trait string) bool { return strings.Contains(os.Getenv("NOTES"), trait) }

type Store struct{}

func NewStore(lifecycle *di.Lifecycle) *Store {
	lifecycle.OnStart(func(context.Context) error { log.Print("store started"); return nil })
	lifecycle.OnStop(func(context.Context) error { log.Print("store stopped"); return nil })
	return &Store{}
}

type Note struct {
	Code string   `json:"code" validate:"required,max=5" doc:"Its code"`
	Big  int64    `json:"big" doc:"A number"`
	Tags []string `json:"tags" doc:"Its tags"`
}

type Notes struct{}

func NewNotes(*Store) *Notes { return &Notes{} }

func (*Notes) Add(_ context.Context, in Note) (Note, error) { return in, nil }

func (n *Notes) Routes() []routing.Route {
	routes := []routing.Route{routing.Post("/", n.Add, mcp.Tool{Name: "add_note", Description: "Add a note. It is not kept."})}
	if is("careless") {
		routes = append(routes, routing.Put("/", n.Add, auth.Public, mcp.Tool{Name: "notes.put", Description: "Put a note."}))
	}
	if is("asking") {
		routes = append(routes, routing.Delete("/", func(ctx context.Context, _ routing.None) (struct{}, error) {
			return mcp.Elicit[struct{}](ctx, "sure", "Delete them all?")
		}, mcp.Tool{Name: "purge", Description: "Delete every note."}))
	}
	return routes
}

func main() {
	fmt.Fprintln(os.Stderr, "arguments:", os.Args[1:])
	module := kick.Module{
		Name: "notes", Global: []routing.Option{auth.Guard()},
		Providers:   []di.Provider{di.Value(auth.Tokens(map[string]auth.Principal{"secret": {Subject: "ada"}}))},
		Controllers: []kick.Mount{kick.Controller("/notes", NewNotes)},
	}
	if !is("broken") {
		module.Providers = append(module.Providers, di.Provide(NewStore))
	}
	options := mcp.Options{Name: "notes"}
	if is("searching") {
		options.Search = mcp.NewSearch()
	}
	adapters := []kick.Adapter{openapi.Adapter(openapi.Options{Title: "notes"}), mcp.Adapter(options)}
	if is("bare") {
		adapters = nil
	}
	app, err := kick.Config{Addr: "127.0.0.1:0"}.Bootstrap([]kick.Module{module}, adapters...)
	if err == nil {
		fmt.Println("a stray line")
		err = app.Run(context.Background())
	}
	if err != nil {
		log.Fatal(err)
	}
	if is("sulky") {
		os.Exit(7)
	}
}
