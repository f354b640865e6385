package toolmap

import (
	"github.com/kickgo/kickgo/internal/jsonx"
)

// Find returns the value at a path of member names.
func Find(n jsonx.Node, path ...string) (jsonx.Node, bool) {
	if len(path) == 0 {
		return n, true
	}
	if n.Kind() == jsonx.Object {
		for _, member := range n.Children() {
			if string(member.Name()) == path[0] {
				return Find(member, path[1:]...)
			}
		}
	}
	return n, false
}

// member begins the next member of the object that dst is writing.
func member(dst []byte, name string) []byte { return append(jsonx.AppendQuote(comma(dst), name), ':') }

// comma parts the next item from the last, if there is one.
func comma(dst []byte) []byte {
	if last := dst[len(dst)-1]; last == '{' || last == '[' {
		return dst
	}
	return append(dst, ',')
}
