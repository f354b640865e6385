package wire

import (
	"bytes"
	"net/http"

	"github.com/kickgo/kickgo/internal/jsonx"
	"github.com/kickgo/kickgo/kick/mcp/internal/catalog"
)

// maxDepth is how deep a message may nest. It is well below go-sdk's own limit, since go-sdk
// reads each level's content anew: its time grows with the depth times the size.
const maxDepth = 128

// A gauge measures JSON text without building anything from it, so that the same limits hold
// on the direct path and through go-sdk. It takes the text in pieces, and does not check it.
type gauge struct {
	deepest int
	inner   int // values besides the outermost
	huge    int // numbers that may be too large for a float64

	// If top is not nil, the top level of the text goes there while it fits, with each object
	// and array in it left empty.
	top []byte

	depth             int
	digits, most      int // of the number being read, and how many leave it within a float64
	inString, escaped bool
	empty             bool // nothing has come since an opening bracket
}

// The digits that a number can have, before its exponent and in it, and surely fit a float64.
const safeDigits, safeExponent = 200, 2

func measure(data []byte) (g gauge) {
	g.read(data)
	return g
}

func (g *gauge) read(p []byte) {
	for i := 0; i < len(p); {
		start, outside := i, g.depth <= 1
		if g.inString {
			i += g.skipString(p[i:])
		} else {
			i += g.skipSyntax(p[i:])
		}
		if g.top != nil && (outside || g.depth <= 1) {
			if !outside {
				start = i - 1 // the bracket that came back up
			}
			g.top = append(g.top, p[start:min(i, start+cap(g.top)-len(g.top))]...)
		}
	}
}

// skipString reads to the end of a string or of p, and returns how far that was.
func (g *gauge) skipString(p []byte) int {
	for i := 0; ; {
		at := bytes.IndexByte(p[i:], '"')
		end := i + at
		if at < 0 {
			end = len(p)
		}
		first := end
		for first > i && p[first-1] == '\\' {
			first--
		}
		escaped := (end-first)%2 == 1 != (first == 0 && g.escaped)
		if g.escaped = at < 0 && escaped; at < 0 {
			return len(p)
		}
		if i = end + 1; !escaped {
			g.inString = false
			return i
		}
	}
}

// skipSyntax reads through the next quote or bracket, or to the end of p.
func (g *gauge) skipSyntax(p []byte) int {
	for i, c := range p {
		if c <= ' ' {
			continue
		}
		if g.empty && c != ']' && c != '}' {
			g.inner++
		}
		switch g.empty = false; c {
		case '"':
			g.inString = true
			return i + 1
		case '[', '{':
			g.depth++
			g.deepest, g.empty, g.digits, g.most = max(g.deepest, g.depth), true, 0, safeDigits
			return i + 1
		case ']', '}':
			g.depth--
			return i + 1
		case ',':
			g.inner++
			fallthrough
		case ':', '-':
			g.digits, g.most = 0, safeDigits
		case 'e', 'E':
			g.digits, g.most = 0, safeExponent
		case '+':
		default:
			if g.digits++; g.digits == g.most+1 {
				g.huge++
			}
		}
	}
	return len(p)
}

// refusal names the limit that the text has passed, if it has.
func (g *gauge) refusal(maxValues int) *catalog.Error {
	switch {
	case g.deepest > maxDepth:
		return catalog.Refusal(http.StatusBadRequest, catalog.CodeInvalidRequest, "the message nests deeper than the limit of %d levels", maxDepth)
	case g.inner >= maxValues:
		return catalog.Refusal(http.StatusRequestEntityTooLarge, catalog.CodeInvalidRequest, "the message holds more than %d JSON values", maxValues)
	}
	return nil
}

func tooLarge(limit int64) *catalog.Error {
	return catalog.Refusal(http.StatusRequestEntityTooLarge, catalog.CodeInvalidRequest, "the message is larger than the limit of %d bytes", limit)
}

// newSkimmer returns a gauge that finds the id of a message which is past a limit. A client waits
// for an answer with that id, or takes a refusal without it for the end of the connection.
func newSkimmer() *gauge { return &gauge{top: make([]byte, 0, 1024)} }

// skim returns the id of the request that data is, or is the start of.
func skim(data []byte) []byte {
	skimmer := newSkimmer()
	skimmer.read(data)
	return skimmer.requestID()
}

// requestID returns the id of the request, if the text so far has shown it.
func (g *gauge) requestID() []byte {
	var m message
	if top := string(g.top) + "}}"[:min(max(g.depth, 0), 2)]; g.depth == 1 || jsonx.Unmarshal([]byte(top), &m) != nil || m.Method == "" {
		return nil // at depth 1 the id itself may be unfinished
	}
	return m.id()
}
