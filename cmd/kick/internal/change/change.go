// Package change collects changes to a folder in memory, and then makes all of them or none.
package change

import (
	"bytes"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
)

// A Set is the changes planned for one folder. Its paths are relative, with slashes.
type Set struct {
	Root  string
	files []*File
}

// A File is one that is to be created or updated.
type File struct {
	Path string
	New  bool

	data, old []byte
	mode      fs.FileMode
}

// Files lists the changes, in the order that they were planned.
func (s *Set) Files() []*File { return s.files }

func (s *Set) abs(path string) string { return filepath.Join(s.Root, filepath.FromSlash(path)) }

func (s *Set) find(path string) *File {
	if i := slices.IndexFunc(s.files, func(f *File) bool { return f.Path == path }); i >= 0 {
		return s.files[i]
	}
	return nil
}

// Exists reports whether something is at path, or is planned to be.
func (s *Set) Exists(path string) bool {
	_, err := os.Lstat(s.abs(path))
	return err == nil || s.find(path) != nil
}

// Glob lists the files that match a pattern, as they will be.
func (s *Set) Glob(pattern string) []string {
	paths, _ := fs.Glob(os.DirFS(s.Root), pattern) // it fails only for a bad pattern
	for _, f := range s.files {
		if ok, _ := filepath.Match(filepath.FromSlash(pattern), filepath.FromSlash(f.Path)); ok && f.New {
			paths = append(paths, f.Path)
		}
	}
	return paths
}

// Read returns a file as it will be.
func (s *Set) Read(path string) ([]byte, error) {
	if f := s.find(path); f != nil {
		return f.data, nil
	}
	return os.ReadFile(s.abs(path))
}

// Create plans a new file. It refuses a path that is taken.
func (s *Set) Create(path string, data []byte, mode fs.FileMode) error {
	if s.Exists(path) {
		return fmt.Errorf("%s already exists", path)
	}
	s.files = append(s.files, &File{Path: path, New: true, data: data, mode: mode})
	return nil
}

// Update plans new contents for a file. It is restored on a failure even if they are the
// same as now, which covers a file that Apply's last step changes.
func (s *Set) Update(path string, data []byte) error {
	if f := s.find(path); f != nil {
		f.data = data
		return nil
	}
	old, err := os.ReadFile(s.abs(path))
	if err == nil {
		s.files = append(s.files, &File{Path: path, data: data, old: old})
	}
	return err
}

// Apply writes the files and calls last. If anything fails, it puts the folder back as it was.
// Afterwards Files leaves out those that did not change.
func (s *Set) Apply(last func() error) (err error) {
	var undo undoLog
	defer func() {
		if err != nil {
			for _, step := range slices.Backward(undo) {
				err = errors.Join(err, step())
			}
		}
	}()
	for _, f := range s.files {
		if f.New {
			err = undo.create(s.abs(f.Path), f)
		} else {
			err = undo.update(s.abs(f.Path), f)
		}
		if err != nil {
			return err
		}
	}
	if err := last(); err != nil {
		return err
	}
	s.files = slices.DeleteFunc(s.files, func(f *File) bool { return !f.New && holds(s.abs(f.Path), f.old) })
	return nil
}

func holds(path string, data []byte) bool {
	now, err := os.ReadFile(filepath.Clean(path))
	return err == nil && bytes.Equal(now, data)
}
