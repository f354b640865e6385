package anthropic

import (
	"encoding/json"
	"slices"
	"strings"
)

var formats = []string{"date", "date-time", "duration", "email", "hostname", "ipv4", "ipv6", "time", "uri", "uuid"}

// enforceable rewrites a schema in the part of JSON Schema that structured output takes. The
// other keywords move to the description, where the model still reads them. It reports false
// if the rewriting would forbid a valid answer, as for a map or a value of any type.
//
// The SDK's own rewriting does not serve: it cannot read a list of types, closes open objects,
// and sorts properties, which a model writes in the order that it is given them.
func enforceable(schema json.RawMessage) (object, bool) {
	keywords, ok := readObject(schema)
	if !ok {
		return nil, false
	}
	var (
		out                    object
		description            string
		notes                  []string
		shaped, isObject, shut bool
	)
	for _, keyword := range keywords {
		raw := keyword.value.(json.RawMessage)
		switch keyword.name {
		case "$ref":
			return nil, false // it may be recursive
		case "description":
			_ = json.Unmarshal(raw, &description) // one that is no string says nothing
			continue
		case "type":
			shaped, isObject = true, strings.Contains(string(raw), `"object"`)
		case "enum", "const":
			shaped = true
		case "title", "required":
		case "additionalProperties":
			if string(raw) != "false" {
				return nil, false
			}
			shut = true
			continue
		case "items":
			keyword.value, ok = enforceable(raw)
		case "properties":
			var properties object
			properties, ok = enforceableProperties(raw)
			keyword.value, shut = properties, shut || len(properties) > 0
		case "anyOf", "oneOf":
			shaped, keyword.name = true, "anyOf"
			keyword.value, ok = enforceableChoices(raw)
		default:
			if !takes(keyword.name, string(raw)) {
				notes = append(notes, keyword.name+": "+string(raw))
				continue
			}
		}
		if !ok {
			return nil, false
		}
		out = append(out, keyword)
	}
	if len(notes) > 0 {
		description = strings.TrimSpace(description + " (" + strings.Join(notes, ", ") + ")")
	}
	if description != "" {
		out = append(out, member{"description", description})
	}
	if isObject {
		out = append(out, member{"additionalProperties", false})
	}
	return out, shaped && (shut || !isObject)
}

// takes reports whether structured output takes a rule with this value.
func takes(keyword, value string) bool {
	return keyword == "format" && slices.Contains(formats, strings.Trim(value, `"`)) ||
		keyword == "minItems" && (value == "0" || value == "1")
}

func enforceableProperties(raw json.RawMessage) (object, bool) {
	properties, ok := readObject(raw)
	for i := 0; ok && i < len(properties); i++ {
		properties[i].value, ok = enforceable(properties[i].value.(json.RawMessage))
	}
	return properties, ok
}

func enforceableChoices(raw json.RawMessage) ([]object, bool) {
	var schemas []json.RawMessage
	ok := json.Unmarshal(raw, &schemas) == nil
	choices := make([]object, len(schemas))
	for i := 0; ok && i < len(schemas); i++ {
		choices[i], ok = enforceable(schemas[i])
	}
	return choices, ok
}
