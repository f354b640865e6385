package config

import (
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/kickgo/kickgo/kick/config"
)

// A User is one entry of TASKAPI_TOKENS. Several can have one name, and then share their tasks.
type User struct {
	Name  string
	Role  Role
	Token config.Secret
}

// A Role is what a fixed token may do. An entry has it after the name: ada/read:token.
type Role string

// The roles. An entry that names none is a Writer's.
const (
	Reader Role = "read"
	Writer Role = "write"
	Admin  Role = "admin"
)

// parseUsers names a bad entry by its number alone, since any part of it might be a token.
func parseUsers(value string) (users []User, faults []error) {
	entries := slices.DeleteFunc(strings.FieldsFunc(value, func(r rune) bool { return r == ',' || r == '\n' || r == '\r' }),
		func(entry string) bool { return strings.TrimSpace(entry) == "" })
	if value != "" && len(entries) == 0 {
		return nil, []error{errors.New("has no entries: write user:token, or leave it unset")}
	}
	seen := map[string]int{}
	for i, entry := range entries {
		user, err := parseUser(entry)
		if first, again := seen[user.Token.Reveal()]; err == nil && again {
			err = fmt.Errorf("has the same token as entry %d", first)
		}
		if err != nil {
			faults = append(faults, fmt.Errorf("entry %d %w", i+1, err))
			continue
		}
		seen[user.Token.Reveal()] = i + 1
		users = append(users, user)
	}
	return users, faults
}

func parseUser(entry string) (User, error) {
	who, token, hasColon := strings.Cut(entry, ":")
	name, role, hasRole := strings.Cut(who, "/")
	token = strings.TrimSpace(token)
	user := User{Name: strings.TrimSpace(name), Role: Writer, Token: config.NewSecret(token)}
	if hasRole {
		user.Role = Role(strings.ToLower(strings.TrimSpace(role)))
	}
	switch {
	case !hasColon:
		return user, errors.New("has no colon: write user:token")
	case user.Name == "":
		return user, errors.New("has no user before the colon")
	case token == "":
		return user, errors.New("has no token after the colon")
	case !slices.Contains([]Role{Reader, Writer, Admin}, user.Role):
		return user, errors.New("has an unknown role: write user:token, user/read:token or user/admin:token")
	case strings.ContainsFunc(token, func(r rune) bool { return r <= ' ' || r > '~' || strings.ContainsRune(`"';`, r) }):
		return user, errors.New("has a space, a quote, a semicolon or a non-ASCII character in its token: put commas between entries, and no quotes")
	}
	return user, nil
}
