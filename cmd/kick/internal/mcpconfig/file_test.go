package mcpconfig_test

import (
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/kickgo/kickgo/cmd/kick/internal/mcpconfig"
)

var shop = mcpconfig.Server{Name: "shop", Command: "kick"}

func add(t *testing.T, before string, replace bool) (after string, err error) {
	t.Helper()
	path := filepath.Join(t.TempDir(), ".mcp.json")
	if err := os.WriteFile(path, []byte(before), 0o600); err != nil {
		t.Fatal(err)
	}
	_, err = mcpconfig.Add(path, shop, replace)
	data, _ := os.ReadFile(path)
	return string(data), err
}

func TestAllElseInTheFileIsKept(t *testing.T) {
	t.Parallel()
	const (
		entry   = "\"shop\": {\n      \"type\": \"stdio\",\n      \"command\": \"kick\"\n    }"
		section = "\"mcpServers\": {\n    " + entry + "\n  }"
		others  = "{\n  \"z\": 12345678901234567890.10,\n  \"a\": \"<\\u00e9>\""
	)
	tabs := strings.NewReplacer("  ", "\t", "\n", "\r\n")
	for before, want := range map[string]string{
		"":                             "{\n  " + section + "\n}\n",
		"{}":                           "{\n  " + section + "\n}",
		`{"mcpServers": {}}`:           "{" + section + "}",
		`{"mcpServers": null}`:         "{" + section + "}",
		"\ufeff" + others + "\n}\n":    "\ufeff" + others + ",\n  " + section + "\n}\n",
		tabs.Replace(others + "\n}\n"): tabs.Replace(others + ",\n  " + section + "\n}\n"),

		`{"mcpServers": {"b": {"shop": 1e400}}, "n": 1}`:    "{\"mcpServers\": {\"b\": {\"shop\": 1e400},\n    " + entry + "\n  }, \"n\": 1}",
		`{"mcpServers": {"shop": {"command": "x"}, "b":2}}`: `{"mcpServers": {` + entry + `, "b":2}}`,
		`{"mcpServers":{"shop":{"command":"kick"}}}`:        `{"mcpServers":{"shop":{"command":"kick"}}}`,
	} {
		if after, err := add(t, before, true); err != nil || after != want {
			t.Errorf("%q became %q, %v\nwant %q", before, after, err, want)
		}
	}
}

func TestAFileThatCannotBeEditedIsLeftAlone(t *testing.T) {
	t.Parallel()
	for before, want := range map[string]string{
		"{\n\"a\": 1,}":               "line 2",
		"// note\n{}":                 "not valid JSON",
		`{} {}`:                       "not valid JSON",
		`{"a": 1, "a": 2}`:            "twice",
		`[]`:                          "a JSON object",
		`{"mcpServers": []}`:          "not an object",
		`{"mcpServers": {"shop": 1}}`: "--force",
	} {
		if after, err := add(t, before, false); err == nil || !strings.Contains(err.Error(), want) || after != before {
			t.Errorf("%q became %q, %v", before, after, err)
		}
	}
}
