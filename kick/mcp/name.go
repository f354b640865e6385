package mcp

import (
	"crypto/sha256"
	"fmt"
	"regexp"
	"strings"
	"unicode"

	"github.com/kickgo/kickgo/internal/boot"
	"github.com/kickgo/kickgo/kick/mcp/internal/catalog"
	"github.com/kickgo/kickgo/kick/routing"
)

var (
	validName = regexp.MustCompile(`^[A-Za-z0-9_.-]{1,128}$`)
	notInName = regexp.MustCompile(`[^A-Za-z0-9_-]+`)
)

func checkName(kind catalog.Kind, name string) error {
	if !validName.MatchString(name) {
		return boot.Faultf("%q cannot name a %s", name, kind).Fixf("use 1 to 128 letters, digits, underscores, hyphens and dots")
	}
	return nil
}

// DefaultName names a tool after its handler, as in TaskController_create, or for a function
// literal after its method and path. The name fits [A-Za-z0-9_-]{1,64}, which is all that
// the strictest clients and model APIs accept.
func DefaultName(route routing.Route) string { return joinName(route, "_") }

// DottedName is like [DefaultName], as in TaskController.create. Some clients refuse dots.
func DottedName(route routing.Route) string { return joinName(route, ".") }

func joinName(route routing.Route, separator string) string {
	const longest = 64
	parts := strings.Split(route.Name(), ".")
	parts[len(parts)-1] = lowerFirst(parts[len(parts)-1])
	if route.Name() == "" {
		parts[0] = strings.ToLower(route.Method()) + route.Path()
	}
	for i, part := range parts {
		parts[i] = strings.Trim(notInName.ReplaceAllString(part, "_"), "_")
	}
	name := strings.Join(parts, separator)
	if len(name) > longest || parts[len(parts)-1] == "" {
		sum := sha256.Sum256([]byte(route.Name() + " " + route.String()))
		name = fmt.Sprintf("%.*s_%x", longest-9, name, sum[:4])
	}
	return name
}

// lowerFirst lowers a name's first word, which may be all capitals: Create, URLFor.
func lowerFirst(name string) string {
	letters := []rune(name)
	for i, r := range letters {
		if !unicode.IsUpper(r) || i > 0 && i+1 < len(letters) && unicode.IsLower(letters[i+1]) {
			break
		}
		letters[i] = unicode.ToLower(r)
	}
	return string(letters)
}
