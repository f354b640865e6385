package input

import (
	"bytes"
	"errors"
	"net/http"
	"reflect"
	"strings"

	"github.com/kickgo/kickgo/internal/jsonx"
	"github.com/kickgo/kickgo/internal/shape"
	"github.com/kickgo/kickgo/kick/problem"
)

// bindBody fills what comes from the body. It reports whether the body had the form of the
// input, without which it would only confuse to list the fields that it lacks.
func (p *Plan) bindBody(d *shape.Decoder, v reflect.Value, r *http.Request, limit int64, spool *Spool, states []shape.State) (bool, error) {
	if p.Encoding == Form {
		return true, p.bindForm(d, v, r, limit, spool, states)
	}
	if p.Encoding == NoBody && (!p.hasQuery || p.Open || !mayHoldQuery(r)) {
		return true, nil
	}
	data, err := Bytes(r, limit)
	if err != nil || len(data) == 0 {
		return true, err
	}
	switch p.Encoding {
	case NoBody:
		p.refuseMisplaced(d, data, limit)
		return true, nil
	case Raw:
		p.Whole.In(v).SetBytes(data)
		states[p.Whole.Pos] = shape.Sent
		return true, nil
	}

	tree, err := parseJSON(r, data, limit)
	if err != nil {
		return false, err
	}
	defer tree.Release()
	if p.Whole != nil {
		states[p.Whole.Pos] = d.Field(p.Whole, v, tree.Root())
		return true, nil
	}
	return d.Members(p.Shape, v, tree.Root(), states), nil
}

// mayHoldQuery reports whether a body is worth a look for query fields. An upload is not, and
// must reach its handler as a stream.
func mayHoldQuery(r *http.Request) bool {
	const small = 64 << 10
	if r.ContentLength < 0 {
		media, _ := MediaType(ContentType(r.Header))
		return IsJSON(media)
	}
	return r.ContentLength > 0 && r.ContentLength <= small
}

// refuseMisplaced keeps a dry_run that was put in the body of a route without one from being
// lost in silence. Any other body is left for the handler to read, as a webhook does.
func (p *Plan) refuseMisplaced(d *shape.Decoder, data []byte, limit int64) {
	tree, err := jsonx.Parse(jsonx.TrimBOM(data), MaxValues(limit))
	if err != nil {
		return
	}
	defer tree.Release()
	if tree.Root().Kind() != jsonx.Object {
		return
	}
	for _, member := range tree.Root().Children() {
		for _, t := range p.texts {
			if t.Source == shape.Query && t.Name == string(member.Name()) {
				d.Fail(t.Name, "belongs in the query, not in the body")
			}
		}
	}
}

func parseJSON(r *http.Request, data []byte, limit int64) (*jsonx.Tree, error) {
	media, params := MediaType(ContentType(r.Header))
	if !IsJSON(media) {
		return nil, unsupported(r, JSONType)
	}
	tree, err := jsonx.Parse(jsonx.TrimBOM(data), MaxValues(limit))
	charset := strings.ToLower(params["charset"])
	switch {
	case err == nil:
		return tree, nil
	case errors.Is(err, jsonx.ErrTooManyValues):
		return nil, problem.New(http.StatusRequestEntityTooLarge, "the body holds more than %d JSON values", MaxValues(limit))
	case errors.Is(err, jsonx.ErrTooDeep):
		return nil, problem.New(http.StatusBadRequest, "the body nests deeper than the limit of %d levels", jsonx.MaxDepth)
	case r.Header.Get("Content-Encoding") != "":
		return nil, problem.New(http.StatusUnsupportedMediaType, "the body is compressed; send it without Content-Encoding")
	case charset != "" && charset != "utf-8", bytes.HasPrefix(data, []byte("\xff\xfe")), bytes.HasPrefix(data, []byte("\xfe\xff")):
		return nil, problem.New(http.StatusUnsupportedMediaType, "the body is not in UTF-8, which JSON must be; save or send it as UTF-8")
	}
	return nil, problem.New(http.StatusBadRequest, "the body is not valid JSON: %v", err)
}
