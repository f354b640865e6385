package jsonx

import "sync"

// A Buffer is recycled room in which to build a document.
type Buffer struct{ Bytes []byte }

// keepBytes is the size of the largest document that a pool holds on to: by default, the largest
// result of a tool, which is there both as text and as structure.
const keepBytes = 10 << 20

var buffers = sync.Pool{New: func() any { return &Buffer{make([]byte, 0, 1024)} }}

// NewBuffer returns an empty buffer.
func NewBuffer() *Buffer { return buffers.Get().(*Buffer) }

func (b *Buffer) Write(p []byte) (int, error) {
	b.Bytes = append(b.Bytes, p...)
	return len(p), nil
}

// Release recycles b. Nothing may refer to its bytes afterwards.
func (b *Buffer) Release() {
	if cap(b.Bytes) <= keepBytes {
		b.Bytes = b.Bytes[:0]
		buffers.Put(b)
	}
}
