package mcp

import (
	"errors"

	"github.com/kickgo/kickgo/internal/jsonx"
	"github.com/kickgo/kickgo/kick/mcp/internal/catalog"
)

// Content is one block of a prompt's message or of a tool's result. A handler that returns
// Content or []Content chooses its result's blocks itself; over plain HTTP they are JSON.
type Content struct{ json []byte }

// Text returns a block of text.
func Text(text string) Content {
	return Content{append(jsonx.AppendQuote([]byte(`{"type":"text","text":`), text), '}')}
}

// Image returns a picture, such as one of type image/png.
func Image(mimeType string, data []byte) Content {
	return Content{catalog.AppendMedia(nil, "image", mimeType, data)}
}

// Audio returns a sound, such as one of type audio/wav.
func Audio(mimeType string, data []byte) Content {
	return Content{catalog.AppendMedia(nil, "audio", mimeType, data)}
}

// Embed returns a block that holds a resource: as text for a string, and as a blob for bytes.
func Embed[T string | []byte](uri, mimeType string, contents T) Content {
	_, isText := any(contents).(string)
	return Content{append(catalog.AppendContents([]byte(`{"type":"resource","resource":`), uri, mimeType, []byte(contents), isText), '}')}
}

// Link returns a block that points to a resource, for the client to read if it wants.
func Link(resource ResourceEntry) Content {
	if resource.Name == "" {
		resource.Name = resource.URI
	}
	data, _ := jsonx.Marshal(struct { // strings always encode
		Type string `json:"type"`
		ResourceEntry
	}{"resource_link", resource})
	return Content{data}
}

// MarshalJSON writes the block as the protocol has it.
func (c Content) MarshalJSON() ([]byte, error) {
	if c.json == nil {
		return nil, errors.New("mcp: a Content comes from Text, Image, Audio, Embed or Link")
	}
	return c.json, nil
}
