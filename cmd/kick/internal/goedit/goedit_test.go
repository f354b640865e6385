package goedit_test

import (
	"errors"
	"strings"
	"testing"

	"github.com/kickgo/kickgo/cmd/kick/internal/goedit"
)

func TestAddsToAListHoweverItIsLaidOut(t *testing.T) {
	t.Parallel()
	for before, after := range map[string]string{
		"T{L: []E{a}}":                         "T{L: []E{a, x}}",
		"T{L: []E{a,}}":                        "T{L: []E{a, x}}",
		"T{L: []E{}}":                          "T{L: []E{\n\tx,\n}}",
		"T{L: []E{\na, // kept\n// too\n}}":    "T{L: []E{\n\ta, // kept\n\t// too\n\tx,\n}}",
		"T{\r\nName: \"}\",\r\n}":              "T{\n\tName: \"}\",\n\tL: []E{\n\t\tx,\n\t},\n}",
		"T{L: []E{f(func() {\nprintln()\n})}}": "T{L: []E{f(func() {\n\tprintln()\n}), x}}",
		"T{L: list()}":                         "",
		"build()":                              "",
	} {
		file, err := goedit.Parse("a.go", []byte("package a\n\nvar V = "+before+"\n"))
		if err != nil {
			t.Fatal(err)
		}
		if err := file.AddToField("V", "T", "L", "[]E", "x"); errors.Is(err, goedit.ErrNoPlace) != (after == "") {
			t.Errorf("%s: %v", before, err)
		}
		if got, err := file.Bytes(); err != nil || !strings.Contains(string(got), "var V = "+after) {
			t.Errorf("%s: got %s, %v", before, got, err)
		}
	}
}

func TestImportsOnceAndInTheRightGroup(t *testing.T) {
	t.Parallel()
	for before, after := range map[string]string{
		"":                                    "\nimport \"m/b\"\n",
		"import \"m/b\"":                      "\nimport \"m/b\"\n",
		"import (\n\"os\"\n\n\"m/a\" // a\n)": "\nimport (\n\t\"os\"\n\n\t\"m/a\" // a\n\t\"m/b\"\n)\n",
	} {
		file, err := goedit.Parse("a.go", []byte("package a\n"+before))
		if err != nil {
			t.Fatal(err)
		}
		file.Import("b", "m/b")
		if got, err := file.Bytes(); err != nil || string(got) != "package a\n"+after {
			t.Errorf("%s: got %s, %v", before, got, err)
		}
	}
}
