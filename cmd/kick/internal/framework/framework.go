// Package framework finds the copy of Kick that a new project is to use.
package framework

import (
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"regexp"
	"runtime"
	"runtime/debug"

	"golang.org/x/mod/modfile"
	"golang.org/x/mod/semver"
)

// Path is the framework's module path.
const Path = "github.com/kickgo/kickgo"

// A Source is a checkout or a version. Exactly one field is set.
type Source struct{ Dir, Version string }

func (s Source) String() string {
	if s.Dir != "" {
		return "the checkout in " + s.Dir
	}
	return Path + "@" + s.Version
}

var commit = regexp.MustCompile(`^[0-9a-f]{7,40}$`)

// Parse reads a user's choice: the folder of a checkout, a version, a commit or "latest".
func Parse(choice string) (Source, error) {
	switch info, err := os.Stat(choice); {
	case isCheckout(choice):
		dir, err := filepath.Abs(choice)
		return Source{Dir: dir}, err
	case semver.IsValid(choice) || commit.MatchString(choice) || choice == "latest":
		return Source{Version: choice}, nil
	case err == nil && info.IsDir():
		return Source{}, fmt.Errorf("%s is not a checkout of Kick: it has no go.mod for %s", choice, Path)
	}
	return Source{}, fmt.Errorf("%q is neither a folder nor a version such as v0.1.0", choice)
}

// Own returns what this binary was made from.
func Own() (Source, error) {
	// A build in a git checkout has a version too, which nobody may be able to fetch. Only a
	// downloaded module has a checksum.
	if info, ok := debug.ReadBuildInfo(); ok && info.Main.Path == Path && info.Main.Sum != "" && info.Main.Replace == nil {
		return Source{Version: info.Main.Version}, nil
	}
	const advice = "Pass --framework DIR for a checkout of Kick, or --framework VERSION for a version that go can download"
	_, file, _, _ := runtime.Caller(0)
	if !filepath.IsAbs(file) {
		return Source{}, errors.New("cannot find the framework: this binary records neither a version nor a checkout.\n" + advice)
	}
	dir := filepath.Join(filepath.Dir(file), "..", "..", "..", "..")
	if !isCheckout(dir) {
		return Source{}, fmt.Errorf("cannot find the framework: this binary was built from %s, which is gone.\n%s", dir, advice)
	}
	return Source{Dir: dir}, nil
}

func isCheckout(dir string) bool {
	data, err := os.ReadFile(filepath.Clean(filepath.Join(dir, "go.mod")))
	return err == nil && modfile.ModulePath(data) == Path
}
