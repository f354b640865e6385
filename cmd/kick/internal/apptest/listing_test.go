//go:build unix

package apptest_test

import (
	"encoding/json"
	"os"
	"testing"
)

func TestListingsStartNoServiceAndOpenNoPort(t *testing.T) {
	t.Parallel()
	for line, want := range map[string]string{
		"routes":            "POST /api/v1/notes Notes.Add add_note main.go:",
		"routes --all":      "POST /_mcp/messages mcp kick.builtin",
		"routes --pipeline": "validate Note handler Notes.Add main.go:",
		"routes --json":     `"module": "notes"`,
		"graph":             "needs *main.Store",
		"graph --dot":       `"*main.Notes" -> "*main.Store";`,
		"graph --json":      `"constructor": "NewStore"`,
		"openapi":           `"/api/v1/notes": { "post":`,
		"mcp list":          "add_note write code [big tags] Add a note",
		"mcp list --json":   `"name": "add_note"`,
		"mcp check":         "Faults: 0. Warnings: 0.",
	} {
		out, log := kick(t, 0, notes, line)
		has(t, out, want)
		lacks(t, out+log, "store started", "store stopped", "listening", "stray")
		if line[len(line)-4:] == "json" && !json.Valid([]byte(out)) {
			t.Errorf("%s prints no JSON: %s", line, out)
		}
	}
}

func TestTheAppCanBeElsewhereAndTakeArguments(t *testing.T) {
	t.Parallel()
	out, log := kick(t, 0, ".", "routes -C testdata -p ./notes -- serve --fast")
	has(t, out, "notes/main.go:")
	has(t, log, "arguments: [serve --fast]")
}

func TestAFailureSaysWhatToDoAndPrintsNoResult(t *testing.T) {
	t.Parallel()
	for line, want := range map[string]string{
		"NOTES=broken routes":            "NewNotes needs *main.Store, which no module provides",
		"NOTES=broken mcp":               "1 problem stops start-up",
		"NOTES=bare openapi":             "openapi.Adapter",
		"NOTES=bare mcp":                 "mcp.Adapter",
		"NOTES=bare mcp list":            "mcp.Adapter",
		"routes -p ../../../child":       "is package child, not a program",
		"routes -C ..":                   "--package",
		"routes -C nowhere":              "nowhere is not a folder",
		"PATH=/nowhere graph":            "not on PATH",
		"dev -C nowhere":                 "nowhere is not a folder",
		"NOTES=careless mcp check":       "fault: notes.put: it writes, and anyone may call it",
		"mcp call add_note code=toolong": "add_note failed",
	} {
		out, log := kick(t, 1, notes, line)
		if has(t, out+log, want); out != "" && line != "NOTES=careless mcp check" && line != "mcp call add_note code=toolong" {
			t.Errorf("%s prints %s", line, out)
		}
	}
}

func TestAMistakeInTheCommandLineIsExitCode2(t *testing.T) {
	t.Parallel()
	for line, want := range map[string]string{
		"routes ./cmd/api":              "--package",
		"graph --json --dot":            "choose one",
		"mcp chek":                      `did you mean "check"?`,
		"mcp call":                      "name the tool",
		"mcp call add_nose":             `did you mean "add_note"?`,
		"mcp call add_note big=many":    `big takes integer, not "many"`,
		"mcp list --url localhost:3000": "an endpoint such as",
		"mcp check --ignore all":        "not a rule",
		"mcp init --client vim":         "not a client",
	} {
		_, log := kick(t, 2, notes, line)
		has(t, log, want)
	}
}

func TestTaskapiIsListedWithoutADatabaseAndPassesTheCheck(t *testing.T) {
	t.Parallel()
	dir := t.TempDir()
	out, _ := kick(t, 0, root+"/examples/taskapi", "DATABASE_URL="+dir+"/tasks.db mcp check")
	has(t, out, "create_task", "Faults: 0.")
	if files, _ := os.ReadDir(dir); len(files) > 0 {
		t.Errorf("it made %v", files)
	}
	call := "DATABASE_URL=" + dir + "/tasks.db TASKAPI_TOKENS=ada:secret mcp call create_task title=007"
	out, _ = kick(t, 0, root+"/examples/taskapi", call+" --token secret")
	has(t, out, `"title": "007"`)
	_, log := kick(t, 1, root+"/examples/taskapi", call)
	has(t, log, "the app ended before it answered", "--token")
}
