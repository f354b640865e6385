package routing_test

import (
	"bytes"
	"context"
	"crypto/sha256"
	"encoding/base64"
	"errors"
	"fmt"
	"io"
	"mime/multipart"
	"net/http"
	"net/http/httptest"
	"os"
	"path/filepath"
	"runtime"
	"strings"
	"testing"
	"testing/iotest"

	"github.com/labstack/echo/v4"

	"github.com/kickgo/kickgo/internal/expect"
	"github.com/kickgo/kickgo/internal/testapp"
	"github.com/kickgo/kickgo/kick"
	"github.com/kickgo/kickgo/kick/di"
	"github.com/kickgo/kickgo/kick/kicktest"
	"github.com/kickgo/kickgo/kick/mcp"
	"github.com/kickgo/kickgo/kick/routing"
	"github.com/kickgo/kickgo/kick/validate"
)

const (
	png      = "\x89PNG\r\n\x1a\n\x00\xff\r\n--"
	svg      = `<svg xmlns="http://www.w3.org/2000/svg"></svg>`
	formType = "multipart/form-data; boundary=edge"
	formEnd  = "--edge--\r\n"
)

func textPart(field, text string) string {
	return "--edge\r\nContent-Disposition: form-data; name=\"" + field + "\"\r\n\r\n" + text + "\r\n"
}

// fileHead begins a file, which always claims to be a PNG.
func fileHead(field, name string) string {
	return "--edge\r\nContent-Disposition: " + multipart.FileContentDisposition(field, name) + "\r\nContent-Type: image/png\r\n\r\n"
}

func filePart(field, name, content string) string { return fileHead(field, name) + content + "\r\n" }

func postForm(app http.Handler, path string, body ...io.Reader) *httptest.ResponseRecorder {
	w, r := httptest.NewRecorder(), httptest.NewRequest(http.MethodPost, path, io.MultiReader(body...))
	r.Header.Set("Content-Type", formType)
	app.ServeHTTP(w, r)
	return w
}

type zeros struct{ read int64 }

func (z *zeros) Read(p []byte) (int, error) {
	clear(p)
	z.read += int64(len(p))
	return len(p), nil
}

type album struct {
	Title  string           `form:"title" validate:"max=9"`
	Cover  routing.Upload   `form:"cover" upload:"maxsize=1KB,types=image/*"`
	Note   *routing.Upload  `form:"note" upload:"types=text/plain"`
	Extras []routing.Upload `form:"extra" upload:"maxcount=2"`
}

func describeAlbum(_ context.Context, in album) (string, error) {
	files := append([]routing.Upload{in.Cover}, in.Extras...)
	if in.Note != nil {
		files = append(files, *in.Note)
	}
	text := in.Title
	for _, f := range files {
		data, err := io.ReadAll(f.Content)
		if err != nil {
			return "", err
		}
		text += fmt.Sprintf("|%s %s %d %x", f.Name, f.ContentType, f.Size, sha256.Sum256(data))
	}
	return text, nil
}

func described(name, media, content string) string {
	return fmt.Sprintf("|%s %s %d %x", name, media, len(content), sha256.Sum256([]byte(content)))
}

func TestUploadsArriveWithTheirBytesAndTheirTrueType(t *testing.T) {
	t.Parallel()
	app := appWith(t, routing.Post("/", describeAlbum)).WithHeader("Content-Type", formType)
	cover, full, large := filePart("cover", "a.png", png), png+strings.Repeat("x", 1000-len(png)), strings.Repeat("0123456789\x00", 50_000)
	for body, want := range map[string]string{
		cover + textPart("title", "Trip"):                               "Trip" + described("a.png", "image/png", png),
		filePart("cover", "a.png", full):                                described("a.png", "image/png", full),
		filePart("note", "", "") + cover + filePart("unknown", "u", ""): described("a.png", "image/png", png),
		cover + filePart("note", "n.png", "a,b\n1,2\n3,4\n"):            described("a.png", "image/png", png) + described("n.png", "text/csv", "a,b\n1,2\n3,4\n"),
		cover + filePart("extra", "big", large) + filePart("extra", "empty", ""): described("a.png", "image/png", png) +
			described("big", "application/octet-stream", large) + described("empty", "text/plain", ""),
	} {
		expect.Equal(t, app.Post[string]("/", body+formEnd), want)
	}
}

