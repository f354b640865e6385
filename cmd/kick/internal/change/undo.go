package change

import (
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
)

// An undoLog writes files, and keeps the step that takes each write back.
type undoLog []func() error

func (u *undoLog) create(path string, f *File) error {
	if err := u.mkdirAll(filepath.Dir(path)); err != nil {
		return err
	}
	file, err := os.OpenFile(filepath.Clean(path), os.O_WRONLY|os.O_CREATE|os.O_EXCL, f.mode)
	if err != nil {
		return err
	}
	*u = append(*u, func() error { return os.Remove(path) })
	_, err = file.Write(f.data)
	return errors.Join(err, file.Close())
}

func (u *undoLog) mkdirAll(dir string) error {
	if _, err := os.Stat(dir); !errors.Is(err, fs.ErrNotExist) || dir == filepath.Dir(dir) {
		return err
	}
	if err := u.mkdirAll(filepath.Dir(dir)); err != nil {
		return err
	}
	if err := os.Mkdir(dir, 0o755); err != nil { //nolint:gosec // source code is no secret
		return err
	}
	*u = append(*u, func() error { return os.Remove(dir) })
	return nil
}

func (u *undoLog) update(path string, f *File) error {
	if !holds(path, f.old) {
		return fmt.Errorf("%s has just changed: try again", f.Path)
	}
	*u = append(*u, func() error { return WriteFile(path, f.old) })
	return WriteFile(path, f.data)
}
