package mcp

import (
	"context"

	"github.com/kickgo/kickgo/internal/boot"
	"github.com/kickgo/kickgo/kick/mcp/internal/catalog"
	"github.com/kickgo/kickgo/kick/routing"
)

// Resource describes something that clients can read. As a routing.Option it makes a GET
// route that resource, and a read is a request to the route.
type Resource struct {
	// URI is fixed, or an RFC 6570 template such as tasks://{id} whose variables fill the
	// input's fields of the same names.
	URI string
	// Name is for programs. Default: the URI.
	Name string
	// Title is a name for people.
	Title string
	// Description says what it holds.
	Description string
	// MIMEType is its media type. Default: that of the handler's answer.
	MIMEType string
	// Scopes are required to read it through MCP, on top of auth.Scopes.
	Scopes []string
	// Cache says how clients may keep a read. Default: not at all.
	Cache Cache
	// List, for a template, gives the concrete resources to show a caller in resources/list.
	List func(context.Context) ([]ResourceEntry, error)
	// Complete, for a template, suggests values for a variable.
	Complete Completer
}

// AttachTo makes a Resource a routing.Option.
func (r Resource) AttachTo(m *routing.Metadata) { m.Add(r) }

// A ResourceEntry is one concrete resource in a list. Name defaults to the URI.
type ResourceEntry struct {
	URI         string `json:"uri,omitempty"`
	Name        string `json:"name"`
	Title       string `json:"title,omitempty"`
	Description string `json:"description,omitempty"`
	MIMEType    string `json:"mimeType,omitempty"`
}

// A ResourceSummary is what a filter is told of a resource.
type ResourceSummary struct {
	Kind ResourceKind
	Name string
	// URI is the concrete one. It is empty when the question is about a template as a whole.
	URI         string
	URITemplate string
	Scopes      []string
	Route       routing.Route
	Provider    string // empty for a route
}

// ResourceKind says whether a resource has one URI or a template.
type ResourceKind string

// The values of ResourceSummary.Kind: one fixed URI, or a template.
const (
	KindResource ResourceKind = "resource"
	KindTemplate ResourceKind = "template"
)

// A ResourceProvider is a named group of resources and templates that are not routes.
type ResourceProvider struct {
	Name      string
	Resources []CustomResource
	// Options apply to each of them, as in [ToolProvider].
	Options []routing.Option
}

// A CustomResource is made by [NewResource].
type CustomResource struct{ route routing.Route }

// NewResource returns a resource that is no route of the app. In is routing.None, or for a
// template a struct whose json tags name its variables, or a map. A string is read as text,
// a []byte as a blob, and any other value as JSON. For one that is not there, return a 404.
func NewResource[In, Out any](resource Resource, read func(context.Context, In) (Out, error), opts ...routing.Option) CustomResource {
	return CustomResource{unrouted(boot.Caller(), "resource", resource.URI, read, routing.Options(opts), resource)}
}

// RegisterResourceProvider is [Server.RegisterProvider] for resources.
func (s *Server) RegisterResourceProvider(p ResourceProvider) error {
	return s.register(registration{boot.Caller(), catalog.Resource, p.Name, p.Options, routesOf(p.Resources), func(route routing.Route) (*catalog.Item, error) {
		resource, _ := route.Meta[Resource]()
		return s.resourceItem(route, resource, p.Name)
	}})
}

// UnregisterResourceProvider removes a provider's resources, and reports whether there was one.
func (s *Server) UnregisterResourceProvider(name string) bool {
	return s.unregister(catalog.Resource, name)
}
