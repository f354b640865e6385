package config

import (
	"errors"
	"io"
	"io/fs"
	"os"
	"slices"
	"strings"

	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"

	"github.com/kickgo/kickgo/internal/boot"
)

// An environment is the real one, then the files, from the one that wins down.
type environment []layer

type layer struct {
	file  string // empty for the real environment
	vars  map[string]string
	lines map[string]int
}

func read(options Options) (environment, error) {
	files := options.Files
	if files == nil && options.Vars == nil {
		files = []string{".env"}
	}
	env := environment{{vars: options.Vars}}
	var faults []error
	for _, file := range files {
		text, err := readText(file)
		if errors.Is(err, fs.ErrNotExist) {
			continue
		} else if err != nil {
			faults = append(faults, boot.Faultf("%s cannot be read: %w", file, err))
			continue
		}
		env = slices.Insert(env, 1, layer{file, map[string]string{}, map[string]int{}})
		faults = append(faults, parseDotenv(text, env[1], env))
	}
	return env, errors.Join(faults...)
}

func (l layer) lookup(name string) (string, bool) {
	if l.vars == nil {
		return os.LookupEnv(name) // which knows that names on Windows have no case
	}
	value, ok := l.vars[name]
	return value, ok
}

// site returns the line that sets name, which is unknown in the real environment.
func (l layer) site(name string) boot.Site { return boot.Site{File: l.file, Line: l.lines[name]} }

func (env environment) lookup(name string) (string, bool) {
	for _, l := range env {
		if value, ok := l.lookup(name); ok {
			return value, true
		}
	}
	return "", false
}

// onlyInFile returns the file that sets name, if the real environment does not.
func (env environment) onlyInFile(name string) string {
	for _, l := range env {
		if _, ok := l.lookup(name); ok {
			return l.file
		}
	}
	return ""
}

// A variable is a setting's text, and where it was found.
type variable struct {
	text string
	name string // NAME, or the content of NAME_FILE
	site boot.Site
}

// find returns name from the first layer that has it or, if indirect, has its _FILE form.
func (env environment) find(name string, indirect bool) (variable, *boot.Fault) {
	pointer := name + "_FILE"
	for _, l := range env {
		text, set := l.lookup(name)
		switch path, _ := l.lookup(pointer); {
		case indirect && path != "" && text != "":
			return variable{}, l.site(name).Faultf("%s and %s are both set", name, pointer).Fixf("keep one")
		case indirect && path != "":
			// The path is not quoted, since a secret is easily put there by mistake.
			text, err := readText(path)
			if text = strings.TrimRight(text, "\r\n"); err == nil && text == "" {
				err = errors.New("it is empty")
			}
			if err != nil {
				return variable{}, l.site(pointer).Faultf("%s names a file that cannot be used: %w", pointer, err)
			}
			return variable{text, name + " (from " + pointer + ")", l.site(pointer)}, nil
		case set:
			return variable{text, name, l.site(name)}, nil
		}
	}
	return variable{name: name}, nil
}

// readText reads UTF-8, or what a byte order mark announces. Its errors leave the path out.
func readText(path string) (string, error) {
	const most = 1 << 20
	var data []byte
	file, err := os.Open(path) //nolint:gosec // whoever runs the app names the file
	if err == nil {
		defer file.Close()
		data, err = io.ReadAll(io.LimitReader(file, most+1))
	}
	if inner, ok := errors.AsType[*fs.PathError](err); ok {
		return "", inner.Err
	}
	if len(data) > most {
		return "", errors.New("it is larger than 1 MiB")
	}
	data, _, err = transform.Bytes(unicode.BOMOverride(transform.Nop), data)
	return string(data), err
}
