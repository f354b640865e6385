package catalog

import (
	"net/url"
	"strconv"
	"strings"

	"github.com/yosida95/uritemplate/v3"
)

// expand writes the URI that a valid template has for values. Uritemplate's own Expand escapes
// a character's code point in place of its UTF-8 bytes, which names another resource.
func expand(template string, values uritemplate.Values) string {
	var uri strings.Builder
	for part := range strings.SplitSeq(template, "}") {
		literal, list, ok := strings.Cut(part, "{")
		if uri.WriteString(literal); !ok {
			break
		}
		op, list := operatorOf(list)
		before := op.first
		for spec := range strings.SplitSeq(list, ",") {
			spec, explodes := strings.CutSuffix(spec, "*")
			name, length, _ := strings.Cut(spec, ":")
			for i, value := range values[name].V {
				switch {
				case i > 0 && !explodes:
					before = ","
				case op.named && value == "" && op.first == ";" && (explodes || len(values[name].V) == 1):
					before += name
				case op.named:
					before += name + "="
				}
				uri.WriteString(before + op.escape(value, length))
				before = op.separator
			}
		}
	}
	return uri.String()
}

// escape writes a value, or its first length characters if that is given.
func (op operator) escape(value, length string) string {
	if most, err := strconv.Atoi(length); err == nil && most < len([]rune(value)) {
		value = string([]rune(value)[:most])
	}
	var text strings.Builder
	for _, c := range value {
		if op.class != unreserved && c != '\\' && strings.ContainsRune(reserved, c) {
			text.WriteRune(c)
		} else {
			text.WriteString(strings.ReplaceAll(url.QueryEscape(string(c)), "+", "%20"))
		}
	}
	return text.String()
}
