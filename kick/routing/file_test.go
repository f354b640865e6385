package routing_test

import (
	"context"
	"errors"
	"io"
	"mime"
	"net/http"
	"strings"
	"testing"
	"testing/iotest"
	"time"

	"github.com/kickgo/kickgo/internal/expect"
	"github.com/kickgo/kickgo/kick/routing"
)

type closeCounter struct {
	io.ReadSeeker
	closed *int
}

func (c closeCounter) Close() error { *c.closed++; return nil }

func TestAFileServesRangesAndConditionsAndIsClosed(t *testing.T) {
	t.Parallel()
	closed := 0
	app := appWith(t, routing.Get("/", func(context.Context, none) (routing.File, error) {
		return routing.File{Name: `..\up/a b.png`, ModTime: time.Unix(1e9, 0), Content: closeCounter{strings.NewReader("0123456789"), &closed}}, nil
	}))
	whole := app.Do("GET", "/", nil)
	expect.Equal(t, whole.Header.Get("Content-Disposition"), `attachment; filename="a b.png"`)
	expect.Equal(t, summary(app.Do("HEAD", "/", nil)), "200|image/png|")
	expect.Equal(t, summary(app.WithHeader("Range", "bytes=2-4").Do("GET", "/", nil)), "206|image/png|234")
	expect.Equal(t, summary(app.WithHeader("If-Modified-Since", whole.Header.Get("Last-Modified")).Do("GET", "/", nil)), "304||")
	beyond := app.WithHeader("Range", "bytes=50-").Do("GET", "/", nil)
	beyond.Problem(http.StatusRequestedRangeNotSatisfiable)
	expect.Equal(t, beyond.Header.Get("Content-Range"), "bytes */10")
	expect.Equal(t, closed, 5)
}

func TestAFileThatCannotBeReadNeverPassesForWhole(t *testing.T) {
	t.Parallel()
	failing := iotest.ErrReader(errors.New("bad disk"))
	app := appWith(t, routing.Get("/empty", gives(routing.File{})), routing.Get("/first", gives(routing.File{Content: failing})),
		routing.Get("/later", gives(routing.File{Content: io.MultiReader(strings.NewReader("half"), failing)})),
		routing.Get("/seeker", gives(routing.File{Content: struct {
			io.Reader
			io.Seeker
		}{failing, strings.NewReader("whole")}})))
	app.Do("GET", "/empty", nil).Problem(http.StatusInternalServerError)
	app.Do("GET", "/first", nil).Problem(http.StatusInternalServerError)
	for _, path := range []string{"/later", "/seeker"} {
		res, err := app.Client().Get("http://localhost" + path)
		if err == nil {
			err = res.Body.Close()
		}
		expect.Equal(t, errors.Is(err, io.ErrUnexpectedEOF), true)
	}
}

func TestADownloadResumesOnlyTheSameVersion(t *testing.T) {
	t.Parallel()
	app := appWith(t, routing.Get("/", tagged("v1", func() routing.File { return routing.File{Content: strings.NewReader("0123")} }))).WithHeader("Range", "bytes=2-")
	expect.Equal(t, app.WithHeader("If-Range", `"v1"`).Do("GET", "/", nil).Body, "23")
	expect.Equal(t, app.WithHeader("If-Range", `"v0"`).Do("GET", "/", nil).Body, "0123")
}

func TestADownloadsNameIsMadeSafe(t *testing.T) {
	t.Parallel()
	for name, want := range map[string]string{
		"résumé 日本;'+.pdf": "résumé 日本;'+.pdf", `a"; x="b.txt`: "a_; x=_b.txt", "a\r\nX-Y\x00.txt": "aX-Y.txt", "../..": "download", "50%2F.txt": "50%2F.txt",
	} {
		header := appWith(t, routing.Get("/", gives(routing.File{Name: name, Content: strings.NewReader("")}))).Do("GET", "/", nil).Header.Get("Content-Disposition")
		kind, params, err := mime.ParseMediaType(header)
		expect.Equal(t, err, nil)
		expect.Equal(t, kind+" "+params["filename"], "attachment "+want)
		expect.Equal(t, strings.Contains(header, "filename=") && !strings.ContainsFunc(header, func(r rune) bool { return r < ' ' || r > '~' }), true)
	}
}

func TestHeadDoesNotReadAFile(t *testing.T) {
	t.Parallel()
	res := appWith(t, routing.Get("/", gives(routing.File{Name: "a.png", Inline: true, Content: iotest.ErrReader(io.ErrClosedPipe)}))).Do("HEAD", "/", nil)
	expect.Equal(t, summary(res)+res.Header.Get("Content-Disposition"), "200|image/png|inline; filename=a.png")
}
