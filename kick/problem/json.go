package problem

import (
	"bytes"
	"encoding/json"
	"errors"
	"slices"

	"github.com/kickgo/kickgo/internal/jsonx"
)

// plain is a Problem without its methods.
type plain Problem

var members = []string{"type", "title", "status", "detail", "instance", "code", "errors", "request_id"}

// MarshalJSON writes the standard members, then the extensions.
func (p *Problem) MarshalJSON() ([]byte, error) {
	data, err := jsonx.Marshal((*plain)(p))
	extensions := extensionsOf(p.Extensions)
	if err != nil || extensions == nil {
		return data, err
	}
	more, err := jsonx.Marshal(extensions)
	if err != nil {
		return nil, err
	}
	data[len(data)-1] = ','
	return append(data, more[1:]...), nil
}

// UnmarshalJSON reads a problem as a client would, keeping unknown members as extensions.
// A number in one is a [json.Number], so it keeps its digits.
func (p *Problem) UnmarshalJSON(data []byte) error {
	var all map[string]any
	decoder := json.NewDecoder(bytes.NewReader(data))
	decoder.UseNumber()
	if err := errors.Join(json.Unmarshal(data, (*plain)(p)), decoder.Decode(&all)); err != nil {
		return err
	}
	p.Extensions = extensionsOf(all)
	return nil
}

func extensionsOf(all map[string]any) map[string]any {
	var extensions map[string]any
	for name, value := range all {
		if slices.Contains(members, name) {
			continue
		}
		if extensions == nil {
			extensions = map[string]any{}
		}
		extensions[name] = value
	}
	return extensions
}
