package toolmap

import (
	"bytes"
	"encoding/base64"
	"fmt"
	"io"
	"math"
	"mime"
	"mime/multipart"
	"net/textproto"
	"net/url"

	"github.com/kickgo/kickgo/internal/input"
	"github.com/kickgo/kickgo/internal/jsonx"
	"github.com/kickgo/kickgo/internal/shape"
)

// A file is an argument that travels as a part of a multipart form.
type file struct {
	field string
	data  []byte
}

// placeFiles takes an argument that is one file as base64, or a list of them.
func (b *builder) placeFiles(arg *Argument, n jsonx.Node) {
	many := arg.Field.Shape.Kind == shape.List
	if many && n.Kind() == jsonx.String && bytes.HasPrefix(n.Text(), []byte("[")) {
		if tree, err := jsonx.Parse(n.Text(), math.MaxUint16); err == nil {
			defer tree.Release()
			n = tree.Root()
		}
	}
	if !many || n.Kind() != jsonx.Array {
		b.placeFile(arg, arg.Name, n)
		return
	}
	for i, item := range n.Children() {
		b.placeFile(arg, fmt.Sprintf("%s[%d]", arg.Name, i), item)
	}
}

func (b *builder) placeFile(arg *Argument, label string, n jsonx.Node) {
	if data, ok := decodeFile(n); ok {
		b.files = append(b.files, file{arg.Wire, data})
	} else {
		b.faults.Fail(label, "must be the file's bytes as a base64 string")
	}
}

// decodeFile also takes a data: URL, the URL alphabet and missing padding, as each has only one reading.
func decodeFile(n jsonx.Node) (data []byte, ok bool) {
	text := bytes.TrimSpace(n.Text())
	if bytes.HasPrefix(text, []byte("data:")) {
		if _, encoded, ok := bytes.Cut(text, []byte(";base64,")); ok {
			text = encoded
		}
	}
	text = bytes.TrimRight(text, "=\r\n")
	data, err := base64.RawStdEncoding.AppendDecode(nil, text)
	if err != nil {
		data, err = base64.RawURLEncoding.AppendDecode(nil, text)
	}
	return data, err == nil && n.Kind() == jsonx.String
}

// attachFiles turns the URL-encoded body into a multipart one with the files, and returns its type.
func (b *builder) attachFiles() []string {
	const partOverhead = 256
	size := len(b.body) + partOverhead
	for _, f := range b.files {
		size += len(f.data) + partOverhead
	}
	body := bytes.NewBuffer(make([]byte, 0, size))
	form := multipart.NewWriter(body)
	add := func(field string, header textproto.MIMEHeader) io.Writer {
		header.Set("Content-Disposition", mime.FormatMediaType("form-data", map[string]string{"name": field}))
		part, _ := form.CreatePart(header) // writing to memory cannot fail, here or below
		return part
	}
	for pair := range bytes.FieldsFuncSeq(b.body, func(r rune) bool { return r == '&' }) {
		texts, _ := url.ParseQuery(string(pair)) // appendPair wrote it
		for field := range texts {
			_, _ = io.WriteString(add(field, textproto.MIMEHeader{}), texts.Get(field))
		}
	}
	for _, f := range b.files {
		_, _ = add(f.field, textproto.MIMEHeader{"Content-Type": bytesType}).Write(f.data)
	}
	_ = form.Close()
	b.body = body.Bytes()
	return []string{form.FormDataContentType()}
}

// fileBytes lowers a body limit to what the declared files and their form can fill, since a
// call is held in memory whole.
func (a *Action) fileBytes(limit int64) int64 {
	total := int64(input.TextLimit)
	for _, arg := range a.Arguments {
		if arg.Field == nil || arg.Field.Files == nil {
			continue
		}
		if arg.Field.Files.Size == 0 {
			return limit
		}
		total = min(limit, total+min(limit, arg.Field.Files.Size)*int64(arg.Field.Files.Count))
	}
	return min(limit, total)
}
