package catalog

import (
	"encoding/base64"
	"encoding/json"
	"errors"
	"fmt"
	"maps"
	"math"
	"net/http"
	"reflect"
	"slices"
	"strings"

	"golang.org/x/net/http/httpguts"

	"github.com/kickgo/kickgo/internal/boot"
	"github.com/kickgo/kickgo/internal/jsonx"
	"github.com/kickgo/kickgo/internal/schema"
	"github.com/kickgo/kickgo/internal/toolmap"
)

// A Mirror is an argument that clients repeat in a header, for gateways to route by.
type Mirror struct {
	header string
	path   []string
}

// MirrorsOf finds the mirrored arguments in an input schema.
func MirrorsOf(inputSchema []byte) ([]Mirror, error) {
	if !strings.Contains(string(inputSchema), toolmap.MirrorKeyword) {
		return nil, nil
	}
	var root schema.Schema
	faults := []error{json.Unmarshal(inputSchema, &root)}
	var mirrors []Mirror
	var walk func(s *schema.Schema, path []string, isArgument bool)
	walk = func(s *schema.Schema, path []string, isArgument bool) {
		if s == nil {
			return
		}
		if value, ok := s.Extra[toolmap.MirrorKeyword]; ok && !isArgument {
			faults = append(faults, boot.Faultf("the input schema has %s %q in a place where clients drop the tool for it", toolmap.MirrorKeyword, fmt.Sprint(value)).
				Fixf(`put it on a property that is reached from the root through "properties" alone`))
		} else if ok {
			name, _ := value.(string)
			m := Mirror{http.CanonicalHeaderKey("Mcp-Param-" + name), slices.Clone(path)}
			switch argument := strings.Join(path, "."); {
			case !httpguts.ValidHeaderFieldName(name), slices.ContainsFunc(mirrors, func(other Mirror) bool { return other.header == m.header }):
				faults = append(faults, boot.Faultf("the argument %s cannot be mirrored in %q: that is no header name, or is taken", argument, name))
			case s.Type != "string" && s.Type != "integer" && s.Type != "boolean":
				faults = append(faults, boot.Faultf("the argument %s cannot be mirrored in a header: only a string, an integer or a boolean can", argument))
			}
			mirrors = append(mirrors, m)
		}
		for _, name := range slices.Sorted(maps.Keys(s.Properties)) {
			walk(s.Properties[name], append(path, name), isArgument || s == &root)
		}
		for _, inner := range subschemas(s) {
			walk(inner, nil, false)
		}
	}
	walk(&root, nil, false)
	return mirrors, errors.Join(faults...)
}

// subschemas returns the schemas under each keyword of s but "properties".
func subschemas(s *schema.Schema) (all []*schema.Schema) {
	for keyword, value := range reflect.ValueOf(s).Elem().Fields() {
		if !keyword.IsExported() || keyword.Name == "Properties" {
			continue
		}
		switch inner := value.Interface().(type) {
		case *schema.Schema:
			all = append(all, inner)
		case []*schema.Schema:
			all = append(all, inner...)
		case map[string]*schema.Schema:
			for _, name := range slices.Sorted(maps.Keys(inner)) {
				all = append(all, inner[name])
			}
		}
	}
	return all
}

// CheckMirrors holds the headers of a request that has been found to its arguments, so that
// a gateway and the tool cannot be told different things.
func (r *Request) CheckMirrors() *Error {
	if r.item == nil || len(r.item.Mirrors) == 0 || r.mirrored {
		return nil
	}
	arguments := r.Arguments
	if len(arguments) == 0 {
		arguments = []byte("{}")
	}
	tree, err := jsonx.Parse(arguments, math.MaxInt)
	if err != nil {
		return Refusal(http.StatusBadRequest, CodeInvalidParams, "the arguments are not valid JSON: %v", err)
	}
	defer tree.Release()
	for _, m := range r.item.Mirrors {
		if !m.agrees(r.Header[m.header], tree.Root()) {
			return Refusal(http.StatusBadRequest, CodeHeaderMismatch, "header mismatch: %s must repeat the argument %s", m.header, strings.Join(m.path, "."))
		}
	}
	r.mirrored = true
	return nil
}

func (m Mirror) agrees(values []string, arguments jsonx.Node) bool {
	n, sent := toolmap.Find(arguments, m.path...)
	if !sent || n.Kind() == jsonx.Null || len(values) == 0 {
		return len(values) == 0 && (!sent || len(n.Text()) == 0 || n.Kind() == jsonx.Null)
	}
	header, ok := DecodeHeader(values[0])
	ok = ok && !strings.ContainsFunc(values[0], func(c rune) bool { return c > '~' }) // such text comes as base64
	text := string(n.Text())
	if n.Kind() == jsonx.Number && jsonx.KindOf([]byte(header)) == jsonx.Number {
		header, _ = jsonx.Integer(header)
		text, _ = jsonx.Integer(text)
		ok = ok && text != ""
	}
	return ok && len(values) == 1 && header == text
}

// DecodeHeader undoes the protocol's =?base64?…?= form of a header value.
func DecodeHeader(value string) (string, bool) {
	encoded, begins := strings.CutPrefix(value, "=?base64?")
	encoded, ends := strings.CutSuffix(encoded, "?=")
	if !begins || !ends {
		return value, true
	}
	decoded, err := base64.StdEncoding.DecodeString(encoded)
	return string(decoded), err == nil
}
