package pipeline

import (
	"errors"
	"fmt"
	"io"
	"net/http"
	"strconv"
	"strings"
	"sync"
	"time"

	"github.com/labstack/echo/v4"

	"github.com/kickgo/kickgo/kick/problem"
)

// SendContent is http.ServeContent, with its refusals as problems and a short read noticed.
func (x *Exchange) SendContent(response *echo.Response, r *http.Request, modTime time.Time, content io.ReadSeeker) error {
	w := &contentWriter{Response: response}
	http.ServeContent(w, r, "", modTime, content)
	switch {
	case w.refusal != nil:
		return w.refusal
	case response.Size < w.length && r.Method != http.MethodHead:
		return x.Break(response, fmt.Errorf("sending a file: %w", io.ErrUnexpectedEOF))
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

var copyBuffers = sync.Pool{New: func() any { return new([32 << 10]byte) }}

// ReadFrom spares io.Copy a buffer of its own for each response.
func (w *contentWriter) ReadFrom(r io.Reader) (int64, error) {
	buffer := copyBuffers.Get().(*[32 << 10]byte)
	defer copyBuffers.Put(buffer)
	return io.CopyBuffer(struct{ io.Writer }{w}, r, buffer[:])
}
