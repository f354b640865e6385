package config_test

import (
	"fmt"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/kickgo/kickgo/examples/taskapi/internal/config"
	kickconfig "github.com/kickgo/kickgo/kick/config"
)

func TestTokensAreReadAsPeopleTypeThem(t *testing.T) {
	t.Parallel()
	want := []string{"ada write a:1==", "bob read b/2"}
	is := func(u config.User, want string) bool {
		return fmt.Sprintf("%s %s %s", u.Name, u.Role, u.Token.Reveal()) == want
	}
	for _, value := range []string{
		"ada:a:1==,bob/read:b/2",
		" ada : a:1== , bob / Read : b/2 ,",
		"ada:a:1==,\r\nbob/read:b/2\r\n",
		"ada/write:a:1==\nbob/read:b/2",
	} {
		if got, err := config.Load(map[string]string{"TASKAPI_TOKENS": value}); err != nil || !slices.EqualFunc(got.Users, want, is) {
			t.Errorf("%q gave %v, %v", value, got.Users, err)
		}
	}
}

func TestDatabaseURLNamesAFile(t *testing.T) {
	t.Parallel()
	for value, file := range map[string]string{
		"":                            "taskapi.db",
		" data/my tasks.db\r\n":       "data/my tasks.db",
		"/srv/a?b#c%20.db":            "/srv/a?b#c%20.db",
		"./odd:name.db":               "odd:name.db",
		"file:tasks.db":               "tasks.db",
		"file:///srv/my%20tasks.db":   "/srv/my tasks.db",
		"file://localhost/srv/t.db":   "/srv/t.db",
		"sqlite:/srv/tasks.db":        "/srv/tasks.db",
		"SQLite:///srv/tasks.db":      "/srv/tasks.db",
		"sqlite://data/tasks.db":      "data/tasks.db",
		"sqlite:////srv/tasks%3F.db ": "/srv/tasks?.db",
	} {
		want, _ := filepath.Abs(file)
		if got, err := config.Load(map[string]string{"DATABASE_URL": value}); err != nil || got.Database.File != want {
			t.Errorf("%q gave %q, %v; want %q", value, got.Database.File, err, want)
		}
	}
}

func TestABadSettingIsExplainedWithoutItsSecret(t *testing.T) {
	t.Parallel()
	for _, c := range []struct{ name, value, want string }{
		{"TASKAPI_TOKENS", "ada:a,SECRET", "entry 2 has no colon"},
		{"TASKAPI_TOKENS", ":SECRET", "entry 1 has no user"},
		{"TASKAPI_TOKENS", "SECRET:", "entry 1 has no token"},
		{"TASKAPI_TOKENS", "ada/SECRET:a", "unknown role"},
		{"TASKAPI_TOKENS", "ada:SECRET bob:b", "commas between entries"},
		{"TASKAPI_TOKENS", "ada:SECRET;bob:b", "commas between entries"},
		{"TASKAPI_TOKENS", `"ada:SECRET"`, "no quotes"},
		{"TASKAPI_TOKENS", "ada:SECRET,bob:SECRET", "entry 2 has the same token as entry 1"},
		{"TASKAPI_TOKENS", " , ", "no entries"},
		{"DATABASE_URL", "mysql://ada:SECRET@localhost/tasks", "scheme mysql:"},
		{"DATABASE_URL", "postgres://ada:12/SECRET@localhost/tasks", "%2F"},
		{"DATABASE_URL", "postgres://ada:12?SECRET@localhost/tasks", "%3F"},
		{"DATABASE_URL", "postgres://ada:12#SECRET@localhost/tasks", "%23"},
		{"DATABASE_URL", "postgres://ada:a@SECRET@localhost/tasks", "%40"},
		{"DATABASE_URL", "postgres://ada:SECRET%zz@localhost/tasks", "escapes"},
		{"DATABASE_URL", "postgres://ada:SECRET/tasks", "port"},
		{"DATABASE_URL", "postgres://localhost/tasks?password=SECRET&sslmode=maybe", "options"},
		{"DATABASE_URL", `"postgres://ada:SECRET@localhost/tasks"`, "quote"},
		{"DATABASE_URL", "my_user:SECRET@db.test/tasks", "connection string"},
		{"DATABASE_URL", "127.0.0.1:5432/tasks", "connection string"},
		{"TASKAPI_DATABASE_CONNECTIONS", "0", "at least 1"},
		{"DATABASE_URL", "host=localhost password=SECRET", "connection string"},
		{"DATABASE_URL", "file:tasks.db?key=SECRET", "options"},
		{"DATABASE_URL", ":memory:", "in memory"},
		{"DATABASE_URL", "sqlite:///:memory:", "in memory"},
		{"DATABASE_URL", "sqlite://", "no file name"},
		{"DATABASE_URL", "file:50%.db", "escape"},
		{"DATABASE_URL", "..", "directory"},
		{"DATABASE_URL", "~/tasks.db", "shell"},
		{"REDIS_URL", "SECRET@cache.test:6379", "redis://"},
		{"TASKAPI_STATE_KEY", "SECRET", "32 bytes"},
		{"TASKAPI_AI_PROVIDER", "other", "openai"},
		{"TASKAPI_AI_PROVIDER", "openai", "set both or neither"},
		{"TASKAPI_AI_MODEL", "m", "set both or neither"},
		{"TASKAPI_RATE_LIMIT", "-1", "at least 0"},
		{"TASKAPI_DRAIN_DELAY", "5", "unit"},
		{"TASKAPI_DRAIN_DELAY", "-5s", "must"},
		{"TASKAPI_TIMEOUT", "0s", "must"},
		{"TASKAPI_ORIGINS", "https://a.test, b.test", "entry 2 is not an origin"},
		{"TASKAPI_HOSTS", "a.test, https://b.test", "entry 2 is not a host"},
	} {
		_, err := config.Load(map[string]string{c.name: c.value})
		if err == nil || !strings.Contains(err.Error(), c.name) || !strings.Contains(err.Error(), c.want) || strings.Contains(strings.ToUpper(err.Error()), "SECRET") {
			t.Errorf("%s=%q gave %v; want %q", c.name, c.value, err, c.want)
		}
	}
}

