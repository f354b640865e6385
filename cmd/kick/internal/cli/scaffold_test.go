package cli_test

import (
	"context"
	"io/fs"
	"maps"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/kickgo/kickgo/cmd/kick/internal/cli"
)

// These tests read what is written. .ci/cli/run compiles it, tests it and serves it.

// exits runs a command line that must end with code, and returns all that it printed.
func exits(t *testing.T, code int, args ...string) string {
	t.Helper()
	var out strings.Builder
	if got := cli.Execute(t.Context(), args, strings.NewReader(""), &out, &out); got != code {
		t.Fatalf("kick %q ended with %d, want %d:\n%s", args, got, code, &out)
	}
	return out.String()
}

func freshProject(t *testing.T, template string) string {
	t.Helper()
	dir := filepath.Join(t.TempDir(), "shop")
	exits(t, 0, "new", dir, "--template", template, "--framework", "../../../..")
	return dir
}

// treeOf maps each file under dir to its contents, and each folder to nothing.
func treeOf(t *testing.T, dir string) map[string]string {
	t.Helper()
	tree, root := map[string]string{}, os.DirFS(dir)
	err := fs.WalkDir(root, ".", func(path string, entry fs.DirEntry, err error) error {
		var data []byte
		if err == nil && !entry.IsDir() {
			data, err = fs.ReadFile(root, path)
		}
		tree[path] = string(data)
		return err
	})
	if err != nil {
		t.Fatal(err)
	}
	return tree
}

func says(t *testing.T, text string, wants ...string) {
	t.Helper()
	for _, want := range wants {
		if !strings.Contains(text, want) {
			t.Errorf("want %q in:\n%s", want, text)
		}
	}
}

func staysAs(t *testing.T, dir string, before map[string]string) {
	t.Helper()
	if !maps.Equal(treeOf(t, dir), before) {
		t.Errorf("%s has changed", dir)
	}
}

func putFile(t *testing.T, dir, path, text string) {
	t.Helper()
	if err := os.WriteFile(filepath.Join(dir, path), []byte(text), 0o600); err != nil {
		t.Fatal(err)
	}
}

func TestAMistakeInTheCommandLineExitsWithTwo(t *testing.T) {
	t.Parallel()
	dir := t.TempDir()
	resource := func(args ...string) []string { return append([]string{"generate", "-C", dir, "resource"}, args...) }
	for want, args := range map[string][]string{
		`did you mean "generate"`:     {"genrate"},
		`did you mean "service"`:      {"generate", "servce", "x"},
		`did you mean "list"`:         {"mcp", "lsit"},
		`did you mean "completion"`:   {"comp"},
		"unknown flag":                {"new", "--force"},
		"give one name":               {"new"},
		"there is no template":        {"new", dir + "/a", "-t", "grpc"},
		"cannot name a project":       {"new", dir + `/a"b`},
		"malformed import path":       {"new", dir + "/a", "--module", "a\nreplace b"},
		"would hide the framework":    {"new", dir + "/a", "--module", "github.com/kickgo/kickgo"},
		"neither a folder nor":        {"new", dir + "/a", "--framework", "v1 // x"},
		"is not a checkout":           {"new", dir + "/a", "--framework", dir},
		`"../up" cannot be a name`:    {"generate", "-C", dir, "module", "../up"},
		`"2fa" cannot be a name`:      resource("2fa"),
		"\"a`b\" cannot be a name":    resource("x", "a`b:int"),
		"too long":                    resource(strings.Repeat("a", 49)),
		`did you mean "string"`:       resource("x", "a:strng"),
		"name:type:optional":          resource("x", "a:int:unique"),
		"has an id already":           resource("x", "ID:int"),
		"given twice":                 resource("x", "dueAt", "due_at"),
		"has values":                  resource("x", "a:enum"),
		`cannot have the value "b\""`: resource("x", `a:enum=a,b"`),
		"the argument clear":          resource("x", "clear:bool", "a:int:optional"),
		"belongs to the database":     resource("sqlite-stat"),
	} {
		says(t, exits(t, 2, args...), want, "--help")
	}
	staysAs(t, dir, map[string]string{".": ""})
}

func TestHelpAndCompletionSucceed(t *testing.T) {
	t.Parallel()
	says(t, exits(t, 0), "kick new shop")
	says(t, exits(t, 0, "generate"), "contributor")
	says(t, exits(t, 0, "completion", "bash"), "__start_kick")
	says(t, exits(t, 0, "__complete", "new", "x", "--template", ""), "minimal")
}

func TestNewWritesACompleteProject(t *testing.T) {
	t.Parallel()
	tree := treeOf(t, freshProject(t, "rest"))
	says(t, tree["go.mod"], "module shop\n", "replace github.com/kickgo/kickgo => ", "modernc.org/sqlite")
	says(t, tree["go.sum"], "modernc.org/sqlite")
	says(t, tree[".gitignore"], ".env\n", "/shop\n")
	says(t, tree[".mcp.json"], `"shop"`)
	says(t, tree["internal/app/app.go"], "access.Module,\n\t\tdatabase.Module,\n\t\tnotes.Module,")
	says(t, tree["internal/app/app.go"], "[]kick.Adapter{\n\t\tconsole.Adapter(")
	if other := treeOf(t, freshProject(t, "rest")); other[".env"] == tree[".env"] {
		t.Error("two projects have one token")
	}
}

