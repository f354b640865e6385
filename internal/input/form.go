package input

import (
	"bytes"
	"net/http"
	"net/url"
	"reflect"
	"slices"

	"github.com/kickgo/kickgo/internal/jsonx"
	"github.com/kickgo/kickgo/internal/shape"
	"github.com/kickgo/kickgo/kick/problem"
)

// A form is what a body has for each form field, by name.
type form struct {
	texts url.Values
	files map[string][]shape.File
}

// bindForm skips unknown fields, since browsers add their own: buttons and CSRF tokens.
func (p *Plan) bindForm(d *shape.Decoder, v reflect.Value, r *http.Request, limit int64, spool *Spool, states []shape.State) error {
	sent, err := p.readForm(r, limit, spool)
	if err != nil {
		return err
	}
	for _, f := range p.Shape.Fields {
		switch texts, files := sent.texts[f.Name], sent.files[f.Name]; {
		case f.Source != shape.Form:
		case f.Files == nil && len(files) > 0:
			d.Fail(f.Name, "must be text, not a file")
			states[f.Pos] = shape.Refused
		case f.Files == nil:
			states[f.Pos] = d.Texts(f, v, texts)
		case slices.ContainsFunc(texts, func(text string) bool { return text != "" }):
			d.Fail(f.Name, "must be a file in a "+MultipartType+" body, not text")
			states[f.Pos] = shape.Refused
		default:
			states[f.Pos] = d.Files(f, v, files)
		}
	}
	return nil
}

func (p *Plan) readForm(r *http.Request, limit int64, spool *Spool) (form, error) {
	media, params := MediaType(ContentType(r.Header))
	want := FormType
	if p.HasFiles {
		if want = MultipartType; media == MultipartType && r.ContentLength != 0 {
			return p.readParts(r, params["boundary"], limit, TextLimit, spool)
		}
		if media != FormType && r.ContentLength > 0 {
			return form{}, unsupported(r, want)
		}
		if limit = min(limit, TextLimit); r.Body != nil && r.Body != http.NoBody {
			bodyOf(r, limit).narrow(limit)
		}
	}
	data, err := Bytes(r, limit)
	if err != nil || len(data) == 0 {
		return form{}, err
	}
	switch data = jsonx.TrimBOM(data); {
	case media == MultipartType:
		return p.readParts(r, params["boundary"], limit, limit, spool)
	case media != FormType:
		return form{}, unsupported(r, want)
	case jsonx.KindOf(data) == jsonx.Object && jsonx.Valid(data):
		return form{}, problem.New(http.StatusUnsupportedMediaType, "the body is JSON, but this route takes a form: name=value&name=value")
	}
	if bytes.Count(data, []byte("&")) >= maxFields {
		return form{}, tooManyFields()
	}
	texts, err := url.ParseQuery(string(data))
	if err != nil {
		return form{}, invalidForm(err)
	}
	return form{texts: texts}, nil
}

func invalidForm(err error) error {
	return problem.New(http.StatusBadRequest, "the form is not valid: %s", shape.Clip(err.Error()))
}