func TestAllBadSettingsAreReportedTogether(t *testing.T) {
	t.Parallel()
	_, err := config.Load(map[string]string{"TASKAPI_TOKENS": "a,b", "DATABASE_URL": ":memory:", "TASKAPI_HOSTS": "a/b"})
	for _, want := range []string{"TASKAPI_TOKENS entry 1", "TASKAPI_TOKENS entry 2", "DATABASE_URL", "TASKAPI_HOSTS"} {
		if !strings.Contains(fmt.Sprint(err), want) {
			t.Errorf("%s is not in: %v", want, err)
		}
	}
}

func TestPrintedSettingsShowNoToken(t *testing.T) {
	t.Parallel()
	settings, err := config.Load(map[string]string{"TASKAPI_TOKENS": "ada:SECRET"})
	if text := fmt.Sprintf("%+v %#v", settings, settings); err != nil || strings.Contains(text, "SECRET") {
		t.Errorf("got %s, %v", text, err)
	}
}

func TestFixedTokensAndAnIssuerDoNotMix(t *testing.T) {
	t.Parallel()
	if _, err := config.Load(map[string]string{"TASKAPI_TOKENS": "ada:a", "TASKAPI_ISSUER": "https://login.test"}); err == nil {
		t.Error("both were accepted")
	}
}

func TestDatabaseURLNamesAServer(t *testing.T) {
	t.Parallel()
	for _, value := range []string{
		"postgres://ada:a%40b@db.test:5433/tasks",
		" PostgreSQL://ada:a%40b@db.test:5433/tasks?sslmode=disable\r\n",
		"postgres://ada:a%40b@db.test:5433,other.test:5434/tasks",
		"postgres://db.test:5433/tasks?user=ada&password=a%40b",
	} {
		got, err := config.Load(map[string]string{"DATABASE_URL": value})
		if err != nil || got.Database.Name != "postgres://db.test:5433/tasks" {
			t.Fatalf("%q gave %q, %v", value, got.Database.Name, err)
		}
		if server, _ := got.Database.Postgres(); server.User != "ada" || server.Password != "a@b" {
			t.Errorf("%q gave %s:%s", value, server.User, server.Password)
		}
	}
}

func TestReplicasNeedAllThatTheyMustShare(t *testing.T) {
	t.Parallel()
	load := func(name, value string) (config.Settings, error) {
		vars := map[string]string{
			"REDIS_URL": "redis://cache.test", "DATABASE_URL": "postgres://db.test/tasks", "TASKAPI_TOKENS": "ada:a", "TASKAPI_STATE_KEY": strings.Repeat("k", 32),
		}
		vars[name] = value
		return config.Load(vars)
	}
	for _, name := range []string{"DATABASE_URL", "TASKAPI_TOKENS", "TASKAPI_STATE_KEY"} {
		if _, err := load(name, ""); err == nil || !strings.Contains(err.Error(), name) {
			t.Errorf("without %s: %v", name, err)
		}
	}
	for value, want := range map[string]bool{"": true, "true": true, "false": false} {
		if got, err := load("TASKAPI_STATELESS", value); err != nil || got.Stateless() != want {
			t.Errorf("TASKAPI_STATELESS=%s gave %v, %v", value, got.Stateless(), err)
		}
	}
}

func TestTheExampleFileNeedsOnlyItsSecrets(t *testing.T) {
	t.Parallel()
	example := kickconfig.Options{Files: []string{"../../.env.example"}, Vars: map[string]string{}}
	if _, err := kickconfig.Load[config.Settings](example); err == nil {
		t.Error("it was accepted with no key or token")
	}
	example.Vars = map[string]string{"TASKAPI_TOKENS": "ada:a", "TASKAPI_STATE_KEY": strings.Repeat("k", 32)}
	if got, err := kickconfig.Load[config.Settings](example); err != nil || !got.HasRedis() {
		t.Errorf("got %+v, %v", got, err)
	}
}
