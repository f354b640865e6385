package static

import (
	"bytes"
	"cmp"
	"crypto/sha256"
	"fmt"
	"io"
	"io/fs"
	"mime"
	"path"
	"time"

	"github.com/labstack/echo/v4"

	"github.com/kickgo/kickgo/internal/pipeline"
)

func (s *server) send(c echo.Context, name string) error {
	file, err := s.Files.Open(name)
	if err != nil {
		return err
	}
	defer file.Close()
	info, err := file.Stat()
	if err != nil {
		return err
	}
	content, seeks := file.(io.ReadSeeker)
	if !seeks { // as in a zip archive
		data, err := io.ReadAll(file)
		if err != nil {
			return err
		}
		content = bytes.NewReader(data)
	}
	tag, err := s.etag(name, info, content)
	if err != nil {
		return err
	}
	h, extension := c.Response().Header(), path.Ext(name)
	h.Set("Etag", tag)
	h.Set("Content-Type", cmp.Or(mime.TypeByExtension(extension), "application/octet-stream"))
	if h.Set("Cache-Control", "no-cache"); extension != ".html" && s.isImmutable(name) {
		h.Set("Cache-Control", "public, max-age=31536000, immutable")
	}
	return pipeline.From(c.Request().Context()).SendContent(c.Response(), c.Request(), info.ModTime(), content)
}

// A version is the ETag that a file had at a size and a time.
type version struct {
	size    int64
	modTime time.Time
	tag     string
}

// etag hashes the content once. Times cannot stand in for it: embedded files have none, and
// reproducible builds give every release the same.
func (s *server) etag(name string, info fs.FileInfo, content io.ReadSeeker) (string, error) {
	const tooLongToHash = 32 << 20
	if info.Size() > tooLongToHash && !info.ModTime().IsZero() {
		return fmt.Sprintf(`"%x-%x"`, info.ModTime().UnixNano(), info.Size()), nil
	}
	if known, ok := s.versions.Load(name); ok {
		if v := known.(version); v.size == info.Size() && v.modTime.Equal(info.ModTime()) {
			return v.tag, nil
		}
	}
	hash := sha256.New()
	if _, err := io.Copy(hash, content); err != nil {
		return "", err
	}
	tag := fmt.Sprintf(`"%x"`, hash.Sum(nil)[:16])
	const remembered = 1 << 16 // a disk that ignores case has any number of names for a file
	if s.stored.Add(1)%remembered == 0 {
		s.versions.Clear()
	}
	s.versions.Store(name, version{info.Size(), info.ModTime(), tag})
	_, err := content.Seek(0, io.SeekStart)
	return tag, err
}
