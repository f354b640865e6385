package change

import (
	"errors"
	"os"
	"path/filepath"
)

// WriteFile swaps a file's contents in one step, so that a full disk cannot leave it cut short.
// It keeps the file's mode, and any symbolic link to it.
func WriteFile(path string, data []byte) error {
	info, err := os.Stat(path)
	if err != nil || !info.Mode().IsRegular() { // there are no contents to lose
		return os.WriteFile(path, data, 0o644) //nolint:gosec // a project's files are meant to be shared
	}
	if holds(path, data) {
		return nil
	}
	if path, err = filepath.EvalSymlinks(path); err != nil {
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
