package ask

import (
	"crypto/sha256"
	"encoding/json"
	"slices"

	"github.com/kickgo/kickgo/internal/jsonx"
)

// The methods that a client can be asked to run.
const (
	Elicit = "elicitation/create"
	Sample = "sampling/createMessage"
	Roots  = "roots/list"
)

// Abilities say which of those a client has declared.
type Abilities struct {
	Elicitation bool
	Sampling    bool
	Roots       bool
}

// Lacks returns the names of the capabilities that requests need and the client does not have.
func (a Abilities) Lacks(requests map[string]Request) (names []string) {
	for _, request := range requests {
		switch {
		case request.Method == Elicit && !a.Elicitation:
			names = append(names, "elicitation")
		case request.Method == Sample && !a.Sampling:
			names = append(names, "sampling")
		case request.Method == Roots && !a.Roots:
			names = append(names, "roots")
		}
	}
	slices.Sort(names)
	return slices.Compact(names)
}

// A Request is something to ask of the client.
type Request struct {
	Method string          `json:"method"`
	Params json.RawMessage `json:"params"`
}

func digest(request Request) []byte {
	sum := sha256.Sum256(append([]byte(request.Method+" "), jsonx.Canonical(request.Params)...))
	return sum[:]
}
