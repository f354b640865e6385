package toolmap

import (
	"encoding/json"
	"net/http"
	"slices"
	"strings"

	"github.com/kickgo/kickgo/internal/jsonx"
	"github.com/kickgo/kickgo/internal/schema"
	"github.com/kickgo/kickgo/internal/shape"
	"github.com/kickgo/kickgo/kick/problem"
)

// checkGiven holds the tidied arguments to the schema that the user wrote, which may be
// narrower than the route, and for a raw handler is the only check there is.
func (a *Action) checkGiven(root jsonx.Node) error {
	tidied := []byte{'{'}
	for _, n := range root.Children() {
		name := string(n.Name())
		switch arg := a.byName[name]; {
		case arg == nil && !a.leftoverAbsent(name, n):
			tidied = a.appendLeftover(member(tidied, name), name, n)
		case arg == nil:
		case arg.Field == nil && a.takes(name, "string"):
			tidied = jsonx.AppendQuote(member(tidied, name), n.Text())
		case arg.Field == nil:
			tidied = a.appendLeftover(member(tidied, name), name, n)
		case !absent(arg.Field.Shape, n):
			tidied = tidy(member(tidied, name), arg.Field.Shape, n, nil)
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

// takes reports whether the user's schema lets the named argument have a JSON type.
func (a *Action) takes(name, jsonType string) bool {
	var s *schema.Schema
	if a.given != nil {
		s = a.given.Schema().Properties[name]
	}
	return s == nil || s.Type == "" && s.Types == nil || s.Type == jsonType || slices.Contains(s.Types, jsonType)
}

func (a *Action) leftoverAbsent(name string, n jsonx.Node) bool {
	return n.Kind() == jsonx.Null || len(n.Text()) == 0 && !a.takes(name, "string")
}

// untyped stands for a value of which only this is known: it is not a string.
var untyped = &shape.Shape{Kind: shape.Number}

// appendLeftover appends an argument that only the user's schema describes.
func (a *Action) appendLeftover(dst []byte, name string, n jsonx.Node) []byte {
	if a.takes(name, "string") {
		return append(dst, n.Raw()...)
	}
	return tidy(dst, untyped, n, nil)
}
