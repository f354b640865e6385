package toolclient

import (
	"encoding/json"
	"fmt"
	"slices"
	"strings"

	"github.com/kickgo/kickgo/internal/jsonx"
)

// A schema is a node of a JSON Schema. It is nil where nothing is known.
type schema map[string]any

func (s schema) at(keyword string) schema {
	below, _ := s[keyword].(map[string]any)
	return below
}

// types lists the JSON types that s allows, or none if it does not say.
func (s schema) types() (all []string) {
	names, _ := s["type"].([]any)
	for _, name := range append(names, s["type"]) {
		if name, ok := name.(string); ok {
			all = append(all, name)
		}
	}
	for _, keyword := range []string{"anyOf", "oneOf"} {
		choices, _ := s[keyword].([]any)
		for _, choice := range choices {
			choice, _ := choice.(map[string]any)
			all = append(all, schema(choice).types()...)
		}
	}
	return all
}

// Arguments turns key=value pairs into the arguments of a tool with this input schema. The
// schema gives each value its type, a list takes a repeated key, and key:=JSON is sent as written.
func Arguments(input map[string]any, pairs []string) (json.RawMessage, error) {
	arguments := map[string]any{}
	for _, pair := range pairs {
		key, text, ok := strings.Cut(pair, "=")
		key, verbatim := strings.CutSuffix(key, ":")
		if !ok || key == "" {
			return nil, fmt.Errorf("%q is not an argument: write key=value", pair)
		}
		s := schema(input).at("properties").at(key)
		if verbatim {
			s = schema{"type": []any{"JSON"}}
		}
		items, isList := arguments[key].([]json.RawMessage)
		isItem := slices.Contains(s.types(), "array") && !slices.Contains(s.types(), "string") && typeOf(text) != "array"
		if _, again := arguments[key]; again && (!isItem || !isList) {
			return nil, fmt.Errorf("%s is given twice", key)
		}
		if isItem {
			s = s.at("items")
		}
		value, err := s.value(text)
		if err != nil {
			return nil, fmt.Errorf("%s %w", key, err)
		}
		if arguments[key] = value; isItem {
			arguments[key] = append(items, value)
		}
	}
	return jsonx.Marshal(arguments)
}

func (s schema) value(text string) (json.RawMessage, error) {
	types, is := s.types(), typeOf(text)
	allows := func(name string) bool { return slices.Contains(types, name) }
	switch {
	case allows("string"):
	case is != "" && (len(types) == 0 || allows("JSON") || allows(is) || is == "number" && allows("integer")):
		return json.RawMessage(text), nil
	case len(types) > 0:
		return nil, fmt.Errorf("takes %s, not %q", strings.Join(types, " or "), text)
	}
	return jsonx.AppendQuote(nil, text), nil
}

// typeOf returns the type of the JSON in text, or nothing if it is not JSON.
func typeOf(text string) string {
	if !jsonx.Valid([]byte(text)) {
		return ""
	}
	return map[jsonx.Kind]string{
		jsonx.Null: "null", jsonx.True: "boolean", jsonx.False: "boolean", jsonx.String: "string",
		jsonx.Number: "number", jsonx.Object: "object", jsonx.Array: "array",
	}[jsonx.KindOf([]byte(text))]
}
