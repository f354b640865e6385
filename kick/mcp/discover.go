package mcp

import (
	"cmp"
	"errors"
	"net/http"
	"regexp"
	"slices"
	"strings"

	"github.com/kickgo/kickgo/internal/boot"
	"github.com/kickgo/kickgo/internal/toolmap"
	"github.com/kickgo/kickgo/kick/mcp/internal/catalog"
	"github.com/kickgo/kickgo/kick/routing"
)

// discover adds a mounted route to the catalog, as whatever it is exposed as.
func (s *Server) discover(route routing.Route) error {
	if routing.Builtin.Match(route) {
		return nil
	}
	r := inner(route)
	waiting := s.installEarly(r.Engine) // now, so that their faults are reported with those of routes
	if hide := s.options.HideWhen; hide != nil && hide.Match(route) {
		return waiting
	}
	return errors.Join(waiting, r.Site.Within(route.String(), errors.Join(s.discoverTool(route), s.discoverResources(route))))
}

func (s *Server) discoverTool(route routing.Route) error {
	o := &s.options
	tool, marked := ToolOf(route)
	chosen := marked || o.ExposeWhen != nil && o.ExposeWhen.Match(route)
	automatic := o.Mode == Auto && inner(route).In != nil && (len(o.Include) == 0 || slices.Contains(o.Include, route.Method()))
	if tool.Hidden || !chosen && !automatic || s.exclude.match(route.Path()) {
		return nil
	}
	if tool.Description = cmp.Or(tool.Description, route.Summary()); !marked {
		tool.Description = cmp.Or(tool.Description, route.String())
	}
	if tool.Name == "" {
		tool.Name = o.ToolName(route)
	}
	item, definition, err := s.toolItem(route, tool, "")
	if !chosen && errors.Is(err, toolmap.ErrUnfit) {
		return nil
	}
	if err = errors.Join(err, s.wire.Catalog.Add(catalog.Tool, item)); err != nil {
		return err
	}
	s.offer(definition, tool, item)
	s.mu.Lock()
	defer s.mu.Unlock()
	s.tools = append(s.tools, definition)
	return nil
}

func (s *Server) discoverResources(route routing.Route) error {
	var faults []error
	for _, resource := range route.AllMeta[Resource]() {
		if route.Method() != http.MethodGet {
			return boot.Faultf("only a GET route can be a resource, since clients read resources without asking their users")
		}
		item, err := s.resourceItem(route, resource, "")
		faults = append(faults, err, s.wire.Catalog.Add(catalog.Resource, item))
	}
	return errors.Join(faults...)
}

// exclusions are the patterns of Options.Exclude.
type exclusions []*regexp.Regexp

func compileExclusions(patterns []string) exclusions {
	var all exclusions
	for _, pattern := range patterns {
		if pattern = strings.TrimSpace(pattern); pattern == "" { // as from splitting an empty setting
			continue
		}
		stem := strings.TrimSuffix(strings.TrimSuffix(pattern, "/*"), "/")
		if !strings.HasPrefix(stem, "/") && !strings.HasPrefix(stem, "*") && stem != "" {
			stem = "/" + stem
		}
		below := "(/.*)?$"
		if strings.Contains(pattern, "*") && !strings.HasSuffix(pattern, "/*") {
			below = "$"
		}
		all = append(all, regexp.MustCompile(strings.ReplaceAll(regexp.QuoteMeta(stem), `\*`, ".*")+below))
	}
	return all
}

func (e exclusions) match(path string) bool {
	return slices.ContainsFunc(e, func(pattern *regexp.Regexp) bool { return pattern.MatchString(path) })
}
