package input

import (
	"errors"
	"io"
	"net/http"
	"os"
	"slices"

	"github.com/kickgo/kickgo/kick/problem"
)

// A Body is a request body with a size limit. It streams until someone asks for its bytes;
// from then on it serves them from memory, so that a guard and a handler can both read it.
type Body struct {
	source io.ReadCloser // nil once data holds everything
	limit  int64
	read   int64 // by Read
	data   []byte
	err    error
}

// Limit makes b a view of source that fails past limit bytes.
func (b *Body) Limit(source io.ReadCloser, limit int64) { *b = Body{source: source, limit: limit} }

// Hold makes b a body of data.
func (b *Body) Hold(data []byte) { *b = Body{data: data} }

func (b *Body) Read(p []byte) (n int, err error) {
	switch {
	case b.err != nil:
		return 0, b.err
	case b.source != nil:
		n, err = b.source.Read(p)
	case b.read >= int64(len(b.data)):
		return 0, io.EOF
	default:
		n = copy(p, b.data[b.read:])
	}
	if b.read += int64(n); b.source != nil && b.read > b.limit {
		b.err = &http.MaxBytesError{Limit: b.limit}
		return n - int(b.read-b.limit), b.err
	}
	return n, err
}

// Close closes the source.
func (b *Body) Close() error {
	if b.source == nil {
		return nil
	}
	return b.source.Close()
}

// Bytes returns the whole body of r, and leaves r able to be read from its start.
func Bytes(r *http.Request, limit int64) ([]byte, error) {
	if r.Body == nil || r.Body == http.NoBody {
		return nil, nil
	}
	b := bodyOf(r, limit)
	if b.source != nil && b.err == nil {
		if b.read > 0 {
			return nil, errRead
		}
		b.fill(r.ContentLength)
	}
	if b.err != nil {
		return nil, explain(b.err)
	}
	if b.read > 0 {
		b.read = 0
	}
	return b.data, nil
}

var errRead = errors.New("the request's body has already been read as a stream")

func bodyOf(r *http.Request, limit int64) *Body {
	b, ours := r.Body.(*Body)
	if !ours { // middleware has put in its own, which may be longer than what came
		b = &Body{source: r.Body, limit: limit}
		r.Body = b
	}
	return b
}

// narrow lowers the limit on what has yet to arrive.
func (b *Body) narrow(limit int64) { b.limit = min(b.limit, limit) }

// A watched body remembers why it failed, which a parser that reads it would obscure.
type watched struct {
	*Body
	err error
}

func (w *watched) Read(p []byte) (int, error) {
	n, err := w.Body.Read(p)
	if err != nil && !errors.Is(err, io.EOF) {
		w.err = err
	}
	return n, err
}

// stream returns the body of r from its start, without holding more of it than is held already.
func stream(r *http.Request, limit int64) (*watched, error) {
	b := bodyOf(r, limit)
	if b.source == nil {
		return &watched{Body: &Body{data: b.data}}, nil
	}
	if b.read > 0 {
		return nil, errRead
	}
	return &watched{Body: b}, nil
}

func (b *Body) fill(declared int64) {
	// A declared length is believed only so far, so that a header alone reserves little.
	const unknown, believed = 512, 64 << 10
	if declared <= 0 {
		declared = unknown
	}
	first := declared
	for first > believed {
		first /= 4 // so that growing fourfold ends at the declared length, and not just short of it
	}
	data := make([]byte, 0, first+1)
	for {
		n, err := b.Read(data[len(data):cap(data)])
		switch data = data[:len(data)+n]; {
		case errors.Is(err, io.EOF):
			b.Hold(data)
			return
		case err != nil:
			b.err = err
			return
		case len(data) < cap(data):
		case declared >= int64(len(data)):
			data = slices.Grow(data, int(min(declared-int64(len(data))+1, 3*int64(len(data)))))
		default:
			data = slices.Grow(data, len(data))
		}
	}
}

func explain(err error) error {
	if over, ok := errors.AsType[*http.MaxBytesError](err); ok {
		return TooLarge(over.Limit)
	}
	p := problem.New(http.StatusBadRequest, "the body ended before it was complete")
	if errors.Is(err, os.ErrDeadlineExceeded) {
		p = problem.New(http.StatusRequestTimeout, "the body took too long to arrive")
	}
	p.Cause = err
	return p
}
