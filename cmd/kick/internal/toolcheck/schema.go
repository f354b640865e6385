package toolcheck

import (
	"encoding/json"
	"fmt"
	"maps"
	"regexp"
	"slices"
	"strings"
)

type object = map[string]any

var (
	portableArgument = regexp.MustCompile(`^[A-Za-z0-9_.-]{1,64}$`)
	combinators      = []string{"allOf", "anyOf", "oneOf"}
)

func checkSchemas(report reporter, input, output json.RawMessage) {
	var root, result object
	if output != nil && (json.Unmarshal(output, &result) != nil || result["type"] != "object") {
		report(Fault, "schema", `the output schema needs "type": "object" at its root for clients of the 2025 protocol`)
	}
	if json.Unmarshal(input, &root) != nil || root["type"] != "object" {
		report(Fault, "schema", `the input schema needs "type": "object" at its root`)
		return
	}
	for _, keyword := range append([]string{"enum", "not"}, combinators...) {
		if _, has := root[keyword]; has {
			report(Fault, "schema", "the input schema has %s at its root, which model APIs refuse: move it into an argument", keyword)
		}
	}
	properties, has := root["properties"].(object)
	if !has {
		report(Fault, "schema", `the input schema has no "properties", which strict clients need even when empty`)
	}
	if _, has := root["$schema"]; has {
		report(Warning, "schema", "the input schema has $schema, which some clients refuse")
	}
	var undescribed []string
	for _, name := range slices.Sorted(maps.Keys(properties)) {
		if !portableArgument.MatchString(name) {
			report(Fault, "name", "the argument %q needs a name of at most 64 letters, digits, _, . and -", name)
		}
		if argument, _ := properties[name].(object); argument["description"] == nil {
			undescribed = append(undescribed, name)
		}
	}
	if len(undescribed) > 0 {
		report(Warning, "description", "arguments with no doc tag: %s", strings.Join(undescribed, ", "))
	}
	checkBelow(report, "", root)
}

func checkNode(report reporter, at string, value any) {
	node, ok := value.(object)
	if !ok {
		report(Fault, "schema", "%s is not a schema object, which strict clients need: give it a type", at)
		return
	}
	has := func(keyword string) bool { _, ok := node[keyword]; return ok }
	types, several := node["type"].([]any)
	switch {
	case has("$ref"):
		report(Warning, "schema", "%s is a $ref, which some clients do not follow: write it in place", at)
	case several:
		report(Warning, "schema", "%s has a list of types, and some clients take only one", at)
	case !has("type") && !slices.ContainsFunc(combinators, has):
		report(Warning, "schema", "%s has no type, so some clients refuse it or send it as text", at)
	}
	if (node["type"] == "array" || slices.Contains(types, any("array"))) && !has("items") {
		report(Fault, "schema", `%s is an array with no "items", which strict clients refuse`, at)
	}
	checkBelow(report, at, node)
}

func checkBelow(report reporter, at string, node object) {
	path := func(name string) string { return strings.TrimPrefix(at+"."+name, ".") }
	for _, keyword := range []string{"properties", "$defs", "definitions"} {
		members, _ := node[keyword].(object)
		for _, name := range slices.Sorted(maps.Keys(members)) {
			checkNode(report, path(name), members[name])
		}
	}
	if items, has := node["items"]; has {
		checkNode(report, at+"[]", items)
	}
	if values, _ := node["additionalProperties"].(object); len(values) > 0 {
		checkNode(report, path("*"), values)
	}
	for _, keyword := range combinators {
		choices, _ := node[keyword].([]any)
		for i, choice := range choices {
			if choice, ok := choice.(object); ok && choice["type"] != nil { // others only add rules
				checkNode(report, path(fmt.Sprintf("%s[%d]", keyword, i)), choice)
			}
		}
	}
}
