package input

import (
	"net/http"
	"net/url"
	"reflect"
	"strings"

	"github.com/kickgo/kickgo/internal/shape"
	"github.com/kickgo/kickgo/kick/problem"
)

// Bind fills v from r, whose decoded path parameters are params and whose body may have up
// to limit bytes. Files go to spool, which is nil if the plan has none. Its error is a problem.
func (p *Plan) Bind(v reflect.Value, r *http.Request, params []string, limit int64, spool *Spool) error {
	if v.Kind() == reflect.Pointer && v.Type() != p.Shape.Type {
		v.Set(reflect.New(p.Shape.Type))
		v = v.Elem()
	}
	states := p.Shape.States()
	var query url.Values
	if p.hasQuery && r.URL.RawQuery != "" {
		if strings.Count(r.URL.RawQuery, "&") >= maxFields {
			return problem.New(http.StatusBadRequest, "the query string has more than %d values", maxFields)
		}
		var err error
		if query, err = url.ParseQuery(r.URL.RawQuery); err != nil {
			return problem.New(http.StatusBadRequest, "the query string is not valid: %v", err)
		}
	}

	d := shape.Decoder{IgnoreUnknown: p.Open}
	for _, t := range p.texts {
		var values []string
		switch t.Source {
		case shape.Path:
			values = params[t.param : t.param+1]
		case shape.Query:
			values = query[t.Name]
		case shape.Header:
			values = r.Header[t.header]
		default:
			if err := checkCookies(r.Header); err != nil {
				return err
			}
			// A browser lists the cookie with the narrowest path first, and that one is meant.
			if cookie, err := r.Cookie(t.Name); err == nil {
				values = []string{cookie.Value}
			}
		}
		states[t.Pos] = d.Texts(t.Field, v, values)
	}
	whole, err := p.bindBody(&d, v, r, limit, spool, states)
	if err != nil {
		return err
	}
	if whole {
		d.Finish(p.Shape, v, states)
	}
	if p.checkList != nil {
		return p.finishList(d, v, query)
	}
	return d.Err()
}
