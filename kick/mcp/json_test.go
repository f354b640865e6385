package mcp_test

import (
	"bytes"
	"encoding/json"

	"github.com/kickgo/kickgo/internal/expect"
)

type jsonObject = map[string]any

func jsonOf(value any) string {
	data, _ := json.Marshal(value)
	return string(data)
}

// sortedJSON writes v with its members in alphabetical order.
func sortedJSON(v any) string {
	decoder := json.NewDecoder(bytes.NewReader(expect.Must(json.Marshal(v))))
	decoder.UseNumber()
	var doc any
	expect.Must(0, decoder.Decode(&doc))
	return string(expect.Must(json.Marshal(doc)))
}