func TestAnUploadThatBreaksALimitIsRefusedByName(t *testing.T) {
	t.Parallel()
	app := appWith(t, routing.Post("/", describeAlbum, routing.BodyLimit(4<<20)))
	cover, extra := filePart("cover", "a.png", png), filePart("extra", "e", "x")
	for body, want := range map[string]string{
		textPart("title", "far too long"):                    "422 title must have at most 9 characters; cover is required",
		filePart("cover", "a", png+strings.Repeat("x", 987)): "413 cover must be at most 1KB",
		filePart("cover", "a.png", "plain"):                  "415 cover must be of type image/*, but its content is text/plain",
		filePart("cover", "a.png", svg):                      "415 cover must be of type image/*, but its content is image/svg+xml",
		cover + filePart("note", "n", "<html><script>"):      "415 note must be of type text/plain, but its content is text/html",
		cover + cover:                                           "422 cover must be one file, not several",
		cover + extra + extra + extra:                           "422 extra must have at most 2 files",
		textPart("cover", "a.png"):                              "422 cover must be a file in a multipart/form-data body, not text",
		cover + filePart("title", "t", "x"):                     "422 title must be text, not a file",
		cover + strings.Repeat(textPart("other", ""), 10001):    "413 the form has more than 10000 fields",
		cover + textPart("title", strings.Repeat("x", 1<<20+1)): "413 title takes the form's text over the limit of 1048576 bytes",
	} {
		res := app.WithHeader("Content-Type", formType).Do("POST", "/", body+formEnd)
		expect.Equal(t, fmt.Sprint(res.Status, " ", res.Problem(res.Status).Detail), want)
	}
	expect.Equal(t, strings.HasSuffix(app.Do("POST", "/", "{}").Problem(415).Detail, "multipart/form-data"), true)
	expect.Equal(t, app.Do("POST", "/", nil).Problem(422).Detail, "cover is required")
	app.WithHeader("Content-Type", "application/x-www-form-urlencoded").Do("POST", "/", strings.Repeat("x", 2<<20)).Problem(413)
	app.WithHeader("Content-Type", "multipart/form-data").Do("POST", "/", cover+formEnd).Problem(400)
}

func TestRulesApplyToUploads(t *testing.T) {
	t.Parallel()
	type scans struct {
		Pages []*routing.Upload `form:"page" validate:"min=2,dive,filled"`
	}
	app := kicktest.New(t, []kick.Module{{
		Rules:       []validate.Rule{validate.NewRule("filled", "must not be empty", func(u routing.Upload) bool { return u.Size > 0 })},
		Controllers: table{routing.Post("/", func(_ context.Context, in scans) (string, error) { return in.Pages[1].Name, nil })}.AtRoot(),
	}}).WithHeader("Content-Type", formType)
	first := filePart("page", "a", "x")
	expect.Equal(t, app.Post[string]("/", first+filePart("page", "b", "y")+formEnd), "b")
	expect.Equal(t, app.Do("POST", "/", first+formEnd).Problem(422).Detail, "page must have at least 2 items")
	expect.Equal(t, app.Do("POST", "/", first+filePart("page", "b", "")+formEnd).Problem(422).Detail, "page[1] must not be empty")
}

func TestAFormThatIsCutAnywhereIsRefused(t *testing.T) {
	t.Parallel()
	app := kicktest.NewWith(t, kick.Config{NoRequestLog: true}, testapp.Modules(routing.Post("/", describeAlbum)))
	body := filePart("cover", "a.png", png) + textPart("title", "Trip") + filePart("extra", "e", "more") + "--edge--"
	expect.Equal(t, postForm(app, "/", iotest.OneByteReader(strings.NewReader(body))).Code, http.StatusOK)
	for end := range len(body) {
		if w := postForm(app, "/", strings.NewReader(body[:end])); w.Code != http.StatusBadRequest {
			t.Errorf("%q: %d %s", body[:end], w.Code, w.Body)
		}
	}
}

func TestReadingStopsAtTheFirstLimit(t *testing.T) {
	t.Parallel()
	app := appWith(t, routing.Post("/", describeAlbum, routing.BodyLimit(2<<20)))
	for head, want := range map[string]struct {
		status int
		read   int64
	}{
		fileHead("cover", "a") + png: {413, 0}, fileHead("cover", "a"): {415, 0},
		fileHead("extra", "a"): {413, 2 << 20}, fileHead("unknown", "a"): {413, 2 << 20},
	} {
		endless := &zeros{}
		expect.Equal(t, postForm(app, "/", strings.NewReader(head), endless).Code, want.status)
		expect.Equal(t, endless.read < want.read+64<<10, true)
	}
}

