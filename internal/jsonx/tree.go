package jsonx

import (
	"bytes"
	"errors"
	"fmt"
	"io"
	"math"
	"regexp"
	"slices"
	"sync"

	"github.com/goccy/go-json/jsontext"
)

// A Tree is a parsed document. It refers to the bytes that it was parsed from.
type Tree struct {
	data  []byte
	nodes []node // in document order, so a node's descendants follow it
	open  []int32

	input   bytes.Buffer
	decoder jsontext.Decoder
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
	t.input = *bytes.NewBuffer(data)
	t.decoder.Reset(&t.input)
	if err := t.read(maxValues); err != nil {
		t.Release()
		return nil, err
	}
	return t, nil
}

// Root returns the document's one value.
func (t *Tree) Root() Node { return Node{t, 0} }

// Release recycles t.
func (t *Tree) Release() {
	const keep, keepText = 1 << 18, 4 << 20 // nodes and bytes, enough for any body within the default limit
	// A tree in the pool still refers to its document.
	if cap(t.nodes) <= keep && cap(t.data) <= keepText {
		trees.Put(t)
	}
}

func (t *Tree) read(maxValues int) error {
	var end, nameStart, nameEnd int32
	wantName := false
	for {
		token, err := t.decoder.ReadToken()
		if err != nil {
			return t.explain(err)
		}
		start := end
		for separator[t.data[start]] {
			start++
		}
		end = int32(t.decoder.InputOffset()) //nolint:gosec // Parse bounds the length
		count := int32(len(t.nodes))         //nolint:gosec // and so the number of nodes

		switch kind := Kind(token.Kind()); {
		case kind == '}' || kind == ']':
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
			if len(t.nodes) == cap(t.nodes) {
				t.nodes = slices.Grow(t.nodes, len(t.nodes)) // append would add only a quarter
			}
			t.nodes = append(t.nodes, node{start, end, nameStart, nameEnd, count + 1, 0, kind})
			if kind == Object || kind == Array {
				if t.open = append(t.open, count); len(t.open) > MaxDepth {
					return ErrTooDeep
				}
			}
		}
		if len(t.open) == 0 {
			if rest := bytes.TrimLeft(t.data[end:], " \t\r\n"); len(rest) > 0 {
				return t.errorAt(len(t.data)-len(rest), "unexpected text after the value")
			}
			return nil
		}
		wantName = t.nodes[t.open[len(t.open)-1]].kind == Object
	}
}

// separator marks the bytes that may stand between two tokens.
var separator = [256]bool{' ': true, '\t': true, '\r': true, '\n': true, ',': true, ':': true}

var trailingComma = regexp.MustCompile(`^,\s*[]}]`)

func (t *Tree) explain(err error) error {
	syntax, ok := errors.AsType[*jsontext.SyntacticError](err)
	switch {
	case !ok || errors.Is(err, io.ErrUnexpectedEOF):
		return t.errorAt(len(t.data), "it ends too early")
	case errors.Is(err, jsontext.ErrDuplicateName):
		return t.errorAt(int(syntax.ByteOffset), fmt.Sprintf("the name %.64q appears twice", syntax.JSONPointer.LastToken()))
	case trailingComma.Match(t.data[min(int(syntax.ByteOffset), len(t.data)):]):
		return t.errorAt(int(syntax.ByteOffset), "a comma cannot come before a closing bracket")
	}
	return t.errorAt(int(syntax.ByteOffset), syntax.Err.Error())
}

func (t *Tree) errorAt(offset int, cause string) error {
	before := t.data[:min(offset, len(t.data))]
	line, column := 1+bytes.Count(before, []byte("\n")), len(before)-bytes.LastIndexByte(before, '\n')
	return fmt.Errorf("%s (line %d, column %d)", cause, line, column)
}
