package jsonx

import (
	"bytes"

	"github.com/goccy/go-json/jsontext"
)

// Canonical writes data in one way whatever its white space, escapes and order of members.
// Numbers keep their digits. What is not valid JSON comes back as it is.
func Canonical(data []byte) []byte {
	v := Raw(bytes.Clone(data))
	if err := v.Format(jsontext.ReorderRawObjects(true)); err != nil {
		return data
	}
	return v
}
