package testserver

import (
	"os/exec"
	"path/filepath"
	"runtime"
	"testing"
)

// find returns the path of a program, from PATH or else from the folders that match pattern. Without it the test is skipped.
func find(t testing.TB, program, pattern, debianPackage string) string {
	t.Helper()
	needUnix(t)
	if path, err := exec.LookPath(program); err == nil {
		return path
	}
	if paths, _ := filepath.Glob(filepath.Join(pattern, program)); len(paths) > 0 {
		return paths[len(paths)-1]
	}
	t.Skipf("needs %s on PATH: on Debian, apt-get install %s", program, debianPackage)
	return ""
}

func needUnix(t testing.TB) {
	t.Helper()
	if !unix {
		t.Skipf("needs Unix signals, which %s lacks", runtime.GOOS)
	}
}
