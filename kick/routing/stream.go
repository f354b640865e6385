package routing

import (
	"cmp"
	"context"
	"errors"
	"io"
	"net/http"

	"github.com/labstack/echo/v4"

	"github.com/kickgo/kickgo/internal/pipeline"
)

// A Stream is an output that is sent as it is written, and need never end.
// Such a route cannot be a tool.
type Stream struct {
	// ContentType is its media type. Default: application/octet-stream.
	ContentType string
	// Write produces the body, once the headers have gone and request values are finished.
	// Each write reaches the caller at once. Its context ends when the caller hangs up or
	// the app shuts down. An error breaks the connection, so that the caller can tell.
	Write func(ctx context.Context, w io.Writer) error
}

func (s Stream) send(w *echo.Response, x *pipeline.Exchange) error {
	if s.Write == nil {
		return errors.New("the handler returned a routing.Stream with no Write")
	}
	ctx, cancel := context.WithCancel(x.Request.Context())
	defer cancel()
	defer context.AfterFunc(x.Route.Engine.Closing(), cancel)()

	w.Header().Set("Content-Type", cmp.Or(s.ContentType, bytesType[0]))
	w.Header().Set("X-Accel-Buffering", "no")
	w.WriteHeader(x.Status)
	out := flushing{w}
	if err := out.flush(); err != nil || x.Request.Method == http.MethodHead {
		return err
	}
	return x.Break(w, s.Write(ctx, out))
}

type flushing struct{ response *echo.Response }

func (f flushing) Write(p []byte) (int, error) {
	n, err := f.response.Write(p)
	return n, cmp.Or(err, f.flush())
}

// flush goes round echo's own, which panics on a writer that cannot flush.
func (f flushing) flush() error {
	if err := http.NewResponseController(f.response.Writer).Flush(); !errors.Is(err, http.ErrNotSupported) {
		return err
	}
	return nil
}
