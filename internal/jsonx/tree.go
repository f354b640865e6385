package jsonx

import (
	"errors"
	"fmt"
	"math"
	"sync"
)

// A Tree is a parsed document. It refers to the bytes that it was parsed from.
type Tree struct {
	data  []byte
	nodes []node // in document order, so a node's descendants follow it
	open  []int32
}

type node struct {
	start, end         int32 // of the value
	nameStart, nameEnd int32 // of the quoted name, in an object
	next               int32 // index of the first node after this one's descendants
	children           int32
	kind               Kind
}

// MaxDepth is how deep objects and arrays may nest.
const MaxDepth = 1000

var (
	// ErrTooManyValues reports a document with more values than [Parse] was told to accept.
	ErrTooManyValues = errors.New("too many JSON values")
	// ErrTooDeep reports a document that nests deeper than [MaxDepth].
	ErrTooDeep = fmt.Errorf("it nests deeper than the limit of %d levels", MaxDepth)
)

var trees = sync.Pool{New: func() any { return new(Tree) }}

// Parse reads exactly one JSON value made of at most maxValues values. Its errors are fit
// to show to whoever sent data. Release the tree when done with its nodes.
func Parse(data []byte, maxValues int) (*Tree, error) {
	if len(data) > math.MaxInt32 {
		return nil, ErrTooManyValues
	}
	t := trees.Get().(*Tree)
	t.data, t.nodes, t.open = data, t.nodes[:0], t.open[:0]
	err := t.index(maxValues)
	if err == nil && !Valid(data) {
		err = explain(data)
	}
	if err != nil {
		t.Release()
		return nil, err
	}
	return t, nil
}

// Root returns the document's one value.
func (t *Tree) Root() Node { return Node{t, 0} }

// Release recycles t.
func (t *Tree) Release() {
	const keep = 1 << 18 // nodes, enough for any body within the default limit
	if t.data = nil; cap(t.nodes) <= keep {
		trees.Put(t)
	}
}

// index finds the nodes of the first value, and holds it to the limits. It takes any text, but
// only for valid JSON do the nodes mean anything.
func (t *Tree) index(maxValues int) error {
	var nameStart, nameEnd int32
	wantName := false
	for at := 0; at < len(t.data); {
		if separator[t.data[at]] {
			at++
			continue
		}
		kind, after := token(t.data, at)
		start, end, count := int32(at), int32(after), int32(len(t.nodes)) //nolint:gosec // Parse bounds the length
		switch at = after; {
		case (kind == '}' || kind == ']') && len(t.open) > 0:
			closed := &t.nodes[t.open[len(t.open)-1]]
			closed.end, closed.next = end, count
			t.open = t.open[:len(t.open)-1]
		case wantName:
			nameStart, nameEnd, wantName = start, end, false
			continue
		case len(t.nodes) >= maxValues:
			return fmt.Errorf("%w: the limit is %d", ErrTooManyValues, maxValues)
		default:
			if len(t.open) > 0 {
				t.nodes[t.open[len(t.open)-1]].children++
			}
			t.nodes = append(t.nodes, node{start, end, nameStart, nameEnd, count + 1, 0, kind})
			if kind == Object || kind == Array {
				if t.open = append(t.open, count); len(t.open) > MaxDepth {
					return ErrTooDeep
				}
			}
		}
		if len(t.open) == 0 {
			break
		}
		wantName = t.nodes[t.open[len(t.open)-1]].kind == Object
	}
	return nil
}
