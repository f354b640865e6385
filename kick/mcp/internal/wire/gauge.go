package wire

import (
	"bytes"
	"net/http"

	"github.com/kickgo/kickgo/kick/mcp/internal/catalog"
)

// maxDepth is how deep a message may nest. It is well below go-sdk's own limit, since go-sdk
// reads each level's content anew: its time grows with the depth times the size.
const maxDepth = 128

// A gauge is the measure of JSON text, taken without checking it or building anything from it,
// so that the same limits hold on the direct path and through go-sdk.
type gauge struct {
	deepest int
	inner   int // values besides the outermost
	huge    int // numbers that may be too large for a float64
}

// The digits that a number can have, before its exponent and in it, and surely fit a float64.
const safeDigits, safeExponent = 200, 2

func measure(data []byte) (g gauge) {
	depth, room := 0, safeDigits // for more digits, in the number being read
	for i := 0; i < len(data); i++ {
		switch data[i] {
		case '"':
			i = stringEnd(data, i) - 1
		case '[', '{':
			depth++
			g.deepest, room = max(g.deepest, depth), safeDigits
			if next := skipSpace(data, i+1); next < len(data) && data[next] != ']' && data[next] != '}' {
				g.inner++
			}
		case ']', '}':
			depth--
		case ',':
			g.inner++
			room = safeDigits
		case ':', '-':
			room = safeDigits
		case 'e', 'E':
			room = safeExponent
		case '0', '1', '2', '3', '4', '5', '6', '7', '8', '9':
			if room--; room == -1 {
				g.huge++
			}
		}
	}
	return g
}

// stringEnd returns the offset just past the string whose opening quote is at start, or the
// length of data if it has no end.
func stringEnd(data []byte, start int) int {
	for end := start + 1; ; {
		at := bytes.IndexByte(data[end:], '"')
		if at < 0 {
			return len(data)
		}
		end += at + 1
		escaped := false
		for i := end - 2; data[i] == '\\'; i-- {
			escaped = !escaped
		}
		if !escaped {
			return end
		}
	}
}

// skipSpace returns the offset of the first byte from start on that is not white space.
func skipSpace(data []byte, start int) int {
	for start < len(data) && data[start] <= ' ' {
		start++
	}
	return start
}

// refusal names the limit that the text has passed, if it has.
func (g gauge) refusal(maxValues int) *catalog.Error {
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
