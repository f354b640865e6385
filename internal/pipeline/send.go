package pipeline

import (
	"fmt"
	"net/http"

	"github.com/labstack/echo/v4"

	"github.com/kickgo/kickgo/internal/input"
	"github.com/kickgo/kickgo/internal/jsonx"
)

var jsonType = []string{input.JSONType}

// SendJSON answers with v. It is encoded before the response begins, so a value that
// cannot be encoded fails the request whole, and its transaction with it.
func (x *Exchange) SendJSON(response *echo.Response, v any) error {
	buffer := jsonx.NewBuffer()
	defer buffer.Release()
	if err := jsonx.Write(buffer, v); err != nil {
		return fmt.Errorf("encoding the response: %w", err)
	}
	if response.Writer == x.writer || x.finisher != nil && response.Writer == x.finisher && x.finisher.ResponseWriter == x.writer {
		x.Encoded = uint32(len(buffer.Bytes)) //nolint:gosec // a size that wraps round matches no body
	}
	return x.Send(response, jsonType, buffer.Bytes)
}

// Send answers with body, as contentType unless the handler has set its own.
func (x *Exchange) Send(response *echo.Response, contentType []string, body []byte) error {
	if err := x.Conditional(); err != nil {
		return err
	}
	if contentType == nil || x.Status == http.StatusNoContent || x.Status == http.StatusNotModified {
		response.WriteHeader(x.Status)
		return nil
	}
	if h := response.Header(); h["Content-Type"] == nil {
		h["Content-Type"] = contentType
	}
	response.WriteHeader(x.Status)
	_, _ = response.Write(body) // a caller who has gone cannot be told
	return nil
}

// Break records that err cut the response short, and returns it.
func (x *Exchange) Break(response *echo.Response, err error) error {
	x.broken = err != nil && response.Committed
	return err
}
