package boot

import (
	"path"
	"reflect"
	"regexp"
	"runtime"
	"strings"
)

// A Func names a function as its author would.
type Func struct {
	Package  string // tasks
	Receiver string // TaskController, for a method
	Name     string // Create; empty for a function literal
}

var (
	undecorated = strings.NewReplacer("[...]", "", "(*", "", ")", "", "-fm", "")
	literal     = regexp.MustCompile(`\.func\d+(\.\d+)*$`)
)

// FuncOf names fn, which must be a function.
func FuncOf(fn any) Func {
	full := undecorated.Replace(path.Base(runtime.FuncForPC(reflect.ValueOf(fn).Pointer()).Name()))
	parts := strings.Split(full, ".")
	switch {
	case literal.MatchString(full):
		return Func{Package: parts[0]}
	case len(parts) == 3:
		return Func{parts[0], parts[1], parts[2]}
	}
	return Func{Package: parts[0], Name: parts[len(parts)-1]}
}
