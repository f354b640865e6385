package static

import (
	"io/fs"
	"net/http"
	"net/url"
	"path"
	"slices"
	"strings"
	"sync"
	"sync/atomic"

	"github.com/labstack/echo/v4"
)

const index = "index.html"

type server struct {
	Options
	prefix    string // Path, with no slash at its end
	immutable []string
	api       []string
	versions  sync.Map // of version, by the file's name
	stored    atomic.Int64
}

// serve returns the handler of a request that no route takes, or nil if it has nothing there.
func (s *server) serve(r *http.Request) echo.HandlerFunc {
	if !within(r.URL.Path, s.prefix) {
		return nil
	}
	name, slash := strings.CutSuffix(r.URL.Path[len(s.prefix):], "/")
	if name == "" {
		name = "."
	} else if name = name[1:]; !public(name) {
		return nil
	}
	info, missing := s.stat(name)
	if info != nil && info.IsDir() {
		name = path.Join(name, index)
		if info, _ = s.stat(name); info != nil && !slash {
			return s.addSlash // or the page's relative links would start one level up
		}
		missing, slash = false, false
	}
	switch {
	case info != nil && !info.IsDir() && !slash:
		return func(c echo.Context) error { return s.send(c, name) }
	case missing && s.SPA && s.isPage(r, name):
		return func(c echo.Context) error { return s.send(c, index) }
	}
	return nil
}

func within(name, dir string) bool {
	rest, ok := strings.CutPrefix(name, dir)
	return ok && (rest == "" || rest[0] == '/')
}

// public reports whether name stays inside the root on any system, and is not hidden.
func public(name string) bool {
	if name != ".well-known" && strings.Contains("/"+strings.TrimPrefix(name, ".well-known/"), "/.") {
		return false
	}
	return fs.ValidPath(name) && !strings.ContainsAny(name, "\\\x00")
}

// stat returns a regular file or a directory. It follows no link, since one can lead out of the root.
// Missing tells a name that nothing has from one that is refused.
func (s *server) stat(name string) (info fs.FileInfo, missing bool) {
	for end := 1; end <= len(name); end++ {
		if end < len(name) && name[end] != '/' {
			continue
		}
		var err error
		if info, err = fs.Lstat(s.Files, name[:end]); err != nil {
			return nil, true
		} else if !info.IsDir() && !info.Mode().IsRegular() {
			return nil, false
		}
	}
	return info, false
}

// assets end the names that are never pages, even in the address bar. The list is fixed
// because a system's own takes /users/ada@example.com for a program.
var assets = strings.Fields(`.avif .css .csv .eot .gif .gz .htm .html .ico .jpeg .jpg .js .json .map .mjs .mp3 .mp4 .otf .pdf
	.php .png .svg .ttf .txt .wasm .webm .webmanifest .webp .woff .woff2 .xml .yaml .yml .zip`)

// isPage reports whether a request for a missing name is meant for the app's own router.
func (s *server) isPage(r *http.Request, name string) bool {
	accept, extension := r.Header.Get("Accept"), strings.ToLower(path.Ext(name))
	switch {
	case r.Method != http.MethodGet && r.Method != http.MethodHead, within(name, ".well-known"), slices.Contains(assets, extension),
		slices.ContainsFunc(s.api, func(api string) bool { return within(r.URL.Path, api) }), s.isImmutable(name):
		return false
	case strings.Contains(accept, "text/html"):
		return true
	}
	return extension == "" && (accept == "" || accept == "*/*")
}

func (s *server) isImmutable(name string) bool {
	return slices.ContainsFunc(s.immutable, func(dir string) bool { return dir == "." || within(name, dir) })
}

func (s *server) addSlash(c echo.Context) error {
	u := c.Request().URL
	return c.Redirect(http.StatusFound, (&url.URL{Path: u.Path + "/", RawQuery: u.RawQuery}).String())
}
