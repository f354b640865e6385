// Package input binds a request to a route's input type, by a plan made at boot.
package input

import (
	"errors"
	"net/http"
	"reflect"
	"slices"

	"github.com/kickgo/kickgo/internal/boot"
	"github.com/kickgo/kickgo/internal/rules"
	"github.com/kickgo/kickgo/internal/shape"
	"github.com/kickgo/kickgo/internal/suggest"
)

// Encoding is the form in which a route takes its body.
type Encoding uint8

// The encodings.
const (
	NoBody Encoding = iota
	JSON
	Form
	Raw // the bytes themselves, of any media type
)

// A Plan says where each field of an input comes from.
type Plan struct {
	Shape    *shape.Shape
	Encoding Encoding
	Whole    *shape.Field // the field that takes the whole body, or nil
	Open     bool         // unknown members are skipped, not refused
	HasFiles bool         // the form has a field that takes files

	forms    map[string]*shape.Field
	texts    []text
	hasQuery bool

	checkList func(*shape.Decoder, reflect.Value) // nil unless the input is a list's
}

// A text is a field that is filled from the path, the query, a header or a cookie.
type text struct {
	*shape.Field
	param  int    // position in the route's pattern
	header string // canonical name
}

// Compile plans the input t of a route with the given method and path parameters.
func Compile(t reflect.Type, method string, params []string, open bool, engine *rules.Engine) (*Plan, error) {
	s, err := shape.Request(t, engine)
	p := &Plan{Shape: s, Open: open}
	faults := []error{err, p.planList()}
	var body *shape.Field
	for _, f := range s.Fields {
		switch f.Source {
		case shape.Member, shape.Body, shape.Form:
			faults = append(faults, p.addBody(f, body, method))
			body = f
		default:
			faults = append(faults, p.addText(f, params))
		}
	}
	return p, errors.Join(faults...)
}

func (p *Plan) addText(f *shape.Field, params []string) error {
	t := text{Field: f, param: slices.Index(params, f.Name), header: http.CanonicalHeaderKey(f.Name)}
	p.texts, p.hasQuery = append(p.texts, t), p.hasQuery || f.Source == shape.Query
	switch {
	case f.Source == shape.Header && t.header == "Host":
		return boot.Faultf("field %s takes the Host header, which net/http keeps apart from the others", f.GoName).
			Fixf("read routing.ClientOf(ctx).Host, which also heeds trusted proxies")
	case f.Source != shape.Path:
	case t.param < 0:
		fault := boot.Faultf("field %s takes the path parameter %q, which the pattern lacks", f.GoName, f.Name)
		if fault.Fix = suggest.Hint(f.Name, params); fault.Fix == "" {
			fault.Fix = "add /:" + f.Name + " to the path"
		}
		return fault
	case f.Default != nil:
		return boot.Faultf("field %s has a default, but a path parameter is never absent", f.GoName)
	}
	return nil
}

func (p *Plan) addBody(f, previous *shape.Field, method string) error {
	switch p.Encoding = JSON; f.Source {
	case shape.Form:
		if p.forms == nil {
			p.forms = map[string]*shape.Field{}
		}
		p.Encoding, p.forms[f.Name], p.HasFiles = Form, f, p.HasFiles || f.Files != nil
	case shape.Body:
		if p.Whole = f; f.Shape.Kind == shape.Bytes {
			p.Encoding = Raw
		}
	}
	switch {
	case method == http.MethodGet || method == http.MethodHead:
		return boot.Faultf("field %s is part of the body, which a %s does not have", f.GoName, method).
			Fixf(`give it a query or path tag, or leave it out with json:"-"`)
	case previous != nil && (previous.Source != f.Source || f.Source == shape.Body):
		return boot.Faultf("field %s (%s) and field %s (%s) cannot share the body", previous.GoName, previous.Source, f.GoName, f.Source).
			Fixf("a body is json members, form fields, or one body field")
	case method == http.MethodPatch:
		if defaulted := firstDefault(f, map[*shape.Field]bool{}); defaulted != nil {
			return boot.Faultf("field %s has a default, which would overwrite the stored value whenever a PATCH leaves it out", defaulted.GoName).
				Fixf("drop the default, and make the field a pointer")
		}
	}
	return nil
}

// Fits refuses a limit on files that a body of up to limit bytes could never reach.
func (p *Plan) Fits(limit int64) error {
	var faults []error
	for _, f := range p.Shape.Fields {
		if f.Files != nil && f.Files.Size > limit {
			faults = append(faults, boot.Faultf("field %s takes files of %s, but the route's body limit is %d bytes", f.GoName, f.Files.SizeText, limit).
				Fixf("add a routing.BodyLimit with room for all its files and the form around them"))
		}
	}
	return errors.Join(faults...)
}

// firstDefault finds a default in f, or in the structs that are patched through it.
// Lists and maps are replaced whole, so defaults inside them do no harm.
func firstDefault(f *shape.Field, seen map[*shape.Field]bool) *shape.Field {
	if f.Default != nil {
		return f
	}
	seen[f] = true
	for _, inner := range f.Shape.Value().Fields {
		if !seen[inner] {
			if found := firstDefault(inner, seen); found != nil {
				return found
			}
		}
	}
	return nil
}
