package config

import (
	"cmp"
	"errors"
	"fmt"
	"net/url"
	"os"
	"path/filepath"
	"regexp"
	"strings"
)

var (
	urlScheme   = regexp.MustCompile(`^([A-Za-z][A-Za-z0-9+.-]+):(.*)$`) // one letter is a Windows drive
	keywordsDSN = regexp.MustCompile(`^(host|user|dbname|password)\s*=`)
)

// databasePath returns the file that DATABASE_URL names.
func databasePath(value string) (string, error) {
	path, err := fileIn(cmp.Or(value, "taskapi.db"))
	if err != nil {
		return "", fmt.Errorf("%w; name an SQLite file, as in data/tasks.db, file:tasks.db or sqlite:///var/lib/tasks.db", err)
	}
	return filepath.Abs(path)
}

func fileIn(value string) (path string, err error) {
	path = value
	if match := urlScheme.FindStringSubmatch(value); match != nil {
		if path, err = fileInURL(strings.ToLower(match[1]), match[2]); err != nil {
			return "", err
		}
	}
	switch {
	case keywordsDSN.MatchString(path):
		return "", errors.New("is a connection string for a database server")
	case path == "" || strings.HasSuffix(path, "/"):
		return "", errors.New("has no file name")
	case isDirectory(path):
		return "", errors.New("is a directory")
	case strings.TrimPrefix(path, "/") == ":memory:":
		return "", errors.New("is in memory, where tasks would be lost")
	case strings.HasPrefix(path, "~/"):
		return "", errors.New("starts with ~, which only a shell expands")
	}
	return path, nil
}

func isDirectory(path string) bool {
	info, err := os.Stat(path)
	return err == nil && info.IsDir()
}

func fileInURL(scheme, rest string) (string, error) {
	if scheme != "file" && scheme != "sqlite" {
		return "", fmt.Errorf("has the scheme %s:, which is not supported", scheme)
	}
	if strings.ContainsAny(rest, "?#") {
		return "", errors.New("has options after ? or #, which the service sets itself")
	}
	if after, ok := strings.CutPrefix(rest, "//localhost/"); ok {
		rest = "/" + after
	}
	path, err := url.PathUnescape(strings.TrimPrefix(rest, "//"))
	if err != nil {
		return "", errors.New("has a % that starts no escape")
	}
	return path, nil
}
