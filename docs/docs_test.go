package docs_test

import (
	"io/fs"
	"os"
	"os/exec"
	"path"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"testing"
)

var (
	goBlock = regexp.MustCompile("(?ms)^ *```go\n(.*?)^ *```$")
	link    = regexp.MustCompile(`\]\(([^)#:]+)(#[^)]*)?\)`)
	elision = regexp.MustCompile(`(?m)^\s*// \.\.\.$`)
)

// files returns the text of the project's files that end in suffix, by path.
func files(t *testing.T, suffix string) map[string]string {
	t.Helper()
	all := map[string]string{}
	root := os.DirFS("..")
	err := fs.WalkDir(root, ".", func(path string, entry fs.DirEntry, err error) error {
		if err == nil && entry.IsDir() && path != "." && strings.HasPrefix(entry.Name(), ".") {
			return fs.SkipDir
		}
		if err != nil || !strings.HasSuffix(path, suffix) {
			return err
		}
		data, err := fs.ReadFile(root, path)
		all[path] = string(data)
		return err
	})
	if err != nil || len(all) == 0 {
		t.Fatalf("found %d %s files: %v", len(all), suffix, err)
	}
	return all
}

func squeeze(code string) string { return strings.Join(strings.Fields(code), " ") }

// A Go block is a whole file, which is compiled here, or a quotation from a file that the
// tests compile. In a quotation a line "// ..." stands for what is left out.
func TestGoCodeInTheDocsCompiles(t *testing.T) {
	t.Parallel()
	var compiled strings.Builder
	for _, code := range files(t, ".go") {
		compiled.WriteString(squeeze(code) + "\n")
	}
	for page, text := range files(t, ".md") {
		for _, block := range goBlock.FindAllStringSubmatch(text, -1) {
			if strings.HasPrefix(block[1], "package ") {
				vet(t, page, block[1])
				continue
			}
			for _, part := range elision.Split(block[1], -1) {
				if !strings.Contains(compiled.String(), squeeze(part)) {
					t.Errorf("%s quotes code that is in no compiled file:\n%s", page, part)
				}
			}
		}
	}
}

func vet(t *testing.T, page, code string) {
	t.Helper()
	file := filepath.Join(t.TempDir(), "main.go")
	if err := os.WriteFile(file, []byte(code), 0o600); err != nil {
		t.Fatal(err)
	}
	if out, err := exec.CommandContext(t.Context(), "go", "vet", file).CombinedOutput(); err != nil {
		t.Errorf("a program in %s does not compile: %v\n%s", page, err, out)
	}
}

func TestLinksInTheDocsLeadToFiles(t *testing.T) {
	t.Parallel()
	for page, text := range files(t, ".md") {
		for _, target := range link.FindAllStringSubmatch(regexp.MustCompile("(?s)```.*?```|`[^`\n]*`").ReplaceAllString(text, ""), -1) {
			if _, err := os.Stat(filepath.Join("..", filepath.Dir(page), target[1])); err != nil {
				t.Errorf("%s links to %s, which does not exist", page, target[1])
			}
		}
	}
}

var (
	testFunc  = regexp.MustCompile(`(?m)^(?:func|type) ((?:Test|Fuzz)[A-Z]\w*)`)
	citedTest = regexp.MustCompile("\\b((?:Test|Fuzz)[A-Z]\\w*)(?:`?\\]\\(([^)#]+\\.go)\\))?")
	fenced    = regexp.MustCompile("(?s)```go\n.*?```")
)

// A name that links to a Go file must be declared in that file.
func TestEveryTestThatAPageCitesExists(t *testing.T) {
	t.Parallel()
	declaredIn := map[string][]string{}
	for file, code := range files(t, ".go") { // routing.TestFunc is no test
		for _, match := range testFunc.FindAllStringSubmatch(code, -1) {
			declaredIn[match[1]] = append(declaredIn[match[1]], file)
		}
	}
	for page, text := range files(t, ".md") {
		for _, cited := range citedTest.FindAllStringSubmatch(fenced.ReplaceAllString(text, ""), -1) {
			switch name, target := cited[1], cited[2]; {
			case declaredIn[name] == nil:
				t.Errorf("%s cites %s, which does not exist", page, name)
			case target != "" && !slices.Contains(declaredIn[name], path.Join(path.Dir(page), target)):
				t.Errorf("%s links %s to %s, but it is in %s", page, name, target, declaredIn[name])
			}
		}
	}
}
