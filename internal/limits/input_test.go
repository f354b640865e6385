//go:build linux

package limits_test

import (
	"io"
	"strconv"
	"strings"

	"github.com/kickgo/kickgo/internal/limits"
)

// vast is more bytes than the server could hold.
const vast = 2 * limits.MemoryCap

// A payload is text that need not fit in memory: a start, a piece many times over, and an end.
type payload struct {
	start, piece string
	times        int
	end          string
	chunked      bool // over HTTP, it is sent with no length
}

func exactly(text string) payload { return payload{start: text} }

// endless repeats piece for a vast number of bytes.
func endless(start, piece, end string) payload {
	return payload{start: start, piece: piece, times: vast / len(piece), end: end}
}

// padded fills the room between start and end, so that the whole has size bytes.
func padded(start, end string, size int) payload {
	return payload{start: start, piece: "a", times: size - len(start) - len(end), end: end}
}

func (p payload) within(start, end string) payload {
	p.start, p.end = start+p.start, p.end+end
	return p
}

// bothWays returns p with a declared length, and without.
func (p payload) bothWays() []payload {
	chunked := p
	chunked.chunked = true
	return []payload{p, chunked}
}

func (p payload) size() int { return len(p.start) + len(p.piece)*p.times + len(p.end) }

func (p payload) reader() io.Reader {
	parts := []io.Reader{strings.NewReader(p.start)}
	each := max(1, (64<<10)/max(1, len(p.piece)))
	block := strings.Repeat(p.piece, each)
	for left := p.times; left > 0; left -= each {
		parts = append(parts, strings.NewReader(block[:min(left, each)*len(p.piece)]))
	}
	return io.MultiReader(append(parts, strings.NewReader(p.end))...)
}

var itoa = strconv.Itoa

// numbered joins n copies of item, with each # in it replaced by the copy's number.
func numbered(n int, item, separator string) string {
	items := make([]string, n)
	for i := range items {
		items[i] = strings.ReplaceAll(item, "#", itoa(100000+i))
	}
	return strings.Join(items, separator)
}

// list returns an object whose one member is an array of n items.
func list(name string, n int, item string) string {
	return `{"` + name + `":[` + numbered(n, item, ",") + "]}"
}

// nested returns objects that are depth deep.
func nested(depth int) string { return inside(depth-1, "{}") }

func inside(depth int, innermost string) string {
	return strings.Repeat(`{"in":`, depth) + innermost + strings.Repeat("}", depth)
}

const (
	jsonType      = "application/json"
	formType      = "application/x-www-form-urlencoded"
	multipartType = "multipart/form-data; boundary=B"

	textStart = "--B\r\nContent-Disposition: form-data; name=\"v\"\r\n\r\n"
	textPart  = textStart + "a\r\n"
	lastPart  = "--B--\r\n"
)

func fileStart(field string) string {
	return "--B\r\nContent-Disposition: form-data; name=\"" + field + "\"; filename=\"a.txt\"\r\n\r\n"
}

// onePart returns a multipart form whose only part has size bytes.
func onePart(start string, size int) payload {
	return padded("", "", size).within(start, "\r\n"+lastPart)
}
