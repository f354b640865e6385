package mcp_test

import (
	"context"
	"encoding/json"
	"net/http"
	"strings"

	"github.com/labstack/echo/v4"

	"github.com/kickgo/kickgo/internal/testapp"
	"github.com/kickgo/kickgo/kick/mcp"
	"github.com/kickgo/kickgo/kick/routing"
)

type table = testapp.Routes

func toolNamed(name string) mcp.Tool { return mcp.Tool{Name: name, Description: "For a test."} }

func toolWithSchema(name, inputSchema string) mcp.Tool {
	tool := toolNamed(name)
	tool.InputSchema = json.RawMessage(inputSchema)
	return tool
}

func gives[T any](out T) func(context.Context, routing.None) (T, error) {
	return func(context.Context, routing.None) (T, error) { return out, nil }
}

func echoInput[T any](_ context.Context, in T) (T, error) { return in, nil }

func failsWith(err error) func(context.Context, routing.None) (struct{ N int }, error) {
	return func(context.Context, routing.None) (out struct{ N int }, _ error) { return out, err }
}

// showRequest is a raw handler that answers with its request's target and body.
func showRequest(c echo.Context) error {
	body, err := routing.Body(c.Request().Context())
	if err != nil {
		return err
	}
	return c.String(http.StatusOK, strings.TrimSpace(c.Request().RequestURI+" "+string(body)))
}

type byID struct {
	ID string `json:"id"`
}

type byPathID struct {
	ID string `path:"id"`
}

func echoID(_ context.Context, in byID) (string, error) { return in.ID, nil }

func echoPathID(_ context.Context, in byPathID) (string, error) { return in.ID, nil }
