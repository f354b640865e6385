package config_test

import (
	"os"
	"path/filepath"
	"strings"
	"testing"
	"unicode/utf8"

	"github.com/kickgo/kickgo/kick/config"
)

// FuzzDotenv holds that a value comes back from each way of quoting it, after any lines that
// can be read, and that a fault quotes none of the file.
func FuzzDotenv(f *testing.F) {
	path := filepath.Join(f.TempDir(), ".env")
	load := func(t *testing.T, text string) (string, error) {
		if err := os.WriteFile(path, []byte(text), 0o600); err != nil {
			t.Fatal(err)
		}
		got, err := config.Load[one](config.Options{Vars: vars{}, Files: []string{path}})
		return got.Key.Reveal(), err
	}
	escapes := strings.NewReplacer(`\`, `\\`, `"`, `\"`, `$`, `\$`, "\r", `\r`)
	f.Add("\ufeffexport A = x # note\r\nB=\"${A}\\n\nhunter2\"\nKEY=''", "pa$A #\\\"\n${B}")
	f.Add("KEY='hunter2", `C:\new`)
	f.Add("KEY=hunter2${C}", "a b")

	f.Fuzz(func(t *testing.T, before, value string) {
		if _, err := load(t, before); err != nil {
			says(t, err)
			before = ""
		}
		if value == "" || !utf8.ValidString(value) || strings.Contains(value, "\x00") || !utf8.ValidString(before) || strings.Contains(before, "KEY_FILE") {
			return
		}
		var forms []string
		if escaped := escapes.Replace(value); !strings.HasPrefix(escaped[1:], `:\`) { // which is refused as a Windows path
			forms = append(forms, `"`+escaped+`"`)
		}
		if !strings.ContainsAny(value, "'\r") {
			forms = append(forms, "'"+value+"' # note")
		}
		for _, form := range forms {
			if got, err := load(t, before+"\nKEY="+form); err != nil || got != value {
				t.Errorf("%s gives %q, %v", form, got, err)
			}
		}
	})
}
