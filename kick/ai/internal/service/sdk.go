package service

import "encoding/json"

// A member is a change to a request's body.
type member struct {
	path  string
	value json.RawMessage // nil removes the member
}

// An SDK is the functions of a maker's package option. The makers' are alike in all but O, the
// type of an option.
type SDK[O any] struct {
	BaseURL, APIKey    func(string) O
	MaxRetries         func(int) O
	HeaderAdd          func(name, value string) O
	JSONSet            func(path string, value any) O
	HeaderDel, JSONDel func(string) O
}

// Options returns those that have the SDK call s. They switch its own retries off.
func (sdk SDK[O]) Options(s *Service) []O {
	options := []O{sdk.BaseURL(s.URL), sdk.MaxRetries(0)}
	if s.Key != "" {
		options = append(options, sdk.APIKey(s.Key))
	}
	for name, values := range s.header {
		options = append(options, sdk.HeaderDel(name))
		for _, value := range values {
			options = append(options, sdk.HeaderAdd(name, value))
		}
	}
	for _, m := range s.extra {
		if m.value == nil {
			options = append(options, sdk.JSONDel(m.path))
		} else {
			options = append(options, sdk.JSONSet(m.path, m.value))
		}
	}
	return options
}
