package openapi_test

import (
	"context"
	"encoding/json"
	"fmt"
	"log"
	"maps"
	"net/http"
	"slices"

	"github.com/kickgo/kickgo/kick"
	"github.com/kickgo/kickgo/kick/auth"
	"github.com/kickgo/kickgo/kick/di"
	"github.com/kickgo/kickgo/kick/openapi"
	"github.com/kickgo/kickgo/kick/routing"
)

type NewBook struct {
	Title string `json:"title" validate:"required,max=200" doc:"As on the cover" example:"Emma"`
}

type Book struct {
	ID    int    `json:"id"`
	Title string `json:"title"`
}

type Books struct{}

func (Books) Add(_ context.Context, in NewBook) (Book, error) { return Book{1, in.Title}, nil }

func (b Books) Routes() []routing.Route {
	return []routing.Route{
		routing.Post("/", b.Add, routing.Status(http.StatusCreated), routing.Summary("Add a book"),
			openapi.Problem(http.StatusConflict, "the library has this book already"),
			openapi.Example{Request: `{"title": "Emma"}`, Response: Book{ID: 1, Title: "Emma"}},
		),
	}
}

var Library = kick.Module{Name: "books", Controllers: []kick.Mount{kick.Controller("/books", func() Books { return Books{} })}}

func ExampleAdapter() {
	app, err := kick.Bootstrap([]kick.Module{Library}, openapi.Adapter(openapi.Options{Title: "Library", Version: "2.1.0"}))
	if err != nil {
		log.Fatal(err)
	}
	defer app.Shutdown(context.Background()) //nolint:errcheck // it has nothing to stop

	doc, err := di.Resolve[*openapi.Document](app.Container())
	if err != nil {
		panic(err)
	}
	summarize(doc.JSON())
	// Output:
	// Books_Add []
	// 201 Created
	// 400 The request is not well formed.
	// 409 The library has this book already.
	// 413 The body is too large: its limit is 1048576 bytes.
	// 415 The body has the wrong media type.
	// 422 The input breaks its rules; errors lists each fault.
	// default Any other problem.
}

func ExampleScheme() {
	keys := kick.Module{
		Name:      "keys",
		Providers: []di.Provider{di.Value(auth.Tokens(map[string]auth.Principal{"k-123": {Subject: "ada"}}))},
		Global: []routing.Option{
			auth.GuardWith(func(h http.Header) string { return h.Get("X-Api-Key") }),
			openapi.Scheme{Name: "apiKey", Header: "X-Api-Key"},
		},
	}
	app, err := kick.Bootstrap([]kick.Module{keys, Library}, openapi.Adapter(openapi.Options{}))
	if err != nil {
		log.Fatal(err)
	}
	defer app.Shutdown(context.Background()) //nolint:errcheck // it has nothing to stop

	doc, _ := di.Resolve[*openapi.Document](app.Container())
	summarize(doc.JSON())
	// Output:
	// Books_Add [map[apiKey:[]]]
	// 201 Created
	// 400 The request is not well formed.
	// 401 The credential is missing or not valid.
	// 409 The library has this book already.
	// 413 The body is too large: its limit is 1048576 bytes.
	// 415 The body has the wrong media type.
	// 422 The input breaks its rules; errors lists each fault.
	// default Any other problem.
}

func summarize(document []byte) {
	var doc struct {
		Paths map[string]map[string]struct {
			OperationID string
			Security    []any
			Responses   map[string]struct{ Description string }
		}
	}
	if err := json.Unmarshal(document, &doc); err != nil {
		panic(err)
	}
	add := doc.Paths["/api/v1/books"]["post"]
	fmt.Println(add.OperationID, add.Security)
	for _, status := range slices.Sorted(maps.Keys(add.Responses)) {
		fmt.Println(status, add.Responses[status].Description)
	}
}
