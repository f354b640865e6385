package middleware

import (
	"cmp"
	"net/http"
	"strings"

	"github.com/klauspost/compress/gzhttp"
	"github.com/labstack/echo/v4"

	"github.com/kickgo/kickgo/internal/boot"
	"github.com/kickgo/kickgo/internal/pipeline"
)

// Compress says how responses are compressed, with zstd or gzip as the client prefers. Streams,
// ranges and media that are compressed already go out as they are.
type Compress struct {
	// MinSize is the fewest bytes that are worth compressing. Default: 1,024.
	MinSize int
}

func (c Compress) check() error {
	if c.MinSize < 0 {
		return boot.Faultf("the MinSize for compression is negative")
	}
	return nil
}

func compressing(r *pipeline.Route, settings *Compress) echo.MiddlewareFunc {
	if settings == nil || r.Reply == pipeline.ReplyStream {
		return nil
	}
	// Its only fault would be a negative size.
	compress, _ := gzhttp.NewWrapper(gzhttp.MinSize(cmp.Or(settings.MinSize, gzhttp.DefaultMinSize)), gzhttp.ContentTypeFilter(compressible))
	wrapped := Wrap(func(next http.Handler) http.Handler {
		return compress(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) { next.ServeHTTP(&prompt{ResponseWriter: w}, r) }))
	})
	return func(next echo.HandlerFunc) echo.HandlerFunc {
		compressed := wrapped(next)
		return pipeline.Step(func(c echo.Context, x *pipeline.Exchange) error {
			if h := x.Request.Header; h["Accept-Encoding"] != nil && h["Range"] == nil {
				return compressed(c)
			}
			if x.Call == nil {
				x.Header.Add("Vary", "Accept-Encoding")
			}
			return next(c)
		})
	}
}

func compressible(contentType string) bool {
	return !strings.HasPrefix(strings.ToLower(contentType), "text/event-stream") && gzhttp.DefaultContentTypeFilter(contentType)
}

// A prompt writer has a flush send the headers, which gzhttp holds back until there is a body.
type prompt struct {
	http.ResponseWriter
	written bool
}

func (w *prompt) Write(p []byte) (int, error) {
	w.written = w.written || len(p) > 0
	return w.ResponseWriter.Write(p)
}

func (w *prompt) FlushError() error {
	if !w.written {
		w.written = true
		w.Header().Set(gzhttp.HeaderNoCompression, "1")
		_, _ = w.ResponseWriter.Write(nil) // the flush says if the caller has gone
	}
	return http.NewResponseController(w.ResponseWriter).Flush()
}

func (w *prompt) Flush() { _ = w.FlushError() }

func (w *prompt) Unwrap() http.ResponseWriter { return w.ResponseWriter }
