// Package static serves files, and a single-page app, from an fs.FS.
//
// Files answer only the requests that match no route, so they never hide a route or its 405.
// They pass through global middleware but not through the guard: all of them are public.
package static

import (
	"io/fs"
	"path"
	"slices"
	"strings"

	"github.com/kickgo/kickgo/internal/boot"
	"github.com/kickgo/kickgo/internal/pipeline"
	"github.com/kickgo/kickgo/kick"
	"github.com/kickgo/kickgo/kick/routing"
)

// Options say what to serve, and where.
type Options struct {
	// Files is required. Its dot files (but for /.well-known) and its symbolic links are never
	// served, and its directories are never listed.
	Files fs.FS
	// Dir is the directory in Files to serve, such as the dist of an embed.FS. Default: its root.
	Dir string
	// Path is the URL path under which the files appear. Default: /.
	Path string
	// Immutable lists directories, such as assets, whose file names change with their content.
	// Browsers keep those files for a year. Default: none, so every use is checked by ETag.
	Immutable []string

	// SPA answers with index.html for a page that is not a file, so that the app's own router
	// can show it. A missing asset, or a path of the API, is still a 404.
	SPA bool
	// APIPaths are the URL paths at and below which there are no pages. Default: /api, and
	// the first segment below Path of every route.
	APIPaths []string
}

// Adapter serves the files. An app can have several, which are asked in turn.
func Adapter(options Options) kick.Adapter { return adapter{options, boot.Caller()} }

type adapter struct {
	options Options
	site    boot.Site
}

func (a adapter) Lifecycle() kick.Hooks {
	s := &server{Options: a.options, prefix: strings.TrimSuffix(pipeline.JoinPath(a.options.Path), "/")}
	return kick.Hooks{
		Name: "static",
		BeforeMount: func(setup *kick.Setup) error {
			setup.Global(s)
			return a.site.Within("static files", s.prepare())
		},
		OnRouteMount: func(_ *kick.Host, m kick.Mounted) error {
			if a.options.APIPaths == nil {
				s.reserve(m.Routes)
			}
			return nil
		},
	}
}

// AttachTo has the server asked about requests that match no route.
func (s *server) AttachTo(m *routing.Metadata) { m.Add(pipeline.Fallback(s.serve)) }

func (s *server) prepare() (err error) {
	if s.Files == nil {
		return boot.Faultf("Files is nil").Fixf(`give it an embed.FS, or os.DirFS("public")`)
	}
	if strings.ContainsAny(s.Path, ":*?#") {
		return boot.Faultf("Path is %q, which is not a plain path", s.Path).Fixf("write it as /assets")
	}
	if s.Files, err = fs.Sub(s.Files, path.Clean(s.Dir)); err != nil {
		return boot.Faultf("Dir is %q, which is not a path inside Files", s.Dir)
	}
	if info, err := fs.Stat(s.Files, "."); err != nil || !info.IsDir() {
		return boot.Faultf("Files has no directory %q", path.Clean(s.Dir))
	}
	if info, _ := s.stat(index); s.SPA && (info == nil || info.IsDir()) {
		return boot.Faultf("SPA needs an index.html in %q", path.Clean(s.Dir)).Fixf("set Dir to the directory that has it")
	}
	for _, dir := range s.Immutable {
		dir = strings.Trim(path.Clean(dir), "/")
		if info, _ := s.stat(dir); info == nil || !info.IsDir() {
			return boot.Faultf("Immutable names %q, which is not a directory among the files", dir)
		}
		s.immutable = append(s.immutable, dir)
	}
	if s.APIPaths == nil {
		s.api = []string{"/api"}
	}
	for _, api := range s.APIPaths {
		s.api = append(s.api, pipeline.JoinPath(api))
	}
	return nil
}

func (s *server) reserve(routes []routing.Route) {
	for _, r := range routes {
		if rest, ok := strings.CutPrefix(r.Path(), s.prefix+"/"); ok && rest != "" {
			first, _, _ := strings.Cut(rest, "/")
			if api := s.prefix + "/" + first; !slices.Contains(s.api, api) {
				s.api = append(s.api, api)
			}
		}
	}
}
