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

var replyTypes = map[pipeline.Reply]string{pipeline.ReplyJSON: input.JSONType, pipeline.ReplyText: "text/plain"}

// resourceItem makes the entry for a route that is a resource, or for one of the named provider.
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
