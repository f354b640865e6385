package service

import (
	"cmp"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"net/http"
	"strconv"
	"strings"
	"time"

	"github.com/kickgo/kickgo/kick/ai"
)

const (
	longestBody  = 64 << 10 // that is read of a failed response
	longestError = 600
)

// failure makes every error that a provider returns. Servers quote the keys that they refuse,
// so a cause that holds the key is replaced by its text, without it.
func (s *Service) failure(retryable bool, cause error) *ai.ProviderError {
	text := cause.Error()
	if s.Key != "" {
		text = strings.ReplaceAll(text, s.Key, "[key]")
	}
	if len(text) > longestError {
		text = strings.ToValidUTF8(text[:longestError], "") + "…"
	}
	if text != cause.Error() {
		cause = errors.New(text)
	}
	return &ai.ProviderError{Provider: s.name, Retryable: retryable, Err: cause}
}

// refused returns the error for a response whose status is no success.
func (s *Service) refused(res *http.Response) *ai.ProviderError {
	data, _ := io.ReadAll(io.LimitReader(res.Body, longestBody)) // the status says enough without it
	c := readComplaint(data)

	text := strings.TrimSpace(fmt.Sprintf("%d %s", res.StatusCode, http.StatusText(res.StatusCode)))
	if id := cmp.Or(res.Header.Get("Request-Id"), res.Header.Get("X-Request-Id")); id != "" {
		text += " (request " + id + ")"
	}
	switch {
	case res.StatusCode < http.StatusBadRequest:
		text += ": redirects are not followed: check BaseURL"
	case c.String() != "":
		text += ": " + c.String()
	}

	retryable := passingStatus(res.StatusCode) && c.kind != "insufficient_quota"
	if told, err := strconv.ParseBool(res.Header.Get("X-Should-Retry")); err == nil {
		retryable = told
	}
	failure := s.failure(retryable, errors.New(text))
	failure.Status, failure.RetryAfter = res.StatusCode, retryAfter(res.Header)
	return failure
}

func passingStatus(status int) bool {
	return status == http.StatusRequestTimeout || status == http.StatusConflict || status == http.StatusTooManyRequests ||
		status >= http.StatusInternalServerError
}

func retryAfter(h http.Header) time.Duration {
	if wait, err := time.ParseDuration(h.Get("Retry-After-Ms") + "ms"); err == nil {
		return max(wait, 0)
	}
	if wait, err := time.ParseDuration(h.Get("Retry-After") + "s"); err == nil {
		return max(wait, 0)
	}
	if when, err := http.ParseTime(h.Get("Retry-After")); err == nil {
		return max(time.Until(when), 0)
	}
	return 0
}

// A complaint is what a service says of a failure.
type complaint struct {
	kind, message string
	status        int // some servers put one in the body
}

// readComplaint understands an object under "error", a string there, and an object on its
// own. Anything else is quoted.
func readComplaint(data []byte) complaint {
	var members map[string]any
	_ = json.Unmarshal(data, &members) // it need not be JSON
	if inner, ok := members["error"].(map[string]any); ok {
		members = inner
	}
	text := func(name string) string {
		s, _ := members[name].(string)
		return s
	}
	status, _ := members["code"].(float64)
	return complaint{
		kind:    cmp.Or(text("code"), text("type")),
		message: cmp.Or(text("message"), text("error"), strings.Join(strings.Fields(string(data)), " ")),
		status:  int(status),
	}
}

// passing reports whether the trouble is of a kind that goes away.
func (c complaint) passing() bool {
	switch c.kind {
	case "api_error", "overloaded_error", "rate_limit_error", "timeout_error", "server_error", "rate_limit_exceeded":
		return true
	}
	return passingStatus(c.status)
}

func (c complaint) String() string {
	if c.kind == "" {
		return c.message
	}
	return c.kind + ": " + c.message
}
