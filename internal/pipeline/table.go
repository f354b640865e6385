package pipeline

import (
	"net/http"
	"net/url"
	"path"
	"regexp"
	"slices"
	"strings"

	"github.com/labstack/echo/v4"

	"github.com/kickgo/kickgo/internal/boot"
)

// A table finds the route of a request, with echo's router.
type table struct {
	router  *echo.Router
	routes  []*Route
	methods []string
	byPath  map[string][]*Route
	byShape map[string]*Route // with the parameters' names left out
}

func newTable(router *echo.Router) table {
	return table{router: router, byPath: map[string][]*Route{}, byShape: map[string]*Route{}}
}

// JoinPath joins the parts of a pattern, leaving no slash at its end.
func JoinPath(parts ...string) string { return path.Join("/", path.Join(parts...)) }

var parameter = regexp.MustCompile(`/:[A-Za-z_][A-Za-z0-9_-]*`)

// parsePattern returns the sound parameters even with an error, so that their fields are not blamed too.
func parsePattern(pattern string) (params []string, err error) {
	segments := strings.Split(pattern, "/")
	for i, segment := range segments {
		name, named := strings.CutPrefix(segment, ":")
		switch {
		case named && slices.Contains(params, name):
			err = boot.Faultf("the pattern has the parameter %q twice", name)
		case named && parameter.FindString("/"+segment) == "/"+segment, segment == "*" && i == len(segments)-1:
			params = append(params, name)
		case strings.ContainsAny(strings.ReplaceAll(segment, `\:`, ""), ":*{}?# "):
			err = boot.Faultf("the pattern cannot have the segment %q", segment).
				Fixf(`a segment is plain text, a parameter such as :id, or a final *; write \: for a colon`)
		}
	}
	return params, err
}

func (t *table) add(r *Route) error {
	if r.Method == "" || strings.Trim(r.Method, "ABCDEFGHIJKLMNOPQRSTUVWXYZ-") != "" {
		return boot.Faultf("%q is not an HTTP method", r.Method).Fixf("write it in capitals, such as GET")
	}
	outline := r.Method + " " + parameter.ReplaceAllString(r.Path, "/:")
	if first, taken := t.byShape[outline]; taken {
		return boot.Faultf("duplicate route: %s is already declared at %s", first, first.Site)
	}
	t.byShape[outline], t.byPath[r.Path], t.routes = r, append(t.byPath[r.Path], r), append(t.routes, r)
	if !slices.Contains(t.methods, r.Method) {
		t.methods = append(t.methods, r.Method)
	}
	t.router.Add(r.Method, r.Path, echo.NotFoundHandler) // only the match is used
	if strings.HasPrefix(path.Base(r.Path), ":") {
		// In echo a parameter with nothing below it swallows a/b/c, so give it something.
		t.router.Add(r.Method, r.Path+"/\x00", echo.NotFoundHandler)
	}
	return nil
}

// find returns the route for method and u, and leaves its parameters in c, decoded once.
func (t *table) find(c echo.Context, method string, u *url.URL) *Route {
	c.SetPath("")
	c.SetParamNames()
	text, escaped := routable(u)
	t.router.Find(method, text, c)
	values := c.ParamValues()
	for _, r := range t.byPath[c.Path()] {
		if r.Method != method || len(values) != len(r.Params) {
			continue
		}
		for i := range values {
			if escaped {
				values[i], _ = url.PathUnescape(values[i]) // routable has made it valid
			}
			if !FitsPath(r.Params[i], values[i]) {
				return nil
			}
		}
		return r
	}
	if method == http.MethodHead {
		return t.find(c, http.MethodGet, u)
	}
	return nil
}

var reescaping = strings.NewReplacer("%", "%25", "/", "%2F")

// routable returns the path to match, which is the same however the client chose to escape
// it. That is the decoded path, unless a segment holds a slash: then / and % stay escaped.
func routable(u *url.URL) (text string, escaped bool) {
	if !strings.Contains(u.RawPath, "%2F") && !strings.Contains(u.RawPath, "%2f") {
		return u.Path, false
	}
	segments := strings.Split(u.RawPath, "/")
	for i := range segments {
		decoded, _ := url.PathUnescape(segments[i]) // what cannot be decoded is empty, and refused
		segments[i] = reescaping.Replace(decoded)
	}
	return strings.Join(segments, "/"), true
}

// FitsPath reports whether value can fill a path parameter. Dot segments cannot, since
// clients and proxies resolve them and would reach another route.
func FitsPath(param, value string) bool {
	if param != "*" {
		return value != "" && value != "." && value != ".."
	}
	for segment := range strings.SplitSeq(value, "/") {
		if segment == "." || segment == ".." {
			return false
		}
	}
	return true
}
