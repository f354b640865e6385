package dev

import (
	"context"
	"errors"
	"fmt"
	"io/fs"
	"path/filepath"
	"slices"
	"strings"
	"sync"
	"time"

	"github.com/fsnotify/fsnotify"

	"github.com/kickgo/kickgo/cmd/kick/internal/program"
)

// settle is the quiet that ends a burst of changes, as from a save or a checkout.
const settle = 100 * time.Millisecond

// A watcher reports changes to what a build is made of. What the app itself writes, such as its
// database, is not among that.
type watcher struct {
	source  program.Source
	dir     string // where the app runs
	events  *fsnotify.Watcher
	changed chan string // holds a file that changed since it was last read

	mu     sync.Mutex
	embeds []embed
}

// An embed is one pattern of a go:embed line.
type embed struct{ dir, pattern string }

func watch(ctx context.Context, source program.Source) (*watcher, error) {
	dir, err := filepath.Abs(source.Dir)
	if err != nil {
		return nil, err
	}
	events, err := fsnotify.NewWatcher()
	if err != nil {
		return nil, err
	}
	w := &watcher{source: source, dir: dir, events: events, changed: make(chan string, 1)}
	if err = w.learn(ctx); err == nil {
		_, err = w.addTree(dir)
	}
	if err != nil {
		w.close()
		return nil, err
	}
	go w.run()
	return w, nil
}

func (w *watcher) close() { _ = w.events.Close() }

// local lists the packages that can be edited: a module's root if it is a main one, the
// package's folder, and its embed patterns.
const local = `{{if .Module}}{{if or .Module.Main (and .Module.Replace (not .Module.Replace.Version))}}` +
	`{{if .Module.Main}}{{.Module.Dir}}{{end}}{{"\t"}}{{.Dir}}{{range .EmbedPatterns}}{{"\t"}}{{.}}{{end}}{{end}}{{end}}`

// learn asks go what the app is made of now, and watches that.
func (w *watcher) learn(ctx context.Context) error {
	out, err := w.source.List(ctx, local, "-deps")
	if err != nil {
		return err
	}
	var embeds []embed
	var faults []error
	roots := map[string]bool{"": true}
	for line := range strings.Lines(out) {
		fields := strings.Split(strings.TrimRight(line, "\r\n"), "\t")
		if len(fields) < 2 {
			continue
		}
		if !roots[fields[0]] {
			_, err := w.addTree(fields[0])
			roots[fields[0]], faults = true, append(faults, err)
		}
		faults = append(faults, w.add(fields[1]))
		for _, pattern := range fields[2:] {
			embeds = append(embeds, embed{fields[1], filepath.FromSlash(strings.TrimPrefix(pattern, "all:"))})
		}
	}
	w.mu.Lock()
	defer w.mu.Unlock()
	w.embeds = embeds
	return errors.Join(faults...)
}

func (w *watcher) add(dir string) error {
	if err := w.events.Add(dir); err != nil && !errors.Is(err, fs.ErrNotExist) && !errors.Is(err, fs.ErrPermission) {
		return fmt.Errorf("cannot watch %s: %w", dir, err)
	}
	return nil
}

// addTree watches the folders at and below root, and returns a file there that matters, if any.
func (w *watcher) addTree(root string) (found string, err error) {
	err = filepath.WalkDir(root, func(path string, entry fs.DirEntry, unreadable error) error {
		switch {
		case unreadable != nil:
			return nil //nolint:nilerr // it has gone again, or is not ours to read
		case !entry.IsDir():
			if w.matters(path) {
				found = path
			}
			return nil
		case path != root && skipped(entry.Name()):
			return fs.SkipDir
		}
		return w.add(path)
	})
	return found, err
}

func skipped(folder string) bool {
	return strings.HasPrefix(folder, ".") || folder == "node_modules" || folder == "testdata" || folder == "vendor"
}

func (w *watcher) matters(path string) bool {
	switch name := filepath.Base(path); {
	case slices.Contains([]string{"go.mod", "go.sum", "go.work", ".env"}, name):
		return true
	case strings.HasPrefix(name, "."), strings.HasSuffix(name, "~"), strings.HasSuffix(name, "_test.go"): // editors' files, and tests
		return false
	case strings.HasSuffix(name, ".go"):
		return true
	}
	w.mu.Lock()
	defer w.mu.Unlock()
	return slices.ContainsFunc(w.embeds, func(e embed) bool {
		rel, err := filepath.Rel(e.dir, path)
		for ; err == nil && filepath.IsLocal(rel) && rel != "."; rel = filepath.Dir(rel) {
			if matched, _ := filepath.Match(e.pattern, rel); matched {
				return true
			}
		}
		return false
	})
}

func (w *watcher) run() {
	var file string
	var quiet <-chan time.Time
	for {
		select {
		case event, open := <-w.events.Events:
			if !open {
				return
			}
			if path := w.cause(event); path != "" {
				file, quiet = path, time.After(settle)
			}
		case err := <-w.events.Errors:
			if errors.Is(err, fsnotify.ErrEventOverflow) { // any change may have been lost
				file, quiet = w.dir, time.After(settle)
			}
		case <-quiet:
			if rel, err := filepath.Rel(w.dir, file); err == nil {
				file = rel
			}
			select {
			case w.changed <- file:
			default: // a build is already due
			}
		}
	}
}

// cause returns the file for which event calls for a build, or nothing.
func (w *watcher) cause(event fsnotify.Event) string {
	switch {
	case event.Op == fsnotify.Chmod:
		return ""
	case event.Has(fsnotify.Create) && !skipped(filepath.Base(event.Name)):
		found, _ := w.addTree(event.Name) // a new folder can have files before it is watched
		return found
	case w.matters(event.Name):
		return event.Name
	}
	return ""
}
