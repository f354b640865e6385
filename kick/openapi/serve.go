package openapi

import (
	"bytes"
	"compress/gzip"
	"context"
	"crypto/sha256"
	"embed"
	"fmt"
	"html/template"
	"io"
	"path"
	"strings"
	"sync"

	"github.com/swaggest/swgui/v5/static"

	"github.com/kickgo/kickgo/internal/input"
	"github.com/kickgo/kickgo/kick/routing"
)

// The page is Swagger UI's bundle under markup of our own, which has no inline script and so
// can run under the policy below.
//
//go:embed page
var page embed.FS

// policy lets nothing load from elsewhere. Calls can go anywhere, since the document names the
// API's servers, and an issuer names its token endpoint.
const policy = "default-src 'none'; script-src 'self'; style-src 'self' 'unsafe-inline'; img-src 'self' data: blob:; " +
	"connect-src *; base-uri 'none'; form-action 'none'; frame-ancestors 'none'"

const (
	htmlType   = "text/html; charset=utf-8"
	scriptType = "text/javascript; charset=utf-8"
	styleType  = "text/css; charset=utf-8"
)

type content struct {
	data []byte
	etag string
}

func newContent(data []byte) content {
	sum := sha256.Sum256(data)
	return content{data, fmt.Sprintf(`"%x"`, sum[:12])}
}

func (a adapter) routes(doc *Document) []routing.Route {
	all := []routing.Route{a.serve(a.Path, input.JSONType, func() (content, error) { return doc.served, nil })}
	if a.NoDocs {
		return all
	}
	add := func(name, mediaType string, read func(string) ([]byte, error)) {
		all = append(all, a.serve(path.Join(a.DocsPath, name), mediaType, sync.OnceValues(func() (content, error) {
			data, err := read(name)
			return newContent(data), err
		})))
	}
	own := func(name string) ([]byte, error) { return page.ReadFile("page/" + name) }
	add("", htmlType, func(string) ([]byte, error) { return a.index() })
	add("start.js", scriptType, own)
	add("oauth2-redirect.html", htmlType, own)
	add("signed-in.js", scriptType, own)
	add("swagger-ui-bundle.js", scriptType, unpack)
	add("swagger-ui.css", styleType, unpack)
	return all
}

func (a adapter) serve(at, mediaType string, load func() (content, error)) routing.Route {
	route := routing.Get(at, func(ctx context.Context, _ routing.None) (routing.File, error) {
		c, err := load()
		h := routing.Header(ctx)
		h.Set("Etag", c.etag)
		h.Set("Cache-Control", "no-cache")
		if mediaType == htmlType {
			h.Set("Content-Security-Policy", policy)
		}
		return routing.File{Content: bytes.NewReader(c.data), ContentType: mediaType}, err
	}, routing.Builtin, routing.Name("openapi"), routing.Use(a.Middleware...))
	inner(route).Site = a.site // a clash with one of the app's routes is mended there
	return route
}

// index links by relative URLs, which still hold behind a proxy that adds a prefix.
func (a adapter) index() ([]byte, error) {
	t, err := template.ParseFS(page, "page/index.html")
	if err != nil {
		return nil, err
	}
	at := path.Clean(a.DocsPath)
	root := "./" + strings.Repeat("../", strings.Count(at, "/")-1)
	var out bytes.Buffer
	err = t.Execute(&out, map[string]string{
		"Title": a.Title, "ClientID": a.OAuthClientID, "Document": path.Join(root, a.Path), "Assets": path.Join(root, at),
	})
	return out.Bytes(), err
}

func unpack(name string) ([]byte, error) {
	packed, err := static.FS.ReadFile(name + ".gz")
	if err != nil {
		return nil, err
	}
	r, err := gzip.NewReader(bytes.NewReader(packed))
	if err != nil {
		return nil, err
	}
	return io.ReadAll(r)
}
