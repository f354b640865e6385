package schema

import (
	"strings"

	"github.com/kickgo/kickgo/internal/shape"
)

func (w *Writer) file() *Schema {
	if w.Binary {
		return &Schema{Type: "string", Format: "binary"}
	}
	return &Schema{Type: "string", ContentEncoding: "base64", Description: "A file's bytes, as base64."}
}

// limitFiles adds limits to s, the schema of one file or of a list of them.
func limitFiles(s *Schema, limits *shape.FileLimits) {
	if s.Items != nil {
		if s.MaxItems == nil || *s.MaxItems > limits.Count {
			s.MaxItems = new(limits.Count)
		}
		s = s.Items
	}
	if len(limits.Types) == 1 && !strings.HasSuffix(limits.Types[0], "*") {
		s.ContentMediaType = limits.Types[0]
	}
	Describe(s, limits.SizeMessage(), limits.TypeMessage())
}
