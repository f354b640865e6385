package static_test

import (
	"context"
	"errors"
	"fmt"
	"io/fs"
	"net/http"
	"os"
	"path/filepath"
	"strings"
	"testing"
	"testing/fstest"
	"time"

	"github.com/kickgo/kickgo/kick"
	"github.com/kickgo/kickgo/kick/auth"
	"github.com/kickgo/kickgo/kick/di"
	"github.com/kickgo/kickgo/kick/kicktest"
	"github.com/kickgo/kickgo/kick/routing"
	"github.com/kickgo/kickgo/kick/static"
)

type api struct{}

func (api) Routes() []routing.Route {
	return []routing.Route{routing.Post("/", func(context.Context, routing.None) (string, error) { return "made", nil })}
}

// site has a guarded API, and files that each hold their own name.
func site(t *testing.T, options static.Options) *kicktest.App {
	t.Helper()
	if options.Files == nil {
		files := fstest.MapFS{}
		for name := range strings.FieldsSeq("index.html a.css é.txt assets/a.js images/a.png help/index.html .env .git/config assets/.map .well-known/a.txt .well-known/.b") {
			files[name] = &fstest.MapFile{Data: []byte(name)}
		}
		options.Files = files
	}
	newAPI := func() api { return api{} }
	return kicktest.New(t, []kick.Module{{
		Providers:   []di.Provider{di.Value(auth.Tokens(map[string]auth.Principal{"secret": {Subject: "ada"}}))},
		Global:      []routing.Option{auth.Guard()},
		Controllers: []kick.Mount{kick.Controller("/tasks", newAPI), kick.Controller("/hooks/pay", newAPI).Prefix(kick.NoPrefix).Version(kick.NoVersion)},
	}}, static.Adapter(options))
}

// expect checks the body of each request that succeeds, and the status of the others.
func expect(t *testing.T, app *kicktest.App, cases map[string]string) {
	t.Helper()
	for request, want := range cases {
		method, path, _ := strings.Cut(request, " ")
		res := app.Do(method, path, nil)
		got := res.Body
		if res.Status != http.StatusOK {
			got = strings.TrimSpace(fmt.Sprint(res.Status, " ", res.Header.Get("Allow"), res.Header.Get("Location")))
		}
		if got != want {
			t.Errorf("%s: got %q, want %q", request, got, want)
		}
	}
}

func TestFilesAreServedButNeverListedOrHiddenOnes(t *testing.T) {
	t.Parallel()
	for _, spa := range []bool{false, true} {
		expect(t, site(t, static.Options{SPA: spa}).WithHeader("Accept", "text/html,*/*"), map[string]string{
			"GET /": "index.html", "GET /a.css?v=2": "a.css", "GET /%C3%A9.txt": "é.txt", "HEAD /a.css": "", "GET /.well-known/a.txt": ".well-known/a.txt",
			"GET /help/": "help/index.html", "GET /help?x=1": "302 /help/?x=1", "GET /images": "404", "GET /images/": "404", "GET /a.css/": "404",
			"GET /.env": "404", "GET /%2Egit/config": "404", "GET /assets/.map": "404", "GET /.well-known/.b": "404", "GET /.well-known/other": "404",
			"GET /assets/../a.css": "404", "GET /..%2Fa.css": "404", "GET /assets%5Ca.js": "404", "GET /a%00": "404", "GET //help": "404", "GET //": "404",
			"GET /old.js": "404", "GET /images/b.PNG": "404", "GET /api": "404", "GET /api/v2/missing": "404", "GET /hooks/missing": "404",
			"POST /api/v1/missing": "404", "POST /page": "404", "POST /api/v1/tasks": "401", "GET /api/v1/tasks": "405 OPTIONS, POST",
			"POST /a.css": "405 GET, HEAD, OPTIONS", "OPTIONS /a.css": "204 GET, HEAD, OPTIONS",
		})
	}
}

