// Package bearer reads and asks for bearer tokens, as RFC 6750 has it.
package bearer

import (
	"net/http"
	"strings"
)

// Token returns the bearer token in h, or "". The scheme's letter case does not matter.
func Token(h http.Header) string {
	const scheme = "bearer "
	if values := h["Authorization"]; len(values) == 1 && len(values[0]) > len(scheme) && strings.EqualFold(values[0][:len(scheme)], scheme) {
		return strings.TrimSpace(values[0][len(scheme):])
	}
	return ""
}

// A Challenge is the value of a WWW-Authenticate header.
type Challenge struct {
	Error            string
	Scopes           []string
	ResourceMetadata string
}

var quoting = strings.NewReplacer(`\`, `\\`, `"`, `\"`, "\r", "", "\n", "")

func (c Challenge) String() string {
	var params []string
	for _, p := range [][2]string{{"error", c.Error}, {"scope", strings.Join(c.Scopes, " ")}, {"resource_metadata", c.ResourceMetadata}} {
		if p[1] != "" {
			params = append(params, p[0]+`="`+quoting.Replace(p[1])+`"`)
		}
	}
	return strings.TrimSpace("Bearer " + strings.Join(params, ", "))
}

// IsScope reports whether text can be one scope: printable ASCII with no space, quote or backslash.
func IsScope(text string) bool {
	return text != "" && !strings.ContainsFunc(text, func(r rune) bool { return r <= ' ' || r > '~' || r == '"' || r == '\\' })
}
