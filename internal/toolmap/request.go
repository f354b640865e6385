package toolmap

import (
	"errors"
	"math"
	"net/http"
	"net/url"
	"slices"

	"golang.org/x/net/http/httpguts"

	"github.com/kickgo/kickgo/internal/input"
	"github.com/kickgo/kickgo/internal/jsonx"
	"github.com/kickgo/kickgo/internal/pipeline"
	"github.com/kickgo/kickgo/internal/shape"
	"github.com/kickgo/kickgo/kick/problem"
)

var (
	jsonType  = []string{input.JSONType}
	formType  = []string{input.FormType}
	bytesType = []string{"application/octet-stream"}
)

// A builder puts a call's arguments where the route looks for them.
type builder struct {
	*Action
	url    url.URL
	header http.Header
	faults shape.Decoder
	params []string
	query  []byte
	body   []byte // an open object, unless one argument is the whole body
	isSet  bool   // that argument has come
	clear  []string
	files  []file
}

// build fills in's URL, body and headers from arguments. Its error is a problem.
func (a *Action) build(arguments []byte, in *pipeline.Inner) error {
	if len(arguments) == 0 || jsonx.KindOf(arguments) == jsonx.Null {
		arguments = []byte("{}")
	}
	most := input.MaxValues(a.Route.BodyLimit)
	tree, err := jsonx.Parse(arguments, most)
	if errors.Is(err, jsonx.ErrTooManyValues) {
		return problem.New(http.StatusRequestEntityTooLarge, "the arguments hold more than %d JSON values", most)
	} else if err != nil {
		return problem.New(http.StatusBadRequest, "the arguments are not valid JSON: %v", err)
	}
	defer tree.Release()
	root := tree.Root()
	if root.Kind() != jsonx.Object {
		return problem.New(http.StatusBadRequest, "the arguments must be a JSON object")
	}

	b := builder{Action: a, header: in.Header}
	if len(a.Route.Params) > 0 {
		b.params = make([]string, len(a.Route.Params))
	}
	if a.encoding == input.JSON {
		b.body = append(make([]byte, 0, len(arguments)), '{')
	}
	if len(a.clearable) > 0 {
		b.readClear(root)
	}
	for _, n := range root.Children() {
		if b.faults.Full() {
			break
		}
		b.place(n)
	}
	b.setURL()
	if err := b.faults.Err(); err != nil {
		return err
	}
	if a.given != nil {
		if err := a.checkGiven(root); err != nil {
			return err
		}
	}
	b.setBody()
	in.URL, in.Body = b.url, b.body
	return nil
}

func (b *builder) place(n jsonx.Node) {
	arg := b.byName[string(n.Name())]
	var s *shape.Shape
	if arg != nil && arg.Field != nil {
		s = arg.Field.Shape
	}
	switch {
	case arg == nil:
		b.placeUnknown(n)
	case absent(s, n), slices.Contains(b.clear, arg.Name): // readClear has refused a value beside it
	case s != nil && arg.Field.Files != nil:
		b.placeFiles(arg, n)
	case arg.Source == shape.Member:
		var inner []string
		inner, b.clear = below(b.clear, arg.Name)
		b.body = tidy(member(b.body, arg.Wire), s, n, inner)
	case arg.Source != shape.Body:
		b.placeText(arg, s, n)
	case b.encoding == input.JSON:
		b.body, b.isSet = tidy(b.body[:0], s, n, nil), true
	default:
		var ok bool
		if b.body, ok = decodeFile(n); !ok {
			b.faults.Fail(arg.Name, "must be a base64 string")
		}
	}
}

func (b *builder) placeUnknown(n jsonx.Node) {
	name := string(n.Name())
	switch {
	case name == clearName && len(b.clearable) > 0:
	case !b.leftover && !b.Route.Plan.Open:
		b.faults.Fail(shape.Clip(name), shape.Unknown("argument", name, b.Names()))
	case !b.leftover || absentGiven(b.property(name), n):
	case b.Route.Plan == nil && !b.sendsBody():
		b.placeText(&Argument{Name: name, Wire: name, Source: shape.Query}, nil, n)
	default:
		b.body = tidyGiven(member(b.body, name), b.property(name), n)
	}
}

