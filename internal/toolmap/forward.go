package toolmap

import (
	"errors"
	"net/http"
	"slices"
	"strings"

	"github.com/kickgo/kickgo/internal/boot"
	"github.com/kickgo/kickgo/internal/pipeline"
)

// unforwardable are the headers that describe a request itself, not its sender.
var unforwardable = []string{"Accept-Encoding", "Connection", "Content-Encoding", "Content-Length", "Content-Type", "Host", "Transfer-Encoding"}

// Forwarded completes the option ForwardHeaders: the default for nil, and canonical names.
func Forwarded(given []string) ([]string, error) {
	if given == nil {
		return []string{"Authorization", "Cookie", pipeline.RequestIDHeader, "Traceparent", "Tracestate"}, nil
	}
	names := make([]string, len(given))
	var faults []error
	for i, name := range given {
		if names[i] = http.CanonicalHeaderKey(strings.TrimSpace(name)); slices.Contains(unforwardable, names[i]) {
			faults = append(faults, boot.Faultf("ForwardHeaders has %s, which each request has of its own", names[i]))
		}
	}
	return names, errors.Join(faults...)
}

// Forward copies the named headers of a caller into h, where h has none of its own.
func Forward(h, from http.Header, names []string) {
	for _, name := range names {
		if values := from[name]; values != nil && h[name] == nil {
			h[name] = values[:len(values):len(values)]
		}
	}
}
