package jsonx

import (
	"bytes"
	"iter"

	"github.com/goccy/go-json/jsontext"
)

// Kind is the sort of a JSON value.
type Kind byte

// The kinds of JSON value.
const (
	Null   Kind = 'n'
	False  Kind = 'f'
	True   Kind = 't'
	String Kind = '"'
	Number Kind = '0'
	Object Kind = '{'
	Array  Kind = '['
)

// KindOf returns the kind of valid JSON, or 0 if there is none.
func KindOf(data []byte) Kind { return Kind(Raw(data).Kind()) }

// A Node is one value in a [Tree].
type Node struct {
	tree  *Tree
	index int32
}

// Kind returns the sort of value that n is.
func (n Node) Kind() Kind { return n.tree.nodes[n.index].kind }

// Len returns how many members or elements n has.
func (n Node) Len() int { return int(n.tree.nodes[n.index].children) }

// Raw returns n as it was written. The bytes belong to the document.
func (n Node) Raw() []byte {
	v := &n.tree.nodes[n.index]
	return n.tree.data[v.start:v.end:v.end]
}

// Text returns the content of a string, and any other value as it was written.
// The bytes may belong to the document.
func (n Node) Text() []byte {
	if n.Kind() == String {
		return unquote(n.Raw())
	}
	return n.Raw()
}

// RawName returns the quoted name of a member, as it was written.
func (n Node) RawName() []byte {
	v := &n.tree.nodes[n.index]
	return n.tree.data[v.nameStart:v.nameEnd]
}

// Name returns the name of a member. The bytes may belong to the document.
func (n Node) Name() []byte { return unquote(n.RawName()) }

// Children yields an object's members or an array's elements, with their positions.
func (n Node) Children() iter.Seq2[int, Node] {
	return func(yield func(int, Node) bool) {
		nodes := n.tree.nodes
		for i, at := 0, n.index+1; at < nodes[n.index].next; i, at = i+1, nodes[at].next {
			if !yield(i, Node{n.tree, at}) {
				return
			}
		}
	}
}

func unquote(quoted []byte) []byte {
	if bytes.IndexByte(quoted, '\\') < 0 {
		return quoted[1 : len(quoted)-1 : len(quoted)-1]
	}
	text, _ := jsontext.AppendUnquote(make([]byte, 0, len(quoted)), quoted) // Parse has checked it
	return text
}
