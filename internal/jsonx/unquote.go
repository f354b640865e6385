package jsonx

import (
	"bytes"
	"strconv"
	"unicode/utf16"
	"unicode/utf8"
)

// escapes maps the letter after a backslash to the byte that the two stand for.
var escapes = [256]byte{'"': '"', '\\': '\\', '/': '/', 'b': '\b', 'f': '\f', 'n': '\n', 'r': '\r', 't': '\t'}

// unquote returns the content of a string that [Parse] has checked. The library's own would check it again.
func unquote(quoted []byte) []byte {
	rest := quoted[1 : len(quoted)-1 : len(quoted)-1]
	at := bytes.IndexByte(rest, '\\')
	if at < 0 {
		return rest
	}
	text := make([]byte, 0, len(rest))
	for ; at >= 0; at = bytes.IndexByte(rest, '\\') {
		if text, rest = append(text, rest[:at]...), rest[at:]; rest[1] != 'u' {
			text, rest = append(text, escapes[rest[1]]), rest[2:]
			continue
		}
		var r, low rune
		if r, rest = cutCodeUnit(rest); utf16.IsSurrogate(r) {
			low, rest = cutCodeUnit(rest)
			r = utf16.DecodeRune(r, low)
		}
		text = utf8.AppendRune(text, r)
	}
	return append(text, rest...)
}

// cutCodeUnit reads the \uXXXX that text begins with.
func cutCodeUnit(text []byte) (unit rune, rest []byte) {
	n, _ := strconv.ParseUint(string(text[2:6]), 16, 16)
	return rune(n), text[6:]
}
