package routing

import (
	"encoding/json"

	"github.com/kickgo/kickgo/internal/jsonx"
	"github.com/kickgo/kickgo/internal/shape"
)

// Nullable is a field with three states: absent, null, or a value. It is for a PATCH that
// can clear what is stored. Rules apply to the value. Tag it json:",omitzero" to have an
// absent one left out when it is written.
type Nullable[T any] struct {
	_ shape.NullableMark

	Value T    // zero unless a value was sent
	Sent  bool // the field was there, as null or as a value
	Null  bool // it was null
}

// Apply changes a stored value as the caller asked: not at all, to nil, or to the new value.
func (n Nullable[T]) Apply(stored **T) {
	switch {
	case n.Null:
		*stored = nil
	case n.Sent:
		*stored = &n.Value
	}
}

// MarshalJSON writes the value, or null if there is none.
func (n Nullable[T]) MarshalJSON() ([]byte, error) {
	if n.Null || !n.Sent {
		return []byte("null"), nil
	}
	return jsonx.Marshal(&n.Value)
}

// UnmarshalJSON reads a value or null.
func (n *Nullable[T]) UnmarshalJSON(data []byte) error {
	*n = Nullable[T]{Sent: true, Null: jsonx.KindOf(data) == jsonx.Null}
	if n.Null {
		return nil
	}
	return json.Unmarshal(data, &n.Value)
}
