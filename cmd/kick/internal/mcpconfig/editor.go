package mcpconfig

import (
	"bytes"
	"encoding/json"
	"fmt"
	"slices"
)

// A span is where a value is in a document.
type span struct{ start, end int }

// An editor changes one place in a valid document, in that document's manner.
type editor struct {
	doc             []byte
	indent, newline string
}

func (e editor) member(object span, name string) (span, bool) {
	decoder := json.NewDecoder(bytes.NewReader(e.doc[object.start:object.end]))
	_, _ = decoder.Token() // the document is valid
	for decoder.More() {
		var value json.RawMessage
		key, _ := decoder.Token()
		if _ = decoder.Decode(&value); key == name {
			end := object.start + int(decoder.InputOffset())
			return span{end - len(value), end}, true
		}
	}
	return span{}, false
}

// insert adds a last member to an object whose line is indented by margin.
func (e editor) insert(object span, margin, name string, value any) []byte {
	closing := object.end - 1
	last := len(bytes.TrimRight(e.doc[:closing], " \t\r\n"))
	comma := ","
	if last == object.start+1 {
		comma = ""
	}
	inner := margin + e.indent
	return e.replace(span{last, closing}, fmt.Appendf(nil, "%s\n%s%s: %s\n%s", comma, inner, encode(name, "", ""), encode(value, inner, e.indent), margin))
}

func (e editor) replace(at span, text []byte) []byte {
	return slices.Concat(e.doc[:at.start], bytes.ReplaceAll(text, []byte("\n"), []byte(e.newline)), e.doc[at.end:])
}
