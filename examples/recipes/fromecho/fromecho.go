// Package fromecho is an echo app that is part of the way through its move to Kick.
package fromecho

import (
	"context"
	"net/http"

	"github.com/labstack/echo/v4"

	"github.com/kickgo/kickgo/kick"
	"github.com/kickgo/kickgo/kick/mcp"
	"github.com/kickgo/kickgo/kick/routing"
)

// OldApp is the app as it was, with its own middleware.
func OldApp() *echo.Echo {
	e := echo.New()
	e.Use(oldStamp)
	e.DELETE("/books/:id", func(c echo.Context) error { return c.String(http.StatusOK, "deleted "+c.Param("id")) })
	e.GET("/authors/:id", getAuthor)
	return e
}

func oldStamp(next echo.HandlerFunc) echo.HandlerFunc {
	return func(c echo.Context) error {
		c.Response().Header().Set("X-Library", "1")
		return next(c)
	}
}

func getAuthor(c echo.Context) error { return c.String(http.StatusOK, "author "+c.Param("id")) }

func getShelf(c echo.Context) error { return c.String(http.StatusOK, "shelf "+c.Param("id")) }

// Module keeps the old paths, which have no prefix or version.
var Module = kick.Module{Name: "library", Controllers: []kick.Mount{
	kick.Controller("/", func() Library { return Library{old: OldApp()} }).Prefix(kick.NoPrefix).Version(kick.NoVersion),
}}

// A Library has a route at each stage of the move.
type Library struct{ old *echo.Echo }

// Routes end with the old app, which gets whatever has not moved.
func (l Library) Routes() []routing.Route {
	routes := []routing.Route{
		routing.Get("/books/:id", l.Book, routing.Use(oldStamp), mcp.Tool{Name: "get_book", Description: "Return a book."}),
		routing.Handle(http.MethodGet, "/shelves/:id", getShelf, routing.Use(oldStamp)),
	}
	for _, method := range []string{"GET", "POST", "PUT", "PATCH", "DELETE"} {
		routes = append(routes, routing.Handle(method, "/*", echo.WrapHandler(l.old), mcp.Tool{Hidden: true}))
	}
	return routes
}

// ByID picks a book.
type ByID struct {
	ID int `path:"id" validate:"min=1"`
}

// A Book is what the typed route returns.
type Book struct {
	ID int `json:"id"`
}

// Book is a handler that has finished the move.
func (Library) Book(_ context.Context, in ByID) (Book, error) { return Book(in), nil }