// placeText handles an argument that travels as text, once for each item of a list.
// S is nil if no field takes it.
func (b *builder) placeText(arg *Argument, s *shape.Shape, n jsonx.Node) {
	scalar := n.Kind() != jsonx.Array && n.Kind() != jsonx.Object
	nested := s != nil && s.Value().Kind >= shape.List
	var tidied []byte
	switch {
	case scalar && !nested && (s != nil || b.given == nil):
		b.setText(arg, string(n.Text()))
		return
	case !scalar && (s != nil && !nested && s.Value().Kind != shape.Any && s.Value().Kind != shape.Custom || s == nil && arg.Source == shape.Path):
		b.faults.Fail(arg.Name, "must be a single value, not an array or an object")
		return
	case s == nil:
		tidied = tidyGiven(nil, b.property(arg.Name), n)
	default:
		tidied = tidy(nil, s, n, nil)
	}
	tree, err := jsonx.Parse(tidied, math.MaxInt)
	if err != nil {
		b.faults.Fail(arg.Name, "is not valid JSON: "+err.Error())
		return
	}
	defer tree.Release()
	if n = tree.Root(); s != nil && n.Kind() == jsonx.String && s.Value().JoinsNumbers(string(n.Text())) {
		b.faults.Fail(arg.Name, "must be an array, not a string") // the route's advice would be for a URL
		return
	}
	if n.Kind() != jsonx.Array || s != nil && s.Value().Kind != shape.List {
		b.setText(arg, string(n.Text()))
		return
	}
	if arg.Source == shape.Path && n.Len() != 1 {
		b.faults.Fail(arg.Name, "must have exactly one item")
		return
	}
	for _, item := range n.Children() {
		kind := item.Kind()
		if kind == jsonx.Null || s != nil && s.Value().Elem.Value().Kind == shape.String && (kind == jsonx.Array || kind == jsonx.Object) {
			b.faults.Fail(arg.Name, "has an item that is null or of the wrong type")
			return
		}
		b.setText(arg, string(item.Text()))
	}
}

func (b *builder) setText(arg *Argument, text string) {
	switch arg.Source {
	case shape.Path:
		b.params[arg.param] = text
	case shape.Query:
		b.query = appendPair(b.query, arg.Wire, text)
	case shape.Form:
		b.body = appendPair(b.body, arg.Wire, text)
	default:
		if !httpguts.ValidHeaderFieldValue(text) {
			b.faults.Fail(arg.Name, "must be one line of text")
		}
		b.header.Add(arg.Wire, text)
	}
}

func appendPair(dst []byte, name, value string) []byte {
	if len(dst) > 0 {
		dst = append(dst, '&')
	}
	return append(append(append(dst, url.QueryEscape(name)...), '='), url.QueryEscape(value)...)
}

func (b *builder) setBody() {
	contentType := jsonType
	switch {
	case b.files != nil:
		contentType = b.attachFiles()
	case b.encoding == input.Form:
		contentType = formType
	case b.encoding == input.Raw:
		if contentType = b.header["Content-Type"]; contentType == nil { // an upload's can be an argument
			contentType = bytesType
		}
	case b.encoding == input.NoBody || b.isSet:
	default:
		for _, arg := range b.Arguments {
			if len(b.clear) > 0 {
				b.body, b.clear = appendCleared(b.body, arg.Name, arg.Wire, b.clear)
			}
		}
		if b.body = append(b.body, '}'); len(b.body) == len("{}") && !b.wantsEmptyObject() {
			b.body = nil
		}
	}
	if len(b.body) > 0 {
		b.header["Content-Type"] = contentType
	}
}

// wantsEmptyObject reports whether a call with nothing for the body sends {}, not nothing.
func (a *Action) wantsEmptyObject() bool {
	if plan := a.Route.Plan; plan != nil {
		return a.leftover || a.whole != nil && (plan.Whole == nil || plan.Whole.Required)
	}
	return a.sendsBody()
}

// sendsBody is the rule for raw handlers, which declare nothing: the verb decides whether
// arguments go in the body or in the query.
func (a *Action) sendsBody() bool {
	return a.Route.Method != http.MethodGet && a.Route.Method != http.MethodDelete && a.Route.Method != http.MethodHead
}
