package wire

import "github.com/kickgo/kickgo/internal/jsonx"

// A skimmer finds the id of a message which is past a limit, taking its text in pieces. A client
// waits for an answer with that id, or takes a refusal without it for the end of the connection.
type skimmer struct {
	top               []byte // the top level of the text while it fits, with each object and array in it left empty
	depth             int
	inString, escaped bool
}

// skim returns the id of the request that data is, or is the start of.
func skim(data []byte) []byte {
	var s skimmer
	s.read(data)
	return s.requestID()
}

func (s *skimmer) read(p []byte) {
	const most = 1024
	for _, c := range p {
		before := s.depth
		switch {
		case s.escaped:
			s.escaped = false
		case c == '"':
			s.inString = !s.inString
		case s.inString:
			s.escaped = c == '\\'
		case c == '[' || c == '{':
			s.depth++
		case c == ']' || c == '}':
			s.depth--
		}
		if min(before, s.depth) <= 1 && len(s.top) < most {
			s.top = append(s.top, c)
		}
	}
}

// requestID returns the id of the request, if the text so far has shown it.
func (s *skimmer) requestID() []byte {
	var m message
	if top := string(s.top) + "}}"[:min(max(s.depth, 0), 2)]; s.depth == 1 || jsonx.Unmarshal([]byte(top), &m) != nil || m.Method == "" {
		return nil // at depth 1 the id itself may be unfinished
	}
	return m.id()
}
