package input

import (
	"cmp"
	"errors"
	"fmt"
	"io"
	"math"
	"mime"
	"mime/multipart"
	"net/http"
	"net/url"
	"strings"
	"sync"

	"github.com/gabriel-vasile/mimetype"

	"github.com/kickgo/kickgo/internal/filename"
	"github.com/kickgo/kickgo/internal/shape"
	"github.com/kickgo/kickgo/kick/problem"
)

// sniffed is how many of a file's first bytes decide its type.
const sniffed = 4 << 10

var chunks = sync.Pool{New: func() any { return new([64 << 10]byte) }}

// A partReader reads one multipart body, and stops at the first limit that it passes.
type partReader struct {
	form
	spool  *Spool
	room   int64 // for more text
	chunk  []byte
	stored int // files
}

func (p *Plan) readParts(r *http.Request, boundary string, limit, textRoom int64, spool *Spool) (form, error) {
	body, err := stream(r, limit)
	if err != nil {
		return form{}, err
	}
	chunk := chunks.Get().(*[64 << 10]byte)
	defer chunks.Put(chunk)
	in := partReader{form{url.Values{}, map[string][]shape.File{}}, spool, textRoom, chunk[:], 0}
	// The reader would take a body that stops after any boundary for a whole one.
	parts := multipart.NewReader(io.MultiReader(body, strings.NewReader("\r\n"), unfinished{}), boundary)
	for count := 0; err == nil; count++ {
		var part *multipart.Part
		switch part, err = parts.NextPart(); {
		case errors.Is(err, multipart.ErrMessageTooLarge):
			err = problem.New(http.StatusRequestEntityTooLarge, "the headers of a part are over the limit of 10 MiB or 10000 lines")
		case err == nil:
			if err = in.read(part, p.forms[part.FormName()]); err == nil && count-in.stored >= maxFields {
				err = tooManyFields()
			}
		}
	}
	if err == io.EOF { //nolint:errorlint // only the bare one means the last boundary
		_, err = io.Copy(io.Discard, body) // net/http watches for a hang-up only from the body's end
	}
	_, refused := problem.From(err)
	switch {
	case body.err != nil:
		return form{}, explain(body.err)
	case err == nil || refused:
		return in.form, err
	}
	return form{}, invalidForm(err)
}

type unfinished struct{}

func (unfinished) Read([]byte) (int, error) { return 0, errors.New("it ends before its last boundary") }

// read takes in a part for f, which is nil if the input has no such field.
func (in *partReader) read(part *multipart.Part, f *shape.Field) error {
	if f == nil {
		return nil
	}
	_, params, _ := mime.ParseMediaType(part.Header.Get("Content-Disposition")) // it has given the field's name
	name, named := params["filename"]
	switch {
	case f.Files != nil && (named || part.Header.Get("Content-Type") != ""):
		return in.readFile(part, f, name, named)
	case name != "":
		in.files[f.Name] = make([]shape.File, 1) // it is enough to know that one came
		return nil
	}
	text, err := io.ReadAll(io.LimitReader(part, min(in.room, math.MaxInt64-1)+1))
	if in.room -= int64(len(text)); in.room < 0 {
		return refuse(http.StatusRequestEntityTooLarge, f.Name, fmt.Sprintf("takes the form's text over the limit of %d bytes", TextLimit))
	}
	in.texts[f.Name] = append(in.texts[f.Name], string(text))
	return err
}

func (in *partReader) readFile(part io.Reader, f *shape.Field, name string, named bool) error {
	head, err := fill(part, in.chunk[:sniffed])
	if err != nil || len(head) == 0 && named && name == "" { // as a browser sends an input with no file chosen
		return err
	}
	limits, label := f.Files, f.Name
	if f.Shape.Kind == shape.List {
		label = fmt.Sprintf("%s[%d]", f.Name, len(in.files[f.Name]))
	}
	if len(in.files[f.Name]) == limits.Count {
		message := fmt.Sprintf("must have at most %d files", limits.Count)
		if limits.Count == 1 {
			message = "must be one file, not several"
		}
		return refuse(http.StatusUnprocessableEntity, f.Name, message)
	}
	kind := mimetype.Detect(head)
	media, _, _ := strings.Cut(kind.String(), ";")
	if !limits.Admits(kind) {
		return refuse(http.StatusUnsupportedMediaType, label, limits.TypeMessage()+", but its content is "+media)
	}

	start := in.spool.size
	for data := head; len(data) > 0; {
		if limits.Size > 0 && in.spool.size-start+int64(len(data)) > limits.Size {
			return refuse(http.StatusRequestEntityTooLarge, label, limits.SizeMessage())
		}
		if _, err := in.spool.Write(data); err != nil {
			return &problem.Problem{Status: http.StatusInternalServerError, Cause: fmt.Errorf("storing an upload: %w", err)}
		}
		if data, err = fill(part, in.chunk); err != nil {
			return err
		}
	}
	size := in.spool.size - start
	in.stored++
	in.files[f.Name] = append(in.files[f.Name], shape.File{
		Name: cmp.Or(filename.Safe(name), "upload"+kind.Extension()), ContentType: media,
		Size: size, Content: io.NewSectionReader(in.spool, start, size),
	})
	return nil
}

// fill reads until buffer is full or r ends. Unlike io.ReadFull, it tells a short file from a cut one.
func fill(r io.Reader, buffer []byte) ([]byte, error) {
	for size := 0; size < len(buffer); {
		n, err := r.Read(buffer[size:])
		if size += n; err == io.EOF {
			return buffer[:size], nil
		} else if err != nil {
			return nil, err
		}
	}
	return buffer, nil
}

func refuse(status int, field, message string) error {
	p := problem.Invalid(problem.FieldError{Field: field, Message: message})
	p.Status, p.Title = status, http.StatusText(status)
	return p
}
