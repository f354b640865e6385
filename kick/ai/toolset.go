package ai

import (
	"fmt"
	"net/http"

	"github.com/kickgo/kickgo/internal/boot"
	"github.com/kickgo/kickgo/internal/pipeline"
	"github.com/kickgo/kickgo/internal/suggest"
	"github.com/kickgo/kickgo/internal/toolmap"
	"github.com/kickgo/kickgo/kick/auth"
)

type tool struct {
	ToolDefinition
	action  *toolmap.Action
	scopes  []string
	visible func(http.Header, pipeline.Client, *auth.Principal) bool // nil if everyone has it
}

// A toolset is the tools of an agent or of a run. What is not in it cannot be called.
type toolset struct {
	list     []*tool
	specs    []ToolSpec
	byName   map[string]*tool
	filtered bool // some tool is not for everyone
}

func (s *toolset) add(t *tool) error {
	if first := s.byName[t.Name]; first != nil {
		return boot.Faultf("the agent already has a tool named %s, from %s", t.Name, first.Route).Fixf(`give one another name: ai.Tool{Name: "…"}`)
	}
	if s.byName == nil {
		s.byName = map[string]*tool{}
	}
	s.list, s.specs, s.byName[t.Name], s.filtered = append(s.list, t), append(s.specs, t.ToolSpec), t, s.filtered || t.visible != nil
	return nil
}

// narrow returns the tools that are named, or all for nil, and that has accepts.
func (s *toolset) narrow(names []string, has func(*tool) bool) (*toolset, error) {
	if names == nil && !s.filtered {
		return s, nil
	}
	chosen := s.list
	if names != nil {
		chosen = make([]*tool, len(names))
		for i, name := range names {
			if chosen[i] = s.byName[name]; chosen[i] == nil {
				return nil, fmt.Errorf("ai: Run.Tools names %q, which is not a tool of the agent%s", name, s.hint(name))
			}
		}
	}
	narrowed := &toolset{}
	for _, t := range chosen {
		if narrowed.byName[t.Name] == nil && has(t) {
			_ = narrowed.add(t) // its name is free
		}
	}
	return narrowed, nil
}

// hint ends a message about a name that is not in s.
func (s *toolset) hint(name string) string {
	names := make([]string, len(s.list))
	for i, t := range s.list {
		names[i] = t.Name
	}
	if hint := suggest.Hint(name, names); hint != "" {
		return "; " + hint
	}
	return ""
}
