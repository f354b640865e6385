package toolmap

import (
	"net/url"
	"strings"

	"github.com/kickgo/kickgo/internal/pipeline"
)

// A segment is plain text in a pattern, or the place of a parameter.
type segment struct {
	text  string
	param int // -1 for text
}

func segmentsOf(pattern string) (segments []segment) {
	params := 0
	for text := range strings.SplitSeq(strings.TrimPrefix(pattern, "/"), "/") {
		if text == "*" || strings.HasPrefix(text, ":") {
			segments, params = append(segments, segment{param: params}), params+1
		} else {
			segments = append(segments, segment{strings.ReplaceAll(text, `\:`, ":"), -1})
		}
	}
	return segments
}

func (b *builder) setURL() {
	u := &b.url
	if u.Path, u.RawQuery = b.Route.Path, string(b.query); len(b.params) == 0 && !strings.Contains(u.Path, `\`) {
		return
	}
	for _, arg := range b.Arguments[:len(b.params)] {
		switch value := b.params[arg.param]; {
		case pipeline.FitsPath(arg.Wire, value):
		case value == "":
			b.faults.Fail(arg.Name, "is required, and must not be empty")
		default:
			b.faults.Fail(arg.Name, `must not be "." or ".."`)
		}
	}
	var plain, escaped strings.Builder
	needsRaw := false
	for _, s := range b.segments {
		if s.param >= 0 {
			s.text = b.params[s.param]
		}
		plain.WriteString("/" + s.text)
		text := url.PathEscape(s.text)
		if s.param >= 0 && b.Route.Params[s.param] == "*" {
			text = strings.ReplaceAll(text, "%2F", "/")
		} else if s.param >= 0 {
			needsRaw = needsRaw || strings.ContainsAny(s.text, "/:")
			text = strings.ReplaceAll(text, ":", "%3A")
		}
		escaped.WriteString("/" + text)
	}
	if u.Path = plain.String(); needsRaw {
		u.RawPath = escaped.String()
	}
}
