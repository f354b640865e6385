package openapi

import (
	"slices"
	"strings"

	"github.com/kickgo/kickgo/kick/routing"
)

// A pathTemplate is a route's pattern as OpenAPI writes it.
type pathTemplate struct {
	text   string
	names  []string // of its parameters, in order
	routes map[string]routing.Route
}

// A pathSet is keyed by text without the names. OpenAPI takes /a/{id} and /a/{key} for
// the same path, so the first route's names serve for all its methods.
type pathSet map[string]*pathTemplate

func (all pathSet) of(r routing.Route) (*pathTemplate, error) {
	t := &pathTemplate{routes: map[string]routing.Route{}}
	segments := strings.Split(r.Path(), "/")
	outline := slices.Clone(segments)
	for i, segment := range segments {
		name, named := strings.CutPrefix(segment, ":")
		if segment == "*" {
			name, named = unused("path", func(name string) bool { return slices.Contains(t.names, name) }), true
		}
		if segments[i] = strings.ReplaceAll(segment, `\:`, ":"); named {
			segments[i], outline[i], t.names = "{"+name+"}", "{}", append(t.names, name)
		}
	}
	t.text = strings.Join(segments, "/")
	key := strings.Join(outline, "/")
	if all[key] == nil {
		all[key] = t
	}
	t = all[key]
	if first, taken := t.routes[r.Method()]; taken {
		return t, r.Errorf("OpenAPI cannot tell it from %s: flag one of them openapi.Hidden", first)
	}
	t.routes[r.Method()] = r
	return t, nil
}
