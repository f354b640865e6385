package input

import (
	"math"
	"net/http"
	"strings"

	"github.com/kickgo/kickgo/internal/shape"
	"github.com/kickgo/kickgo/kick/problem"
)

// TextLimit bounds the text in a form with files, whose body limit is sized for the disk.
const TextLimit = 1 << 20

// These are the standard library's own limits. Past them net/url gives no number, and net/http
// drops every cookie in silence.
const (
	maxFields  = 10000 // of a query, or of a form besides its files
	maxCookies = 3000
)

// MaxValues returns how many JSON values a body of up to limit bytes may hold. Bytes alone
// do not bound memory, since three of them can ask for a large struct.
func MaxValues(limit int64) int { return int(min(max(limit/8, shape.LeastValues), math.MaxInt32)) }

// TooLarge is the answer to a body over limit.
func TooLarge(limit int64) *problem.Problem {
	return problem.New(http.StatusRequestEntityTooLarge, "the body is larger than the limit of %d bytes", limit)
}

func tooManyFields() error {
	return problem.New(http.StatusRequestEntityTooLarge, "the form has more than %d fields", maxFields)
}

func checkCookies(h http.Header) error {
	count := 0
	for _, line := range h["Cookie"] {
		count += strings.Count(line, ";") + 1
	}
	if count > maxCookies {
		return problem.New(http.StatusRequestHeaderFieldsTooLarge, "the request has more than %d cookies", maxCookies)
	}
	return nil
}
