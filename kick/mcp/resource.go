package mcp

import (
	"cmp"
	"context"
	"errors"
	"net/url"
	"slices"
	"strings"

	"github.com/yosida95/uritemplate/v3"

	"github.com/kickgo/kickgo/internal/boot"
	"github.com/kickgo/kickgo/internal/input"
	"github.com/kickgo/kickgo/internal/jsonx"
	"github.com/kickgo/kickgo/internal/pipeline"
	"github.com/kickgo/kickgo/internal/suggest"
	"github.com/kickgo/kickgo/internal/toolmap"
	"github.com/kickgo/kickgo/kick/auth"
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

// The kinds of resource.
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
		resource, _ := routing.Meta[Resource](route)
		return s.resourceItem(route, resource, p.Name)
	}})
}

// UnregisterResourceProvider removes a provider's resources, and reports whether there was one.
func (s *Server) UnregisterResourceProvider(name string) bool {
	return s.unregister(catalog.Resource, name)
}

var replyTypes = map[pipeline.Reply]string{pipeline.ReplyJSON: input.JSONType, pipeline.ReplyText: "text/plain"}

func (s *Server) resourceItem(route routing.Route, r Resource, provider string) (*catalog.Item, error) {
	item, err := s.newItem(route, r.URI, r.Scopes, nil)
	if err != nil {
		return item, err
	}
	item.MIMEType, item.Cache = r.MIMEType, catalog.Cache(r.Cache)
	summary := ResourceSummary{Kind: KindResource, Name: cmp.Or(r.Name, r.URI), URI: r.URI, Scopes: union(r.Scopes, auth.ScopesOf(route)), Route: route, Provider: provider}
	var variables []string
	if strings.ContainsAny(r.URI, "{}") {
		if item.Template, err = uritemplate.New(r.URI); err != nil {
			return item, boot.Faultf("%q is not an RFC 6570 template: %w", r.URI, err)
		}
		if start, _, _ := strings.Cut(r.URI, "{"); start != "" && !strings.Contains(r.URI, ":") {
			return item, boot.Faultf("%q is not a template of URIs, such as tasks://{id}", r.URI)
		}
		summary.Kind, summary.URI, summary.URITemplate, variables = KindTemplate, "", r.URI, item.Template.Varnames()
	} else if u, err := url.Parse(r.URI); err != nil || u.Scheme == "" {
		return item, boot.Faultf("%q is not a URI such as docs://readme", r.URI)
	} else if r.List != nil || r.Complete != nil {
		return item, boot.Faultf("%s has List or Complete, which are for templates", r.URI)
	}
	if filter := s.options.ResourceFilter; filter != nil {
		item.Visible = func(c *catalog.Caller, uri string) bool {
			concrete := summary
			concrete.URI = cmp.Or(uri, summary.URI)
			return filter(concrete, callOf(c, ""))
		}
	}

	mimeType := cmp.Or(r.MIMEType, replyTypes[inner(route).Reply])
	var listFault, completeFault error
	item.List, listFault = companion(s, route, "list", lister(r.List, mimeType))
	item.Complete, completeFault = companion(s, route, "complete", r.Complete)
	item.Listing, err = jsonx.Marshal(struct {
		URITemplate string `json:"uriTemplate,omitempty"`
		ResourceEntry
	}{summary.URITemplate, ResourceEntry{summary.URI, summary.Name, r.Title, cmp.Or(r.Description, route.Summary()), mimeType}})
	return item, errors.Join(checkVariables(item.Action, r.URI, variables), checkCache(r.Cache, summary.Scopes), listFault, completeFault, err)
}

func checkCache(cache Cache, scopes []string) error {
	switch {
	case cache.TTL < 0:
		return boot.Faultf("Cache.TTL cannot be negative")
	case cache.Public && len(scopes) > 0:
		return boot.Faultf("Cache.Public would let a cache give anyone a resource that needs scopes").Fixf("drop one of the two")
	}
	return nil
}

// checkVariables holds a URI's variables to the arguments of the handler that reads it.
func checkVariables(action *toolmap.Action, uri string, variables []string) error {
	var faults []error
	for _, name := range variables {
		if names := action.Names(); !action.TakesAny() && !slices.Contains(names, name) {
			faults = append(faults, boot.Faultf("%s has the variable %q, which is not a field of the input", uri, name).Fixf("%s", suggest.Hint(name, names)))
		}
	}
	for _, arg := range action.Arguments {
		if arg.Required && !slices.Contains(variables, arg.Name) {
			faults = append(faults, boot.Faultf("%s lacks the variable {%s}, which the input requires", uri, arg.Name))
		}
	}
	return errors.Join(faults...)
}

func lister(list func(context.Context) ([]ResourceEntry, error), mimeType string) func(context.Context, routing.None) ([]ResourceEntry, error) {
	if list == nil {
		return nil
	}
	return func(ctx context.Context, _ routing.None) ([]ResourceEntry, error) {
		listed, err := list(ctx)
		entries := slices.Clone(listed)
		for i := range entries {
			entries[i].MIMEType = cmp.Or(entries[i].MIMEType, mimeType)
			if entries[i].Name = cmp.Or(entries[i].Name, entries[i].URI); entries[i].URI == "" {
				return nil, errors.New("mcp: List gave an entry with no URI")
			}
		}
		return entries, err
	}
}
