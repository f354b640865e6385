package routing

import (
	"cmp"
	"errors"
	"io"
	"mime"
	"net/http"
	"path"
	"strings"
	"time"

	"github.com/labstack/echo/v4"

	"github.com/kickgo/kickgo/internal/pipeline"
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
		defer closer.Close() //nolint:errcheck // it was only read
	}
	h := w.Header()
	h.Set("Content-Type", cmp.Or(f.ContentType, mime.TypeByExtension(path.Ext(f.Name)), bytesType[0]))
	if f.Name != "" {
		name := path.Base(strings.ReplaceAll(f.Name, `\`, "/"))
		h.Set("Content-Disposition", mime.FormatMediaType("attachment", map[string]string{"filename": name}))
	}
	if seeker, ok := f.Content.(io.ReadSeeker); ok && x.Status == http.StatusOK {
		http.ServeContent(w, x.Request, "", f.ModTime, seeker)
		return nil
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
