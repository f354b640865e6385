package toolmap

import (
	"encoding/json"
	"errors"
	"maps"
	"slices"

	"github.com/kickgo/kickgo/internal/boot"
	"github.com/kickgo/kickgo/internal/jsonx"
	"github.com/kickgo/kickgo/internal/schema"
	"github.com/kickgo/kickgo/internal/shape"
	"github.com/kickgo/kickgo/internal/suggest"
)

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
