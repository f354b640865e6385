package pipeline

import (
	"maps"
	"net/http"

	"github.com/labstack/echo/v4"
)

// The fields of the IETF's "RateLimit header fields for HTTP".
const (
	policyHeader = "Ratelimit-Policy"
	stateHeader  = "Ratelimit"
)

// Counted tells the caller of a rate limit that has counted x. Whatever becomes of the request,
// that is so, and any response that replaces its own says so too.
func (x *Exchange) Counted(policy, state string) {
	x.Header.Add(policyHeader, policy)
	x.Header.Add(stateHeader, state)
	if s, ok := x.writer.(*standIn); ok {
		s.mu.Lock()
		defer s.mu.Unlock()
		s.counts = http.Header{policyHeader: x.Header[policyHeader], stateHeader: x.Header[stateHeader]}.Clone()
	}
}

// Retract forgets a response of which nothing got out, and puts the headers back as they were
// before: a session cookie must not outlive a commit that failed.
func (x *Exchange) Retract(response *echo.Response, before http.Header) {
	response.Committed, response.Size, x.broken, x.Failure = false, 0, false, nil
	h := response.Header()
	policy, state := h[policyHeader], h[stateHeader]
	clear(h)
	if maps.Copy(h, before); policy != nil {
		h[policyHeader], h[stateHeader] = policy, state
	}
}
