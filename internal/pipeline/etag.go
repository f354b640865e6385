package pipeline

import (
	"net/http"
	"net/url"
	"strings"

	"github.com/kickgo/kickgo/kick/problem"
)

// QuoteETag returns a version as the value of an ETag header. One that already is such a value stays.
func QuoteETag(version string) string {
	if tag, rest := cutETag(version); tag != "" && rest == "" {
		return version
	}
	quoted := `"` + version + `"`
	if tag, _ := cutETag(quoted); tag != quoted {
		return `"` + url.PathEscape(version) + `"`
	}
	return quoted
}

// cutETag takes the entity tag from the start of text. The tag is empty if there is none.
func cutETag(text string) (tag, rest string) {
	inside, opened := strings.CutPrefix(strings.TrimPrefix(text, "W/"), `"`)
	end := strings.IndexFunc(inside, func(r rune) bool { return r == '"' || r <= ' ' || r > '~' })
	if !opened || end < 0 || inside[end] != '"' {
		return "", text
	}
	rest = inside[end+1:]
	return text[:len(text)-len(rest)], rest
}

// MatchETag reports whether a condition, as in If-Match, names the quoted tag. A condition
// without quotes is one version as it stands in JSON, which is how a model gives it back.
func MatchETag(condition, tag string, weakly bool) bool {
	if condition = strings.TrimSpace(condition); condition == "*" {
		return true
	}
	if first, _ := cutETag(condition); first == "" {
		condition = QuoteETag(condition)
	}
	for {
		var named string
		switch named, condition = cutETag(strings.TrimLeft(condition, " \t,")); {
		case named == "":
			return false
		case weakly && strings.TrimPrefix(named, "W/") == strings.TrimPrefix(tag, "W/"), named == tag && tag[0] == '"':
			return true
		}
	}
}

// Changed is the answer to a request whose If-Match does not hold.
func Changed() error {
	return problem.New(http.StatusPreconditionFailed, "it has changed since it was read; read it again, and repeat the request with the new etag")
}

// Conditional applies the conditions of a read to the ETag that the response has, if it has
// one. It sets the status to 304 if the caller has that version.
func (x *Exchange) Conditional() error {
	if x.Status != http.StatusOK || x.Request.Method != http.MethodGet && x.Request.Method != http.MethodHead {
		return nil
	}
	tags := x.Header["Etag"]
	if len(tags) == 0 {
		return nil
	}
	if condition := strings.Join(x.Request.Header["If-Match"], ","); condition != "" && !MatchETag(condition, tags[0], false) {
		return Changed()
	}
	if condition := strings.Join(x.Request.Header["If-None-Match"], ","); condition != "" && MatchETag(condition, tags[0], true) {
		x.Status = http.StatusNotModified
	}
	return nil
}
