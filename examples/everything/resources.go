package main

import (
	"context"

	"github.com/kickgo/kickgo/kick/mcp"
	"github.com/kickgo/kickgo/kick/routing"
)

var resources = mcp.ResourceProvider{Name: "static", Resources: []mcp.CustomResource{
	mcp.NewResource(mcp.Resource{URI: "test://static-text", Name: "text", Description: "A text."},
		func(context.Context, routing.None) (string, error) {
			return "This is the content of the static text resource.", nil
		}),
	mcp.NewResource(mcp.Resource{URI: "test://static-binary", Name: "picture", Description: "A picture.", MIMEType: "image/png"},
		func(context.Context, routing.None) ([]byte, error) { return pixel, nil }),
}}

// Records has a GET route that is also a resource template.
type Records struct{}

// Routes mounts it.
func (r Records) Routes() []routing.Route {
	return []routing.Route{routing.Get("/:id", r.get, mcp.Resource{
		URI: "test://template/{id}/data", Name: "record", Description: "A record, by its id.",
		List: func(context.Context) ([]mcp.ResourceEntry, error) {
			return []mcp.ResourceEntry{{URI: "test://template/123/data", Name: "record 123", Description: "One of the records."}}, nil
		},
		Complete: startingWith("123", "124", "200"),
	})}
}

type recordID struct {
	ID string `path:"id"`
}

type record struct {
	ID           string `json:"id"`
	TemplateTest bool   `json:"templateTest"`
	Data         string `json:"data"`
}

func (Records) get(_ context.Context, in recordID) (record, error) {
	return record{ID: in.ID, TemplateTest: true, Data: "Data for ID: " + in.ID}, nil
}