func TestOnlyAPageGetsTheSinglePageApp(t *testing.T) {
	t.Parallel()
	app := site(t, static.Options{SPA: true, Immutable: []string{"/assets/"}})
	expect(t, app, map[string]string{"GET /tasks/7": "index.html", "GET /tasks/": "index.html", "GET /apiary": "index.html", "GET /a.glb": "404", "GET /assets/x": "404"})
	expect(t, app.WithHeader("Accept", "text/html"), map[string]string{"GET /users/ada@example.com": "index.html"})
	expect(t, app.WithHeader("Accept", "application/json, */*"), map[string]string{"GET /tasks/7": "404"})
	expect(t, site(t, static.Options{}), map[string]string{"GET /tasks/7": "404"})
	expect(t, site(t, static.Options{SPA: true, APIPaths: []string{"/rpc/"}}), map[string]string{"GET /hooks/list": "index.html", "GET /rpc/x": "404"})
	expect(t, site(t, static.Options{SPA: true, Path: "/app/"}), map[string]string{
		"GET /app": "302 /app/", "GET /app/": "index.html", "GET /app/x": "index.html", "GET /app/a.css": "a.css", "GET /appa.css": "404", "GET /x": "404",
	})
}

func TestALinkCannotLeadOutOfTheRoot(t *testing.T) {
	t.Parallel()
	dir := t.TempDir()
	root := filepath.Join(dir, "public")
	if err := errors.Join(os.Mkdir(root, 0o700), os.WriteFile(filepath.Join(dir, "private"), nil, 0o600), os.WriteFile(filepath.Join(root, "open"), []byte("open"), 0o600),
		os.Symlink("../private", filepath.Join(root, "file")), os.Symlink(dir, filepath.Join(root, "dir"))); err != nil {
		t.Fatal(err)
	}
	for _, options := range []static.Options{{Files: os.DirFS(root)}, {Files: os.DirFS(dir), Dir: "./public/"}} {
		expect(t, site(t, options), map[string]string{"GET /open": "open", "GET /file": "404", "GET /dir/private": "404", "GET /../private": "404"})
	}
}

// plainFS has files that cannot seek.
type plainFS struct{ files fs.FS }

func (p plainFS) Open(name string) (fs.File, error) {
	file, err := p.files.Open(name)
	return struct{ fs.File }{file}, err
}

func TestAFilesETagFollowsItsContent(t *testing.T) {
	t.Parallel()
	files := fstest.MapFS{"a.css": {Data: []byte("first")}}
	app := site(t, static.Options{Files: files})
	first := app.Do("GET", "/a.css", nil).Header
	if got := first.Get("Content-Type") + " " + first.Get("Cache-Control"); got != "text/css; charset=utf-8 no-cache" {
		t.Error(got)
	}
	expect(t, app.WithHeader("If-None-Match", first.Get("Etag")), map[string]string{"GET /a.css": "304"})
	expect(t, app.WithHeader("Range", "bytes=1-2"), map[string]string{"GET /a.css": "206"})

	nextRelease := site(t, static.Options{Files: plainFS{fstest.MapFS{"a.css": {Data: []byte("other")}}}})
	expect(t, nextRelease.WithHeader("If-None-Match", first.Get("Etag")), map[string]string{"GET /a.css": "other"})
	files["a.css"] = &fstest.MapFile{Data: []byte("later"), ModTime: time.Unix(1e9, 0)}
	expect(t, app.WithHeader("If-None-Match", first.Get("Etag")), map[string]string{"GET /a.css": "later"})
}

func TestAMistakeInTheOptionsStopsBoot(t *testing.T) {
	t.Parallel()
	files := fstest.MapFS{"dist/index.html": {}}
	for want, options := range map[string]static.Options{
		"Files is nil": {}, `no directory "build"`: {Files: files, Dir: "build"}, "not a path inside": {Files: files, Dir: "../x"},
		"SPA needs an index.html": {Files: files, SPA: true}, `names "asets"`: {Files: files, Immutable: []string{"asets"}}, "not a plain path": {Files: files, Path: "/*"},
	} {
		if _, err := kick.Bootstrap(nil, static.Adapter(options)); !strings.Contains(fmt.Sprint(err), want) || !strings.Contains(err.Error(), "static_test.go:") {
			t.Errorf("want %q, got %v", want, err)
		}
	}
}
