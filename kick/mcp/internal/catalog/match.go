package catalog

import (
	"fmt"
	"net/url"
	"slices"
	"strings"
	"unicode/utf8"

	"github.com/yosida95/uritemplate/v3"

	"github.com/kickgo/kickgo/internal/jsonx"
	"github.com/kickgo/kickgo/internal/shape"
	"github.com/kickgo/kickgo/internal/toolmap"
)

// maxURI is the longest URI that can name a resource.
const maxURI = 8 << 10

// match finds the template for the URI in r, and makes its variables r's arguments.
func (c *Catalog) match(s *snapshot, r *Request) *Item {
	if len(r.Name) > maxURI {
		return nil
	}
	for _, item := range s.templates {
		values := item.variables(r.Name)
		if values == nil || !c.visible(item, &r.Caller, "") {
			continue
		}
		if !c.instanceVisible(item, &r.Caller, r.Name, values) {
			return nil // a wider template must not serve what this one was to hide
		}
		arguments := map[string]any{}
		for name, value := range values {
			if arguments[name] = value.String(); value.T == uritemplate.ValueTypeList {
				arguments[name] = value.List()
			}
		}
		r.Arguments, _ = jsonx.Marshal(arguments) // strings always encode
		return item
	}
	return nil
}

// instanceVisible runs a template's filter on a URI, and on the template's own spelling of
// it, so that docs://%73ecret does not get past a filter that hides docs://secret.
func (c *Catalog) instanceVisible(template *Item, caller *Caller, uri string, values uritemplate.Values) bool {
	if template.Visible == nil {
		return true
	}
	usual := expand(template.Key, values)
	return c.visible(template, caller, uri) && (usual == uri || c.visible(template, caller, usual))
}

// variables returns what a URI gives the variables of a template, or nil if it does not fit.
func (item *Item) variables(uri string) uritemplate.Values {
	fixed, expressions, _ := strings.Cut(item.Key, "{")
	rest, ok := strings.CutPrefix(uri, fixed)
	if !ok || !utf8.ValidString(rest) {
		return nil
	}
	matched := item.pattern.match(uri)
	if matched == nil {
		if matched = item.pattern.match(fixed + escapeStrays(rest, expressions)); matched == nil {
			return nil
		}
	}
	values := uritemplate.Values{}
	for name, list := range matched {
		text := strings.Join(list, ",")
		if !utf8.ValidString(text) {
			return nil
		}
		if values[name] = uritemplate.String(text); item.takesList(name) {
			values[name] = uritemplate.List(list...)
		}
	}
	return values
}

// takesList reports whether a variable has several values. To any other, a comma is just text.
func (item *Item) takesList(variable string) bool {
	arguments := item.Action.Arguments
	if i := slices.IndexFunc(arguments, func(arg *toolmap.Argument) bool { return arg.Name == variable }); i >= 0 && arguments[i].Field != nil {
		return arguments[i].Field.Shape.Value().Kind == shape.List
	}
	return strings.Contains(item.Key, variable+"*")
}

// escapeStrays escapes what a client has put into a variable as it was, as in
// users://ada@example.com. It leaves the separators, and the template's own characters.
func escapeStrays(text, template string) string {
	keep := "/?#&=;,"
	for part := range strings.SplitSeq(template, "{") {
		_, literal, _ := strings.Cut(part, "}")
		keep += literal
	}
	var escaped []byte
	for _, c := range text {
		char := string(c)
		if strings.Contains(keep, char) || c == '%' || c != ' ' && url.QueryEscape(char) == char {
			escaped = append(escaped, char...)
			continue
		}
		for _, b := range []byte(char) {
			escaped = fmt.Appendf(escaped, "%%%02X", b)
		}
	}
	return string(escaped)
}
