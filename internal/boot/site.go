package boot

import (
	"fmt"
	"os"
	"path/filepath"
	"runtime"
)

// A Site is a line of the user's code. The zero Site is unknown.
type Site struct {
	File string
	Line int
}

// Caller returns the line that called the function that calls Caller.
func Caller() Site {
	_, file, line, _ := runtime.Caller(2)
	return Site{file, line}
}

// String gives file:line, relative to the working directory when the file is below it.
func (s Site) String() string {
	file := s.File
	if dir, err := os.Getwd(); err == nil {
		if rel, err := filepath.Rel(dir, file); err == nil && filepath.IsLocal(rel) {
			file = filepath.ToSlash(rel)
		}
	}
	return fmt.Sprintf("%s:%d", file, s.Line)
}
