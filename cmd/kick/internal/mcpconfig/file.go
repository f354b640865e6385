package mcpconfig

import (
	"bytes"
	"encoding/json"
	"errors"
	"fmt"
	"io/fs"
	"math"
	"os"
	"reflect"
	"regexp"
	"slices"

	"github.com/kickgo/kickgo/cmd/kick/internal/change"
	"github.com/kickgo/kickgo/internal/jsonx"
)

// ErrTaken reports a different entry of the same name.
var ErrTaken = errors.New("it has another entry named")

// Add puts s in the .mcp.json at path, and keeps every other byte of it. It reports whether the
// file changed. Another entry of the same name is [ErrTaken], unless replace is set.
func Add(path string, s Server, replace bool) (changed bool, err error) {
	old, err := os.ReadFile(path) //nolint:gosec // the user's own file
	if errors.Is(err, fs.ErrNotExist) || err == nil && len(bytes.TrimSpace(jsonx.TrimBOM(old))) == 0 {
		return true, change.WriteFile(path, Project.Config(s))
	} else if err != nil {
		return false, err
	}
	body := jsonx.TrimBOM(old)
	edited, err := splice(body, s, replace)
	if err != nil {
		return false, fmt.Errorf("%s is left as it is: %w", path, err)
	}
	if bytes.Equal(edited, body) {
		return false, nil
	}
	return true, change.WriteFile(path, slices.Concat(old[:len(old)-len(body)], edited))
}

var firstIndent = regexp.MustCompile(`\n([ \t]+)"`)

func splice(doc []byte, s Server, replace bool) ([]byte, error) {
	tree, err := jsonx.Parse(doc, math.MaxInt32)
	if err != nil {
		return nil, fmt.Errorf("it is not valid JSON: %w", err)
	}
	tree.Release()
	const space = " \t\r\n"
	root := span{len(doc) - len(bytes.TrimLeft(doc, space)), len(bytes.TrimRight(doc, space))}
	if doc[root.start] != '{' {
		return nil, errors.New("it does not hold a JSON object")
	}
	e := editor{doc: doc, indent: "  ", newline: "\n"}
	if found := firstIndent.FindSubmatch(doc); found != nil {
		e.indent = string(found[1])
	}
	if bytes.Contains(doc, []byte("\r\n")) {
		e.newline = "\r\n"
	}

	wanted := Project.entry(s)
	section, ok := e.member(root, Project.section)
	switch {
	case !ok:
		return e.insert(root, "", Project.section, map[string]entry{s.Name: wanted}), nil
	case doc[section.start] == 'n': // null
		return e.replace(section, encode(map[string]entry{s.Name: wanted}, e.indent, e.indent)), nil
	case doc[section.start] != '{':
		return nil, fmt.Errorf("its %q is not an object", Project.section)
	}
	present, ok := e.member(section, s.Name)
	switch {
	case !ok:
		return e.insert(section, e.indent, s.Name, wanted), nil
	case same(doc[present.start:present.end], wanted):
		return doc, nil
	case !replace:
		return nil, fmt.Errorf("%w %q: pass --force to replace that, or --name to add one beside it", ErrTaken, s.Name)
	}
	return e.replace(present, encode(wanted, e.indent+e.indent, e.indent)), nil
}

// same reports whether an entry says what wanted does. One with no type is for stdio.
func same(present []byte, wanted entry) bool {
	var have, want map[string]any
	if json.Unmarshal(present, &have) != nil || have == nil || json.Unmarshal(encode(wanted, "", ""), &want) != nil {
		return false
	}
	if _, typed := have["type"]; !typed {
		have["type"] = "stdio"
	}
	return reflect.DeepEqual(have, want)
}
