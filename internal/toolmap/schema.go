package toolmap

import (
	"encoding/json"
	"errors"
	"maps"
	"reflect"
	"slices"

	"github.com/kickgo/kickgo/internal/boot"
	"github.com/kickgo/kickgo/internal/jsonx"
	"github.com/kickgo/kickgo/internal/pipeline"
	"github.com/kickgo/kickgo/internal/schema"
	"github.com/kickgo/kickgo/internal/shape"
	"github.com/kickgo/kickgo/internal/suggest"
)

// MirrorKeyword is how a schema asks clients to repeat an argument in a header.
const MirrorKeyword = "x-mcp-header"

// derive writes the input schema from the route's own input.
func (a *Action) derive() (err error) {
	w := &schema.Writer{Open: a.leftover || a.Route.Plan.Open}
	root := w.Object()
	for _, arg := range a.Arguments {
		schema.Add(root, arg.Name, arg.schema(w), arg.Required)
	}
	if len(a.clearable) > 0 {
		names := &schema.Schema{Type: "string"}
		for _, name := range a.clearable {
			names.Enum = append(names.Enum, name)
		}
		schema.Add(root, clearName, &schema.Schema{Type: "array", Items: names,
			Description: "The fields to set to null. A field that is left out, or sent as null, stays as it is."}, false)
	}
	a.InputSchema, err = json.Marshal(root)
	return err
}

func (arg *Argument) schema(w *schema.Writer) *schema.Schema {
	s := &schema.Schema{Type: "string"}
	if arg.Field == nil {
		return s
	}
	s = w.Field(arg.Field)
	if header := arg.Field.Tag.Get("mcpheader"); header != "" {
		s.Extra = map[string]any{MirrorKeyword: header}
	}
	return s
}

// ParseObjectSchema reads a schema that the user wrote, whose root must be an object.
func ParseObjectSchema(option string, text []byte) (*schema.Schema, error) {
	var s schema.Schema
	if err := json.Unmarshal(text, &s); err != nil {
		return nil, boot.Faultf("%s is not a JSON Schema: %w", option, err)
	}
	if s.Type != "object" {
		return nil, boot.Faultf(`%s needs "type": "object" at its root`, option).
			Fixf(`a result that is not an object is sent as {"result": …}`)
	}
	return &s, nil
}

// adopt takes the user's schema as the input schema, adding only the path parameters that
// it lacks. The arguments become those that it names.
func (a *Action) adopt(text []byte) error {
	given, err := ParseObjectSchema("InputSchema", text)
	if err != nil {
		return err
	}
	var faults []error
	known := a.Names()
	for _, name := range slices.Sorted(maps.Keys(given.Properties)) {
		if !a.leftover && !slices.Contains(known, name) {
			faults = append(faults, boot.Faultf("InputSchema names %q, which is not a field of the input", name).Fixf("%s", suggest.Hint(name, known)))
		}
	}
	a.Arguments = slices.DeleteFunc(a.Arguments, func(arg *Argument) bool {
		switch {
		case given.Properties[arg.Name] != nil:
		case arg.Source == shape.Path:
			text, err = withProperty(text, arg)
			faults = append(faults, err)
		case arg.Required:
			faults = append(faults, boot.Faultf("InputSchema lacks %q, which the input requires", arg.Name))
		default:
			delete(a.byName, arg.Name)
			_, a.clearable = below(slices.DeleteFunc(a.clearable, func(path string) bool { return path == arg.Name }), arg.Name)
			return true
		}
		return false
	})
	if given.Properties[clearName] == nil {
		a.clearable = nil
	}
	if err := errors.Join(faults...); err != nil {
		return err
	}
	if given, err = ParseObjectSchema("InputSchema", text); err == nil {
		a.given, err = given.Resolve(nil)
		err = errors.Join(err, checkDialect(given.Schema))
	}
	if err != nil {
		return boot.Faultf("InputSchema cannot be used: %w", err)
	}
	a.InputSchema, err = jsonx.Compact(text)
	return err
}

// checkDialect asks the validator about a $schema, which it would otherwise refuse on every call.
func checkDialect(uri string) error {
	empty, err := (&schema.Schema{Schema: uri}).Resolve(nil)
	if err != nil {
		return err
	}
	return empty.Validate(nil)
}

// withProperty adds a path argument to a schema, and leaves the rest as it was written.
func withProperty(text []byte, arg *Argument) ([]byte, error) {
	var root map[string]json.RawMessage
	var parts struct {
		Properties map[string]json.RawMessage `json:"properties"`
		Required   []string                   `json:"required"`
	}
	property, err := json.Marshal(arg.schema(&schema.Writer{}))
	if err := errors.Join(err, json.Unmarshal(text, &root), json.Unmarshal(text, &parts)); err != nil {
		return text, err
	}
	properties := map[string]json.RawMessage{arg.Name: property}
	maps.Copy(properties, parts.Properties)
	root["properties"], _ = json.Marshal(properties) // raw JSON and strings always encode
	if arg.Required && !slices.Contains(parts.Required, arg.Name) {
		root["required"], _ = json.Marshal(append(parts.Required, arg.Name))
	}
	return json.Marshal(root)
}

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
