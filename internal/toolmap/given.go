package toolmap

import (
	"encoding/json"
	"net/http"
	"slices"
	"strings"

	"github.com/kickgo/kickgo/internal/jsonx"
	"github.com/kickgo/kickgo/internal/schema"
	"github.com/kickgo/kickgo/kick/problem"
)

// checkGiven holds the tidied arguments to the schema that the user wrote, which may be
// narrower than the route, and for a raw handler is the only check there is.
func (a *Action) checkGiven(root jsonx.Node) error {
	tidied := []byte{'{'}
	for _, n := range root.Children() {
		name := string(n.Name())
		switch arg, given := a.byName[name], a.property(name); {
		case arg != nil && arg.Field != nil:
			if !absent(arg.Field.Shape, n) {
				tidied = tidy(member(tidied, name), arg.Field.Shape, n, nil)
			}
		case absentGiven(given, n):
		case arg != nil && takes(given, "string"): // a path parameter, which is text however it came
			tidied = jsonx.AppendQuote(member(tidied, name), n.Text())
		default:
			tidied = tidyGiven(member(tidied, name), given, n)
		}
	}
	return Conforms(a.given.Validate, append(tidied, '}'))
}

// Conforms runs a schema's validator on JSON, and words its verdict as a problem.
func Conforms(validate func(any) error, data []byte) error {
	var value any
	err := json.Unmarshal(data, &value)
	if err == nil {
		err = validate(value)
	}
	if err == nil {
		return nil
	}
	const longest = 500 // the text quotes the value
	text := strings.TrimPrefix(err.Error(), "validating root: ")
	return problem.New(http.StatusUnprocessableEntity, "the input does not fit the schema: %.*s", longest, text)
}

// property returns what the user's schema says of an argument, or nil.
func (a *Action) property(name string) *schema.Schema {
	if a.given == nil {
		return nil
	}
	return a.given.Schema().Properties[name]
}

// takes reports whether s, which may be nil, lets a value have a JSON type.
func takes(s *schema.Schema, jsonType string) bool {
	return s == nil || s.Type == "" && s.Types == nil || s.Type == jsonType || slices.Contains(s.Types, jsonType)
}

// absentGiven is [absent] for a value that only the user's schema describes.
func absentGiven(s *schema.Schema, n jsonx.Node) bool {
	return n.Kind() == jsonx.Null || len(n.Text()) == 0 && !takes(s, "string")
}

// tidyGiven is [tidy] for such a value.
func tidyGiven(dst []byte, s *schema.Schema, n jsonx.Node) []byte {
	switch kind := n.Kind(); {
	case s == nil:
	case kind == jsonx.String && !takes(s, "string"):
		if tree := unwrap(n, s.Type == "boolean"); tree != nil {
			defer tree.Release()
			return tidyGiven(dst, s, tree.Root())
		}
	case kind == jsonx.Number && !takes(s, "number"):
		if digits, whole := jsonx.Integer(string(n.Raw())); whole {
			return append(dst, digits...)
		}
	case kind == jsonx.Array:
		dst = append(dst, '[')
		for _, item := range n.Children() {
			dst = tidyGiven(comma(dst), s.Items, item)
		}
		return append(dst, ']')
	case kind == jsonx.Object:
		dst = append(dst, '{')
		for _, value := range n.Children() {
			name := string(value.Name())
			if of := s.Properties[name]; !absentGiven(of, value) || value.Kind() == jsonx.Null && takes(of, "null") {
				dst = tidyGiven(member(dst, name), of, value)
			}
		}
		return append(dst, '}')
	}
	return append(dst, n.Raw()...)
}
