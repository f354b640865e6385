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

func TestNewCanBeRunAgainAfterItIsKilled(t *testing.T) {
	t.Parallel()
	tools := t.TempDir()
	write(t, tools, "go", "#!/bin/sh\n[ $1 = mod ] && [ $FATE = killed ] && kill -s KILL $PPID\nexit 0\n")
	must(t, os.Chmod(filepath.Join(tools, "go"), 0o700)) //nolint:gosec // it has to run
	for _, exists := range []bool{false, true} {
		dir := t.TempDir()
		if exists {
			must(t, os.Mkdir(dir+"/shop", 0o700))
		}
		before, _ := os.Stat(dir + "/shop")
		line := "PATH=" + tools + ":/usr/bin:/bin new " + dir + "/shop --framework ."
		kick(t, -1, root, "FATE=killed "+line)
		kick(t, 0, root, "FATE=spared "+line)
		has(t, read(t, dir, "shop/go.mod"), "module shop")
		beside, _ := filepath.Glob(dir + "/.kick*")
		inside, _ := filepath.Glob(dir + "/shop/.kick*")
		if len(beside)+len(inside) > 0 {
			t.Errorf("it left %v %v", beside, inside)
		}
		if after, _ := os.Stat(dir + "/shop"); exists && !os.SameFile(before, after) {
			t.Error("the folder was replaced")
		}
	}
}

func TestAStrayInspectVariableStopsNoAppAndOverwritesNoFile(t *testing.T) {
	t.Parallel()
	dir := t.TempDir()
	program := filepath.Join(dir, "notes")
	must(t, exec.CommandContext(t.Context(), "go", "build", "-o", program, "./"+notes).Run())
	with := func(value string) *exec.Cmd {
		app := exec.CommandContext(t.Context(), program)
		app.Env = append(app.Environ(), "KICK_INSPECT="+value)
		return app
	}
	write(t, dir, "app.db", "precious")
	for _, stray := range []string{dir + "/new.json", dir + "/app.db"} {
		has(t, start(t, with(stray)).until("listening"), "store started")
	}
	has(t, read(t, dir, "app.db"), "precious")

	write(t, dir, "notes.description.json", "precious")
	log, _ := with(program).CombinedOutput()
	has(t, string(log), "KICK_INSPECT", "file exists")
	has(t, read(t, dir, "notes.description.json"), "precious")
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
