package wire

import (
	"bytes"
	"net/http"
	"strings"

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

// isSlight reports, in a fraction of the time that [measure] takes, that text is short, within every
// limit and free of huge numbers. It looks into strings too, so it can say no when all that is so.
func isSlight(text []byte) bool {
	const short = 2048 // far fewer bytes than a message may have values
	if len(text) > short || bytes.Count(text, []byte("{"))+bytes.Count(text, []byte("[")) > maxDepth {
		return false
	}
	for i := 0; i < len(text); i += safeExponent + 1 { // which lands on every run of more digits than that
		if !isDigit(text[i]) {
			continue
		}
		before := i
		for before > 0 && isDigit(text[before]) {
			before--
		}
		for i < len(text) && isDigit(text[i]) {
			i++
		}
		if digits := i - before - 1; digits > safeDigits || digits > safeExponent && strings.IndexByte("eE+", text[before]) >= 0 {
			return false
		}
	}
	return true
}

func isDigit(c byte) bool { return '0' <= c && c <= '9' }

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