func TestNewKeepsClearOfTheStandardLibrary(t *testing.T) {
	t.Parallel()
	dir := filepath.Join(t.TempDir(), "log")
	says(t, exits(t, 1, "new", dir, "--framework", "../../../..", "--module", "log"), "belongs to Go itself")
	says(t, exits(t, 0, "new", dir, "--framework", "../../../..", "-t", "minimal"), "example.com/log-app")
}

func TestNewLeavesAFolderAsItWasUnlessItSucceeds(t *testing.T) {
	t.Parallel()
	dir := t.TempDir()
	putFile(t, dir, "go.mod", "module github.com/kickgo/kickgo\n\nrequire (\n")
	before := treeOf(t, dir)
	says(t, exits(t, 1, "new", dir, "--framework", dir), "is not empty")
	says(t, exits(t, 0, "new", dir+"/a/b", "--framework", dir, "--dry-run"), "create  main.go", "dry run")

	ctx, cancel := context.WithCancel(t.Context())
	cancel()
	var out strings.Builder
	if code := cli.Execute(ctx, []string{"new", dir + "/a/b", "--framework", dir}, nil, &out, &out); code != 1 {
		t.Errorf("an interrupted run ended with %d: %s", code, &out)
	}
	says(t, exits(t, 1, "new", dir+"/a/b", "--framework", dir), "go mod tidy", "Nothing was changed")
	staysAs(t, dir, before)
}

func TestAResourceBringsADatabaseToAMinimalProject(t *testing.T) {
	t.Parallel()
	dir := freshProject(t, "minimal")
	before := treeOf(t, dir)
	args := []string{"generate", "-C", dir, "resource", "Person", "name", "born:date:optional"}
	planned := exits(t, 0, append(args, "--dry-run")...)
	staysAs(t, dir, before)

	done := exits(t, 0, args...)
	says(t, planned, done)
	says(t, done, "now has SQLite", "anyone who can reach the app")
	exits(t, 0, "generate", "-C", dir, "resource", "settings")
	tree := treeOf(t, dir)
	says(t, tree["internal/app/app.go"], "database.Module,\n\t\tpeople.Module,\n\t\tsettingsmodule.Module,", `settingsmodule "shop/internal/settings"`)
	says(t, tree["internal/config/config.go"], "DATABASE_PATH")
	says(t, tree["internal/database/migrations/00001_create_people.sql"], `"name" TEXT NOT NULL,`, "\"born\" TEXT\n")
	says(t, tree["internal/database/migrations/00002_create_settings.sql"], "CREATE TABLE")
	says(t, tree["go.mod"], "modernc.org/sqlite")
}

func TestAPartGoesInTheModuleThatIsMeant(t *testing.T) {
	t.Parallel()
	dir := freshProject(t, "rest")
	says(t, exits(t, 0, "generate", "-C", dir, "service", "MailerService"), "internal/mailer/service.go")
	says(t, exits(t, 0, "generate", "-C", dir+"/internal/notes", "service", "search"), "internal/notes/search_service.go")
	exits(t, 0, "generate", "-C", dir, "contributor", "tenant")
	exits(t, 0, "generate", "-C", dir, "contributor", "author", "--in", "notes")
	exits(t, 0, "generate", "-C", dir, "adapter", "metrics")
	tree := treeOf(t, dir)
	says(t, tree["internal/tenant/module.go"], "Global: []routing.Option{\n\t\tContributor,", "kick/routing")
	says(t, tree["internal/notes/module.go"], "di.Provide(NewSearchService),", "routing.MapError(storeProblem),\n\t\tAuthorContributor,")
	says(t, tree["internal/app/app.go"], "mailer.Module,", "tenant.Module,", "MetricsAdapter(),")
}

func TestAGeneratorThatCannotFinishChangesNothing(t *testing.T) {
	t.Parallel()
	dir := freshProject(t, "rest")
	refused := func(want string, args ...string) {
		t.Helper()
		before := treeOf(t, dir)
		says(t, exits(t, 1, append([]string{"generate", "-C", dir}, args...)...), want)
		staysAs(t, dir, before)
	}
	refused("internal/notes already exists", "resource", "note")
	refused("internal/notes already exists", "module", "Notes")
	refused("already has create_note", "tool", "create-note")
	refused("already has /notes", "controller", "notes", "--in", "access")
	refused("choose among access, database, notes", "service", "x", "--in", "nots")

	putFile(t, dir, "internal/notes/mine_service.go", "package notes\n\ntype SearchService int\n")
	refused("mine_service.go already exists", "service", "mine", "--in", "notes")
	refused("already declares SearchService", "service", "search", "--in", "notes")

	putFile(t, dir, "go.mod", treeOf(t, dir)["go.mod"]+"replace modernc.org/sqlite => ./absent\n")
	refused("go mod tidy", "middleware", "audit")

	putFile(t, dir, "internal/app/app.go", "package app\n")
	refused("needs a func Modules", "resource", "invoice")
	putFile(t, dir, "internal/app/app.go", "package app\nfunc (")
	refused("internal/app/app.go:2", "resource", "invoice")

	says(t, exits(t, 1, "generate", "-C", t.TempDir(), "module", "x"), "kick new")
}