func TestAnUploadsNameIsMadeSafe(t *testing.T) {
	t.Parallel()
	app := appWith(t, routing.Post("/", func(_ context.Context, in album) (string, error) { return in.Cover.Name, nil }))
	for sent, want := range map[string]string{
		"../../up/a.png": "a.png", `C:\Users\ada\a b.png`: "a b.png", "..": "upload.png", "": "upload.png", ".env": "env", "-rf": "rf",
		"a\u202egnp.exe": "agnp.exe", "a\tb\u0085.png. ": "ab.png", `a"b:c.png`: "a_b_c.png", "NUL.png": "_NUL.png", "résumé 日本.png": "résumé 日本.png",
		"a\xff.png": "a_.png", "x" + strings.Repeat("é", 200) + ".png": "x" + strings.Repeat("é", 124) + ".png",
	} {
		expect.Equal(t, postForm(app, "/", strings.NewReader(filePart("cover", sent, png)+formEnd)).Body.String(), want)
	}
}

func TestAGuardCanReadTheBodyOfAnUpload(t *testing.T) {
	t.Parallel()
	body := filePart("cover", "a.png", png) + formEnd
	app := appWith(t, routing.Post("/", describeAlbum, routing.Use(func(next echo.HandlerFunc) echo.HandlerFunc {
		return func(c echo.Context) error {
			data, err := routing.Body(c.Request().Context())
			expect.Equal(t, string(data), body)
			return errors.Join(err, next(c))
		}
	})))
	expect.Equal(t, postForm(app, "/", strings.NewReader(body)).Body.String(), described("a.png", "image/png", png))
}

// filesIn counts the files in dir, and those of it that are open but have lost their name.
func filesIn(dir string) int {
	files, _ := filepath.Glob(filepath.Join(dir, "*"))
	open, _ := filepath.Glob("/proc/self/fd/*")
	for _, fd := range open {
		if target, _ := os.Readlink(fd); strings.HasPrefix(target, dir) {
			files = append(files, target)
		}
	}
	return len(files)
}

type onRead func()

func (f onRead) Read([]byte) (int, error) { f(); return 0, io.EOF }

// Not parallel: it sets TMPDIR.
func TestALargeUploadGoesToDiskAndIsGoneOnEveryPath(t *testing.T) {
	if runtime.GOOS != "linux" {
		t.Skip("it looks for open files in /proc")
	}
	dir := t.TempDir()
	t.Setenv("TMPDIR", dir)
	var kept routing.Upload
	app := appWith(t, routing.Post("/", func(_ context.Context, in album) (routing.File, error) {
		if kept = in.Cover; in.Title == "panic" {
			panic("oops")
		}
		return routing.File{Content: in.Extras[0].Content}, nil
	}))
	cover := filePart("cover", "a", png)
	for status, rest := range map[int]io.Reader{
		200: strings.NewReader(cover + formEnd),
		422: strings.NewReader(formEnd),
		415: strings.NewReader(filePart("cover", "a", "text") + formEnd),
		413: io.MultiReader(strings.NewReader(fileHead("extra", "b")), &zeros{}),
		500: strings.NewReader(cover + textPart("title", "panic") + formEnd),
		400: iotest.ErrReader(io.ErrUnexpectedEOF), // as when the caller hangs up
	} {
		during := 0
		w := postForm(app, "/", strings.NewReader(filePart("extra", "a", strings.Repeat("x", 500_000))), onRead(func() { during = filesIn(dir) }), rest)
		expect.Equal(t, fmt.Sprint(w.Code, during, filesIn(dir), w.Body.Len() == 500_000), fmt.Sprint(status, 1, 0, status == 200))
	}
	_, err := io.ReadAll(kept.Content)
	expect.Equal(t, errors.Is(err, os.ErrClosed), true)

	t.Setenv("TMPDIR", filepath.Join(dir, "missing"))
	w := postForm(app, "/", strings.NewReader(filePart("extra", "a", strings.Repeat("x", 500_000))+formEnd))
	expect.Equal(t, fmt.Sprint(w.Code, strings.Contains(w.Body.String(), dir)), "500 false")
}

// Not parallel: it counts the allocations of the process.
func TestMemoryDoesNotGrowWithAnUpload(t *testing.T) {
	const size = 64 << 20
	app := appWith(t, routing.Post("/", func(_ context.Context, in album) (int64, error) {
		return io.Copy(io.Discard, in.Extras[0].Content)
	}, routing.BodyLimit(2*size)))
	var before, after runtime.MemStats
	runtime.ReadMemStats(&before)
	w := postForm(app, "/", strings.NewReader(filePart("cover", "a", png)+fileHead("extra", "b")), io.LimitReader(&zeros{}, size), strings.NewReader("\r\n"+formEnd))
	runtime.ReadMemStats(&after)
	expect.Equal(t, w.Body.String(), fmt.Sprint(size))
	if allocated, count := after.TotalAlloc-before.TotalAlloc, after.Mallocs-before.Mallocs; allocated > 3<<20 || count > 1000 {
		t.Errorf("%d bytes in %d allocations", allocated, count)
	}
}

