package config

import (
	"cmp"
	"errors"
	"fmt"
	"net"
	"net/url"
	"os"
	"path/filepath"
	"regexp"
	"strconv"
	"strings"

	"github.com/jackc/pgx/v5"

	"github.com/kickgo/kickgo/kick/config"
)

var (
	urlScheme   = regexp.MustCompile(`^([A-Za-z][A-Za-z0-9+.-]+):(.*)$`) // one letter is a Windows drive
	keywordsDSN = regexp.MustCompile(`(?i)^(host|hostaddr|server|port|user|dbname|password|sslmode|service)\s*=`)
	bareAddress = regexp.MustCompile(`^[^/]*:([^/]*@|[0-9]+(/|$))`) // user:password@host or host:port
	// In any other URL, part of a password would be read as a host or a name, which errors show.
	afterScheme = regexp.MustCompile(`^([^@/?#]*@)?[^@#]*$`)
)

// A Database is what DATABASE_URL names: an SQLite file, or a database of a PostgreSQL server.
type Database struct {
	// Name is for people, and has no password.
	Name string
	// File is the absolute path of an SQLite file.
	File string

	url config.Secret
}

// IsPostgres reports whether the database is a server's.
func (d Database) IsPostgres() bool { return d.url.Reveal() != "" }

// Postgres returns how to reach the server.
func (d Database) Postgres() (*pgx.ConnConfig, error) {
	server, err := pgx.ParseConfig(d.url.Reveal())
	if err != nil { // whose text can quote a password
		return nil, errors.New("is not a usable PostgreSQL URL: check its port, its escapes, its options and any files that they name")
	}
	return server, nil
}

func parseDatabase(value string) (Database, error) {
	if scheme, rest, _ := strings.Cut(value, "://"); strings.EqualFold(scheme, "postgres") || strings.EqualFold(scheme, "postgresql") {
		return parsePostgres(rest)
	}
	path, err := fileIn(cmp.Or(value, "taskapi.db"))
	if err != nil {
		return Database{}, fmt.Errorf("%w; name an SQLite file, as in data/tasks.db or sqlite:///var/lib/tasks.db, or write postgres://user:password@host/name", err)
	}
	path, err = filepath.Abs(path)
	return Database{Name: path, File: path}, err
}

func parsePostgres(rest string) (Database, error) {
	if !afterScheme.MatchString(rest) {
		return Database{}, errors.New("has an @, /, ? or # out of place: in a name or a password, write them as %40, %2F, %3F and %23")
	}
	d := Database{url: config.NewSecret("postgres://" + rest)}
	server, err := d.Postgres()
	if err != nil {
		return Database{}, err
	}
	d.Name = "postgres://" + net.JoinHostPort(server.Host, strconv.Itoa(int(server.Port))) + "/" + cmp.Or(server.Database, server.User)
	return d, nil
}

func fileIn(value string) (path string, err error) {
	path = value
	if match := urlScheme.FindStringSubmatch(value); match != nil {
		if path, err = fileInURL(strings.ToLower(match[1]), match[2]); err != nil {
			return "", err
		}
	}
	switch {
	case strings.Contains(path, "://"): // a mistyped URL must not become a file, with a password in its name
		return "", errors.New("has something before its scheme, such as a quote")
	case keywordsDSN.MatchString(path), bareAddress.MatchString(path):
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
