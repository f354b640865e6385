package toolmap

import (
	"crypto/sha256"
	"fmt"
	"regexp"
	"strings"
	"unicode"

	"github.com/kickgo/kickgo/internal/pipeline"
)

// Model APIs accept a tool's name if it fits [A-Za-z0-9_-]{1,64}.
var notInName = regexp.MustCompile(`[^A-Za-z0-9_-]+`)

const longestName = 64

// DefaultName names a tool after its handler, or for a function literal after its method and path.
func DefaultName(r *pipeline.Route, separator string) string {
	parts := strings.Split(r.Name(), ".")
	parts[len(parts)-1] = lowerFirst(parts[len(parts)-1])
	if r.Name() == "" {
		parts[0] = strings.ToLower(r.Method) + r.Path
	}
	for i, part := range parts {
		parts[i] = strings.Trim(notInName.ReplaceAllString(part, "_"), "_")
	}
	name := strings.Join(parts, separator)
	if len(name) > longestName || parts[len(parts)-1] == "" {
		return shortened(name, r.Name()+" "+r.String())
	}
	return name
}

// ModelName returns name in a form that model APIs accept, which for most names is as it is.
func ModelName(name string) string {
	safe := notInName.ReplaceAllString(name, "_")
	if len(safe) > longestName {
		return shortened(safe, name)
	}
	return safe
}

// shortened ends the start of name with a digest of what tells it from others.
func shortened(name, identity string) string {
	sum := sha256.Sum256([]byte(identity))
	return fmt.Sprintf("%.*s_%x", longestName-9, name, sum[:4])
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