func bootWith[In, Out any]() string {
	route := routing.Post("/", func(context.Context, In) (out Out, _ error) { return out, nil })
	_, err := kick.Bootstrap(testapp.Modules(route))
	return fmt.Sprint(err)
}

func TestAMistakeInAnUploadStopsBoot(t *testing.T) {
	t.Parallel()
	report := bootWith[struct {
		A routing.Upload             `form:"a" upload:"maxsize=5XB"`
		B routing.Upload             `form:"b" upload:"maxsize=2MiB"`
		C routing.Upload             `form:"c" upload:"maxcount=2"`
		D []routing.Upload           `form:"d" upload:"maxcount=0"`
		E routing.Upload             `form:"e" upload:"types=image/pgn"`
		F routing.Upload             `form:"f" upload:"maxsise=1"`
		G string                     `form:"g" upload:"maxsize=1"`
		H routing.Upload             `query:"h"`
		I map[string]routing.Upload  `form:"i"`
		J routing.Upload             `form:"j" default:"x"`
		K struct{ L routing.Upload } `form:"k"`
	}, routing.Upload]() + bootWith[routing.Upload, none]()
	for _, want := range []string{
		"upload_test.go:", `A has the maxsize "5XB"`, "B takes files of 2MiB, but the route's body limit is 1048576", "C has a maxcount, but takes one",
		`D has the maxcount "0"`, `E takes the type "image/pgn"`, `did you mean "maxsize"?`, "G has an upload tag", "H is a file, which only a form",
		"I holds files", "J is a file, which cannot have the default", "K.L is a file", "return a routing.File", "body is a file",
	} {
		if !strings.Contains(report, want) {
			t.Errorf("no %q in %s", want, report)
		}
	}
}

func TestAToolTakesAFileAsBase64(t *testing.T) {
	t.Parallel()
	kicktest.EachEra(t, func(t *testing.T, era kicktest.Era) {
		route := routing.Post("/", describeAlbum, mcp.Tool{Name: "album", Description: "Add an album."}, routing.BodyLimit(4<<20))
		app := kicktest.New(t, testapp.Modules(route), mcp.Adapter(mcp.Options{Name: "test"}))
		session, cover := app.MCP(era), described("upload.png", "image/png", png)
		large, encoded := bytes.Repeat([]byte{0, 0xfb, 0xff, '\r', '\n'}, 750_000), base64.StdEncoding.EncodeToString([]byte(png))
		expect.Equal(t, session.Do("album", map[string]any{"title": "a&b=é\n", "cover": []byte(png), "note": nil, "extra": [][]byte{large, {}}}).Text,
			"a&b=é\n"+cover+described("upload", "application/octet-stream", string(large))+described("upload.txt", "text/plain", ""))
		for _, untidy := range []string{"data:image/png;base64," + encoded, strings.TrimRight(encoded, "="), encoded[:8] + "\n" + encoded[8:] + "\n"} {
			expect.Equal(t, session.Do("album", map[string]any{"cover": untidy, "note": "", "extra": "[]"}).Text, cover)
		}
		for arguments, want := range map[string]string{
			`{"title":"x"}`: "cover is required", `{"cover":"/tmp/a.png"}`: "cover must be the file's bytes as a base64", `{"cover":1234}`: "base64",
			`{"cover":"aGVsbG8="}`: "its content is text/plain", `{"extra":["aGk=",null]}`: "extra[1] must be", `{"extra":["aGk=","aGk=","aGk="]}`: "at most 2 files",
		} {
			if result := session.Do("album", arguments); !result.IsError || !strings.Contains(result.Text, want) {
				t.Errorf("%s: %+v", arguments, result)
			}
		}
		server, _ := di.Resolve[*mcp.Server](app.Container())
		schema := string(server.Tools()[0].InputSchema)
		for _, want := range []string{`"contentEncoding":"base64"`, "Must be at most 1KB. Must be of type image/*.", `"maxItems":2`, `"required":["cover"]`} {
			if !strings.Contains(schema, want) {
				t.Errorf("no %s in %s", want, schema)
			}
		}
	})
}
