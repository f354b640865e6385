package jsonx

import "bytes"

// StringEnd returns the offset just past the string whose opening quote is at start, or the
// length of data if it has no end. It checks nothing.
func StringEnd(data []byte, start int) int {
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

// SkipSpace returns the offset of the first byte from start on that is not white space.
func SkipSpace(data []byte, start int) int {
	for start < len(data) && data[start] <= ' ' {
		start++
	}
	return start
}

// separator marks the bytes that may stand between two tokens.
var separator = [256]bool{' ': true, '\t': true, '\r': true, '\n': true, ',': true, ':': true}

// token returns the kind of the token that begins at start, and the offset just past it.
func token(data []byte, start int) (kind Kind, end int) {
	switch kind, end = Kind(data[start]), start+1; kind {
	case String:
		return kind, StringEnd(data, start)
	case Object, Array, '}', ']':
		return kind, end
	case Null, False, True:
	default:
		kind = Number
	}
	for end < len(data) && !separator[data[end]] && data[end] != '}' && data[end] != ']' {
		end++
	}
	return kind, end
}
