// Package names turns a name that a user typed into identifiers, paths and table names.
// A Name holds only ASCII letters and digits, so none of its forms needs escaping anywhere.
package names

import (
	"fmt"
	"go/token"
	"go/types"
	"regexp"
	"slices"
	"strings"
)

// A Name is a list of words in lower case, of which the first begins with a letter.
type Name []string

// maxLength keeps a tool's name, with its verb and plural, within the 64 that clients take.
const maxLength = 48

var (
	valid      = regexp.MustCompile(`^[A-Za-z][A-Za-z0-9]*([-_ ][A-Za-z0-9]+)*$`)
	wordStart  = regexp.MustCompile(`([a-z0-9])([A-Z])`)
	acronymEnd = regexp.MustCompile(`([A-Z])([A-Z][a-z]{2})`) // HTTPServer, but not URLs
	device     = regexp.MustCompile(`^(con|prn|aux|nul|com[0-9]|lpt[0-9])$`)
)

// Parse reads user-profile, user_profile, userProfile and UserProfile alike.
func Parse(text string) (Name, error) {
	if !valid.MatchString(text) {
		return nil, fmt.Errorf("%q cannot be a name: begin with a letter, and use ASCII letters and digits with - or _ between words", text)
	}
	spaced := wordStart.ReplaceAllString(acronymEnd.ReplaceAllString(text, "$1 $2"), "$1 $2")
	name := Name(strings.FieldsFunc(strings.ToLower(spaced), func(r rune) bool { return strings.ContainsRune("-_ ", r) }))
	if len(name.Snake()) > maxLength {
		return nil, fmt.Errorf("%q is too long for a name: the limit is %d characters", text, maxLength)
	}
	return name, nil
}

// String is the form for prose: user profile.
func (n Name) String() string { return strings.Join(n, " ") }

// Snake is the form for JSON, SQL, tools and files: user_profile.
func (n Name) Snake() string { return strings.Join(n, "_") }

// Kebab is the form for URLs: user-profile.
func (n Name) Kebab() string { return strings.Join(n, "-") }

var initialisms = strings.Fields("api cpu css dns html http https id ip json mcp sku sql ssh tcp tls ttl udp ui uri url uuid xml")

// Pascal is the form for an exported identifier: UserProfile, APIKey.
func (n Name) Pascal() string {
	var b strings.Builder
	for _, word := range n {
		upper := 1
		if stem := strings.TrimSuffix(word, "s"); slices.Contains(initialisms, word) {
			upper = len(word)
		} else if slices.Contains(initialisms, stem) {
			upper = len(stem)
		}
		b.WriteString(strings.ToUpper(word[:upper]) + word[upper:])
	}
	return b.String()
}

// special are the folders that mean something to the go command, or to a project's layout.
var special = strings.Fields("main init internal testdata vendor documentation app apptest config database")

// Package is the form for a package and its folder: userprofile. A word that cannot be one
// gets a suffix: typemodule.
func (n Name) Package() string {
	name := strings.Join(n, "")
	if token.IsKeyword(name) || types.Universe.Lookup(name) != nil || slices.Contains(special, name) || device.MatchString(name) {
		return name + "module"
	}
	return name
}
