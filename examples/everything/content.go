package main

import (
	"bytes"
	"context"

	"github.com/kickgo/kickgo/kick/mcp"
	"github.com/kickgo/kickgo/kick/routing"
)

// Content has a route for each sort of result. What a route sends decides the sort.
type Content struct{}

// Routes makes each of them a tool.
func (c Content) Routes() []routing.Route {
	return []routing.Route{
		routing.Get("/text", c.text, mcp.Tool{Name: "test_simple_text", Description: "Answer with text."}),
		routing.Get("/image", file("image/png", pixel), mcp.Tool{Name: "test_image_content", Description: "Answer with a picture."}),
		routing.Get("/audio", file("audio/wav", silence), mcp.Tool{Name: "test_audio_content", Description: "Answer with a sound."}),
		routing.Get("/embedded", c.embedded, mcp.Tool{Name: "test_embedded_resource", Description: "Answer with a resource."}),
		routing.Get("/link", c.link, mcp.Tool{Name: "link_to_resource", Description: "Point to a resource."}),
		routing.Get("/mixed", c.mixed, mcp.Tool{Name: "test_multiple_content_types", Description: "Answer with several blocks."}),
		routing.Get("/error", c.fail, mcp.Tool{Name: "test_error_handling", Description: "Always fail."}),
	}
}

func (Content) text(context.Context, routing.None) (string, error) {
	return "This is a simple text response for testing.", nil
}

func file(mediaType string, data []byte) func(context.Context, routing.None) (routing.File, error) {
	return func(context.Context, routing.None) (routing.File, error) {
		return routing.File{Content: bytes.NewReader(data), ContentType: mediaType}, nil
	}
}

func (Content) embedded(context.Context, routing.None) ([]mcp.Content, error) {
	return []mcp.Content{mcp.Embed("test://embedded-resource", "text/plain", "This is an embedded resource content.")}, nil
}

func (Content) link(context.Context, routing.None) ([]mcp.Content, error) {
	return []mcp.Content{mcp.Link(mcp.ResourceEntry{URI: "test://static-text", MIMEType: "text/plain"})}, nil
}

func (Content) mixed(context.Context, routing.None) ([]mcp.Content, error) {
	return []mcp.Content{
		mcp.Text("Multiple content types test:"),
		mcp.Image("image/png", pixel),
		mcp.Embed("test://mixed-content-resource", "application/json", `{"test":"data","value":123}`),
	}, nil
}

func (Content) fail(context.Context, routing.None) (string, error) {
	return "", mcp.ToolError{Code: "on_purpose", Message: "This tool intentionally returns an error for testing"}
}
