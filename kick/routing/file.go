package routing

import (
	"cmp"
	"errors"
	"fmt"
	"io"
	"mime"
	"net/http"
	"path"
	"strconv"
	"strings"
	"time"

	"github.com/labstack/echo/v4"

	"github.com/kickgo/kickgo/internal/pipeline"
	"github.com/kickgo/kickgo/kick/problem"
)

// A File is an output that sends content from a reader, without holding it in memory.
type File struct {
	// Content is closed afterwards if it is an io.Closer. If it is an io.Seeker, range and
	// conditional requests work.
	Content io.Reader
	// ContentType is its media type. Default: from Name, else application/octet-stream.
	ContentType string
	// Name, if set, has browsers save the file under that name instead of showing it.
	Name string
	// ModTime, if set, is sent as Last-Modified.
	ModTime time.Time
}

func (f File) send(w *echo.Response, x *pipeline.Exchange) error {
	if f.Content == nil {
		return errors.New("the handler returned a routing.File with no Content")
	}
	if closer, ok := f.Content.(io.Closer); ok {
		defer closer.Close()
	}
	h := w.Header()
	h.Set("Content-Type", cmp.Or(f.ContentType, mime.TypeByExtension(path.Ext(f.Name)), bytesType[0]))
	if f.Name != "" {
		name := path.Base(strings.ReplaceAll(f.Name, `\`, "/"))
		h.Set("Content-Disposition", mime.FormatMediaType("attachment", map[string]string{"filename": name}))
	}
	if seeker, ok := f.Content.(io.ReadSeeker); ok && x.Status == http.StatusOK {
		return serveContent(w, x, f.ModTime, seeker)
	}
	if !f.ModTime.IsZero() {
		h.Set("Last-Modified", f.ModTime.UTC().Format(http.TimeFormat))
	}
	w.Status = x.Status // sent with the first byte, so that a reader that fails at once is a 500
	if _, err := io.Copy(w, f.Content); err != nil || w.Committed {
		return x.Break(w, err)
	}
	return x.Send(w, nil, nil)
}

// serveContent is http.ServeContent, with its refusals as problems and a short read noticed.
func serveContent(response *echo.Response, x *pipeline.Exchange, modTime time.Time, content io.ReadSeeker) error {
	w := &contentWriter{Response: response}
	http.ServeContent(w, x.Request, "", modTime, content)
	switch {
	case w.refusal != nil:
		return w.refusal
	case response.Size < w.length && x.Request.Method != http.MethodHead:
		return x.Break(response, fmt.Errorf("sending a routing.File: %w", io.ErrUnexpectedEOF))
	}
	return nil
}

type contentWriter struct {
	*echo.Response
	length  int64
	refusal *problem.Problem
}

func (w *contentWriter) WriteHeader(status int) {
	if status >= http.StatusBadRequest {
		w.refusal = &problem.Problem{Status: status, Header: http.Header{"Content-Range": w.Header()["Content-Range"]}}
		return
	}
	w.length, _ = strconv.ParseInt(w.Header().Get("Content-Length"), 10, 64) // 0 if there is none
	w.Response.WriteHeader(status)
}

func (w *contentWriter) Write(p []byte) (int, error) {
	if w.refusal == nil {
		return w.Response.Write(p)
	}
	w.refusal.Cause = errors.New(strings.TrimSpace(string(p)))
	return len(p), nil
}
