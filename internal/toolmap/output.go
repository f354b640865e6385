package toolmap

import (
	"encoding/json"
	"reflect"

	"github.com/kickgo/kickgo/internal/boot"
	"github.com/kickgo/kickgo/internal/jsonx"
	"github.com/kickgo/kickgo/internal/pipeline"
	"github.com/kickgo/kickgo/internal/schema"
)

// WrapName is the member that holds a result which is not an object.
const WrapName = "result"

// OutputSchema returns the schema of r's result, which is nil unless that is typed JSON.
// A schema's root must be an object, so any other result is wrapped in one.
func OutputSchema(r *pipeline.Route) (text []byte, wrapped bool, err error) {
	if r.Output == nil {
		return nil, false, nil
	}
	w := &schema.Writer{Output: true}
	root := w.Value(r.Output.Value(), nil)
	if wrapped = root.Type != "object"; wrapped {
		root = w.Object()
		schema.Add(root, WrapName, w.Value(r.Output, nil), true)
	} else if r.Output != r.Output.Value() {
		root.Required = nil // a nil pointer is sent as {}
	}
	text, err = json.Marshal(root)
	return text, wrapped, err
}

// ZeroOutput returns the zero value of r's result as JSON, or nil if it has none. It fits the
// derived output schema, so it can stand in when the route answers with no body.
func ZeroOutput(r *pipeline.Route) (text []byte) {
	encode := func() (err error) {
		text, err = jsonx.Marshal(reflect.New(r.Out).Interface())
		return err
	}
	if r.Output == nil || boot.Try(encode) != nil { // a zero value need not be usable
		return nil
	}
	return text
}
