package anthropic

import (
	"bytes"
	"encoding/json"

	"github.com/kickgo/kickgo/internal/jsonx"
)

// An object is a JSON object that keeps its order.
type object []member

type member struct {
	name  string
	value any
}

// readObject returns the members of data, each with a json.RawMessage for its value.
func readObject(data []byte) (o object, ok bool) {
	decoder := json.NewDecoder(bytes.NewReader(data))
	if open, err := decoder.Token(); err != nil || open != json.Delim('{') {
		return nil, false
	}
	for decoder.More() {
		var value json.RawMessage
		name, err := decoder.Token()
		if err != nil || decoder.Decode(&value) != nil {
			return nil, false
		}
		o = append(o, member{name.(string), value})
	}
	return o, true
}

func (o object) MarshalJSON() ([]byte, error) {
	data := []byte{'{'}
	for i, m := range o {
		value, err := json.Marshal(m.value)
		if err != nil {
			return nil, err
		}
		if i > 0 {
			data = append(data, ',')
		}
		data = append(append(jsonx.AppendQuote(data, m.name), ':'), value...)
	}
	return append(data, '}'), nil
}
