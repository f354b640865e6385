package change

import (
	"crypto/rand"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"
)

// stagePrefix starts the name of a hidden folder in which the files of root are got ready.
func stagePrefix(root string) string { return ".kick-new-" + filepath.Base(root) + "@" }

// Vacant reports whether root is absent or empty. What a killed [Set.Fill] left does not count.
func Vacant(root string) (bool, error) {
	entries, err := os.ReadDir(root)
	if errors.Is(err, fs.ErrNotExist) {
		return true, nil
	}
	return err == nil && !slices.ContainsFunc(entries, func(e fs.DirEntry) bool { return !strings.HasPrefix(e.Name(), stagePrefix(root)) }), err
}

// Fill is like [Set.Apply], for a Root that is [Vacant]. The files are written to a hidden folder,
// which last is given, and only then moved. So Root is still vacant if the process is killed.
func (s *Set) Fill(last func(dir string) error) error {
	// A folder that exists must stay the same one, since a shell or a mount may be on it.
	home, publish := s.Root, moveEntries
	if _, err := os.Lstat(s.Root); err != nil {
		home, publish = filepath.Dir(s.Root), os.Rename
	}
	stage := Set{Root: filepath.Join(home, stagePrefix(s.Root)+rand.Text()[:8]), files: s.files}
	err := stage.Apply(func() error {
		if err := last(stage.Root); err != nil {
			return err
		}
		if vacant, err := Vacant(s.Root); !vacant {
			return errors.Join(fmt.Errorf("%s is no longer empty", s.Root), err)
		}
		return publish(stage.Root, s.Root)
	})
	if err == nil {
		clearStages(home, stagePrefix(s.Root))
	}
	return err
}

// moveEntries moves all that is in one folder to another, or else nothing.
func moveEntries(from, to string) error {
	entries, err := os.ReadDir(from)
	if err != nil {
		return err
	}
	for i, entry := range entries {
		if err := os.Rename(filepath.Join(from, entry.Name()), filepath.Join(to, entry.Name())); err != nil {
			for _, moved := range entries[:i] {
				err = errors.Join(err, os.Rename(filepath.Join(to, moved.Name()), filepath.Join(from, moved.Name())))
			}
			return err
		}
	}
	return nil
}

// clearStages removes this run's hidden folder, and those of killed ones. One that stays does no harm.
func clearStages(home, prefix string) {
	entries, _ := os.ReadDir(home)
	for _, entry := range entries {
		if strings.HasPrefix(entry.Name(), prefix) {
			_ = os.RemoveAll(filepath.Join(home, entry.Name()))
		}
	}
}
