package routing

import (
	"io"

	"github.com/kickgo/kickgo/internal/shape"
)

// An Upload is a file from a multipart form, or from a tool's argument as base64. A field
// of this type is required; a *Upload is optional, and a []Upload takes several:
//
//	Photos []routing.Upload `form:"photo" upload:"maxsize=5MiB,maxcount=3,types=image/png image/jpeg"`
//
// The limits hold while the request is being read, and so does the route's [BodyLimit].
// Without them a file can be of any type and fill the body, and a slice takes 100 files.
type Upload struct {
	_ shape.UploadMark

	// Name is the client's name for the file, made safe to use as one element of a path. It
	// is never empty. Two files can have the same name, and it says nothing of their type.
	Name string
	// ContentType is the media type that the content has, whatever the client claimed.
	ContentType string
	// Size is its length in bytes.
	Size int64
	// Content can be read until the response has been sent. Copy what must last longer.
	Content *io.SectionReader
}
