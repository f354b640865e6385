package toolmap

import (
	"encoding/json"
	"fmt"
	"math"
	"net/http"
	"reflect"

	"github.com/kickgo/kickgo/internal/jsonx"
	"github.com/kickgo/kickgo/internal/rules"
	"github.com/kickgo/kickgo/internal/schema"
	"github.com/kickgo/kickgo/internal/shape"
	"github.com/kickgo/kickgo/kick/problem"
)

// An Answer is a struct that a model fills in, as it would a tool's arguments.
type Answer struct {
	Schema []byte
	shape  *shape.Shape
}

// NewAnswer plans the type t.
func NewAnswer(t reflect.Type, engine *rules.Engine) (*Answer, error) {
	s, err := shape.Input(t, engine)
	if err != nil {
		return nil, err
	}
	if s.Kind != shape.Struct {
		return nil, fmt.Errorf("it is not a struct: make it a field of one, such as struct{ Value %s }", t)
	}
	w := &schema.Writer{}
	root := w.Object()
	for _, f := range s.Fields {
		schema.Add(root, f.Name, w.Field(f), f.Required)
	}
	text, err := json.Marshal(root)
	return &Answer{Schema: text, shape: s}, err
}

// Decode tidies text, fills v from it and checks its rules. Its error is a problem.
func (a *Answer) Decode(text []byte, v reflect.Value) error {
	written, err := jsonx.Parse(text, math.MaxInt)
	if err != nil {
		return problem.New(http.StatusBadRequest, "the answer is not valid JSON: %v", err)
	}
	defer written.Release()
	if written.Root().Kind() != jsonx.Object {
		return problem.New(http.StatusBadRequest, "the answer must be a JSON object")
	}
	tidied, err := jsonx.Parse(tidy(nil, a.shape, written.Root(), nil), math.MaxInt)
	if err != nil {
		return problem.New(http.StatusBadRequest, "the answer is not valid JSON: %v", err)
	}
	defer tidied.Release()
	var d shape.Decoder
	d.Decode(a.shape, v, tidied.Root())
	return d.Err()
}
