//go:build unix

package apptest_test

import (
	"io"
	"os"
	"os/exec"
	"path/filepath"
	"testing"
)

func TestNewLeavesNothingWhenItsTerminalCloses(t *testing.T) {
	t.Parallel()
	tools, dir := t.TempDir(), t.TempDir()
	write(t, tools, "go", "#!/bin/sh\n[ $1 = mod ] || exit 0\nkill -s HUP $PPID\nexec sleep 20\n")
	must(t, os.Chmod(filepath.Join(tools, "go"), 0o700)) //nolint:gosec // it has to run
	_, log := kick(t, 1, root, "PATH="+tools+":/usr/bin:/bin new "+dir+"/shop --framework .")
	has(t, log, "interrupted")
	if files, _ := os.ReadDir(dir); len(files) > 0 {
		t.Errorf("it left %v", files)
	}
}

func TestADescriptionOverwritesNoFile(t *testing.T) {
	t.Parallel()
	dir := t.TempDir()
	write(t, dir, "app.db", "precious")
	app := exec.CommandContext(t.Context(), "go", "run", "./"+notes)
	app.Env = append(app.Environ(), "KICK_INSPECT="+dir+"/app.db")
	log, _ := app.CombinedOutput()
	has(t, string(log), "KICK_INSPECT", "file exists")
	has(t, read(t, dir, "app.db"), "precious")
}

func TestOpenAPIReplacesItsFileInOneStep(t *testing.T) {
	t.Parallel()
	dir := t.TempDir()
	write(t, dir, "api.json", "earlier")
	reader, err := os.Open(filepath.Join(dir, "api.json"))
	must(t, err)
	defer reader.Close()
	kick(t, 0, notes, "openapi -o "+dir+"/api.json")
	old, err := io.ReadAll(reader)
	must(t, err)
	has(t, string(old), "earlier")
	has(t, read(t, dir, "api.json"), "/api/v1/notes")

	kick(t, 0, notes, "openapi -o "+dir+"/new.json")
	has(t, read(t, dir, "new.json"), "/api/v1/notes")
	out, _ := kick(t, 0, notes, "openapi -o /dev/stdout")
	has(t, out, "/api/v1/notes")
}
