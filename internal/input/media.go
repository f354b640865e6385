package input

import (
	"mime"
	"net/http"
	"strings"

	"github.com/kickgo/kickgo/internal/shape"
	"github.com/kickgo/kickgo/kick/problem"
)

// The media types that routes read.
const (
	JSONType      = "application/json"
	FormType      = "application/x-www-form-urlencoded"
	MultipartType = "multipart/form-data"
)

// MediaType returns a Content-Type's media type in lower case, and its parameters.
func MediaType(contentType string) (string, map[string]string) {
	if contentType == JSONType {
		return JSONType, nil
	}
	media, params, _ := mime.ParseMediaType(contentType)
	return media, params
}

// IsJSON reports whether a media type is JSON.
func IsJSON(media string) bool { return media == JSONType || strings.HasSuffix(media, "+json") }

// ContentType returns the Content-Type in h, without the cost of Header.Get.
func ContentType(h http.Header) string {
	if values := h["Content-Type"]; len(values) > 0 {
		return values[0]
	}
	return ""
}

func unsupported(r *http.Request, want string) error {
	if sent := ContentType(r.Header); sent != "" {
		return problem.New(http.StatusUnsupportedMediaType, "the body came as %s; send it with the header Content-Type: %s", shape.Clip(sent), want)
	}
	return problem.New(http.StatusUnsupportedMediaType, "the body came with no media type; send it with the header Content-Type: %s", want)
}
