package routing

import (
	"cmp"
	"errors"
	"io"
	"mime"
	"net/http"
	"path"
	"time"

	"github.com/labstack/echo/v4"

	"github.com/kickgo/kickgo/internal/filename"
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
	// Any text will do: it is made safe first.
	Name string
	// Inline has browsers show a file that has a Name. Do not set it for a user's HTML or SVG,
	// whose scripts would run as your site.
	Inline bool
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
		kind := "attachment"
		if f.Inline {
			kind = "inline"
		}
		h.Set("Content-Disposition", filename.Disposition(kind, f.Name))
	}
	if seeker, ok := f.Content.(io.ReadSeeker); ok && x.Status == http.StatusOK {
		return x.SendContent(w, x.Request, f.ModTime, seeker)
	}
	if !f.ModTime.IsZero() {
		h.Set("Last-Modified", f.ModTime.UTC().Format(http.TimeFormat))
	}
	if err := x.Conditional(); err != nil {
		return err
	}
	if x.Status == http.StatusNotModified || x.Request.Method == http.MethodHead {
		return x.Send(w, nil, nil)
	}
	w.Status = x.Status // sent with the first byte, so that a reader that fails at once is a 500
	if _, err := io.Copy(w, f.Content); err != nil || w.Committed {
		return x.Break(w, err)
	}
	return x.Send(w, nil, nil)
}
