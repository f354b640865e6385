package toolmap

import (
	"fmt"
	"net/http"
	"strings"
	"unicode/utf8"

	"github.com/kickgo/kickgo/internal/input"
	"github.com/kickgo/kickgo/internal/jsonx"
	"github.com/kickgo/kickgo/kick/problem"
)

// Incomplete explains to a model a response that did not arrive whole. Code is "" if it did.
func (res *Response) Incomplete(limits Limits, writes bool) (code, message string) {
	switch {
	case res.TimedOut:
		message = fmt.Sprintf("the call took longer than %s", limits.Timeout)
		if writes {
			message += "; it may have completed, so check before you repeat it"
		}
		return "timeout", message
	case res.Status >= http.StatusMultipleChoices:
		return "", ""
	case res.TooLarge && writes:
		return "result_too_large", fmt.Sprintf("the call succeeded and must not be repeated, but its result is over the limit of %d bytes and cannot be shown", limits.Result)
	case res.TooLarge:
		return "result_too_large", fmt.Sprintf("the result is over the limit of %d bytes; narrow the call with a filter or a smaller page", limits.Result)
	case res.Broken && writes:
		return "incomplete", "the call may have completed, so check before you repeat it; its result broke off part way"
	case res.Broken:
		return "incomplete", "the result broke off part way"
	}
	return "", ""
}

// ErrorText is the text of a typed tool error. Data is JSON, or nil.
func ErrorText(code, message string, data []byte) []byte {
	text := jsonx.AppendQuote(append(jsonx.AppendQuote([]byte(`{"error":{"code":`), code), `,"message":`...), message)
	if data != nil {
		text = append(append(text, `,"data":`...), data...)
	}
	return append(text, "}}"...)
}

// FailureText words a response whose status is 300 or more.
func (res *Response) FailureText() []byte {
	status, body := fmt.Appendf(nil, "%d %s", res.Status, http.StatusText(res.Status)), res.Body()
	switch {
	case res.Status < http.StatusBadRequest && res.Header().Get("Location") != "":
		return fmt.Appendf(status, ": not followed; Location: %s", res.Header().Get("Location"))
	case res.TooLarge:
		return fmt.Appendf(status, ": the details are over the limit of %d bytes", res.limit)
	case len(body) == 0 || !utf8.Valid(body):
		return status
	case res.MediaType() == problem.ContentType:
		return body
	}
	return append(append(status, ": "...), body...)
}

// DoneText words a success that has no body to show.
func (res *Response) DoneText() string {
	return fmt.Sprintf("Done (%d %s).", res.Status, http.StatusText(res.Status))
}

// JSON returns the body on one line if it is JSON, and so safe to set into a message.
func (res *Response) JSON() ([]byte, bool) {
	if res.Encoded {
		return res.Body(), true
	}
	if !input.IsJSON(res.MediaType()) || !utf8.Valid(res.Body()) {
		return nil, false
	}
	compact, err := jsonx.Compact(res.Body())
	return compact, err == nil
}

// IsText reports whether a body of the given media type can be shown as it is.
func IsText(media string, body []byte) bool {
	textual := strings.HasPrefix(media, "text/") || media == input.FormType
	for _, suffix := range []string{"json", "xml", "yaml", "toml", "javascript"} {
		textual = textual || strings.HasSuffix(media, suffix)
	}
	return textual && utf8.Valid(body)
}
