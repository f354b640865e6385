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
	*u = append(*u, func() error { return replace(path, f.old) })
	return replace(path, f.data)
}

// replace swaps a file's contents in one step, so that a full disk cannot leave it cut short.
func replace(path string, data []byte) error {
	if holds(path, data) {
		return nil
	}
	path, err := filepath.EvalSymlinks(path)
	if err != nil {
		return err
	}
	info, err := os.Stat(path)
	if err != nil {
		return err
	}
	temp, err := os.CreateTemp(filepath.Dir(path), ".kick-*")
	if err != nil {
		return err
	}
	defer os.Remove(temp.Name())
	_, err = temp.Write(data)
	if err := errors.Join(err, temp.Chmod(info.Mode().Perm()), temp.Close()); err != nil {
		return err
	}
	return os.Rename(temp.Name(), path)
}
