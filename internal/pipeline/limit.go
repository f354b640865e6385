package pipeline

import (
	"net/http"

	"github.com/kickgo/kickgo/internal/input"
	"github.com/kickgo/kickgo/kick/problem"
)

// enforceLimits refuses a request that is known to be too large, and bounds the body of any other.
func (x *Exchange) enforceLimits() error {
	r, limit := &x.request, x.Route.limit()
	if !x.inner {
		if err := checkHead(r, x.Route.Engine.HeaderLimit); err != nil {
			return err
		}
	}
	if r.ContentLength > limit && x.Route.LimitNow == nil {
		return input.TooLarge(limit)
	}
	if r.Body != nil && r.Body != http.NoBody && r.Body != &x.body {
		x.body.Limit(r.Body, limit)
		r.Body = &x.body
	}
	return nil
}

// checkHead measures the request line and the headers as HTTP/1.1 writes them. Net/http's own
// check is loose by some KiB, and its answer names no limit.
func checkHead(r *http.Request, limit int) error {
	size := len(r.Method) + len(r.RequestURI) + len(r.Host) + len("  HTTP/1.1\r\nHost: \r\n\r\n")
	for name, values := range r.Header {
		for _, value := range values {
			size += len(name) + len(value) + len(": \r\n")
		}
	}
	switch {
	case size <= limit:
		return nil
	case len(r.RequestURI) > size/2:
		return problem.New(http.StatusRequestURITooLong, "the URI and headers are larger than the limit of %d bytes", limit)
	}
	return problem.New(http.StatusRequestHeaderFieldsTooLarge, "the headers and URI are larger than the limit of %d bytes", limit)
}
