package mcp

import (
	"regexp"

	"github.com/kickgo/kickgo/internal/boot"
	"github.com/kickgo/kickgo/internal/toolmap"
	"github.com/kickgo/kickgo/kick/mcp/internal/catalog"
	"github.com/kickgo/kickgo/kick/routing"
)

var validName = regexp.MustCompile(`^[A-Za-z0-9_.-]{1,128}$`)

func checkName(kind catalog.Kind, name string) error {
	if !validName.MatchString(name) {
		return boot.Faultf("%q cannot name a %s", name, kind).Fixf("use 1 to 128 letters, digits, underscores, hyphens and dots")
	}
	return nil
}

// DefaultName names a tool after its handler, as in TaskController_create, or for a function
// literal after its method and path. The name fits [A-Za-z0-9_-]{1,64}, which is all that
// the strictest clients and model APIs accept.
func DefaultName(route routing.Route) string { return toolmap.DefaultName(inner(route), "_") }

// DottedName is like [DefaultName], as in TaskController.create. It is for a server whose
// clients already know such names: some clients refuse dots.
func DottedName(route routing.Route) string { return toolmap.DefaultName(inner(route), ".") }
