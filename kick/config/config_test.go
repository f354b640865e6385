package config_test

import (
	"context"
	"encoding/json"
	"fmt"
	"log/slog"
	"net/netip"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/kickgo/kickgo/kick"
	"github.com/kickgo/kickgo/kick/config"
	"github.com/kickgo/kickgo/kick/di"
	"github.com/kickgo/kickgo/kick/kicktest"
	"github.com/kickgo/kickgo/kick/validate"
)

type vars = map[string]string

func file(t *testing.T, text string) string {
	path := filepath.Join(t.TempDir(), ".env")
	if err := os.WriteFile(path, []byte(text), 0o600); err != nil {
		t.Fatal(err)
	}
	return path
}

func says(t *testing.T, err error, want ...string) {
	t.Helper()
	for _, text := range want {
		if got := fmt.Sprint(err); !strings.Contains(got, text) || strings.Contains(got, "hunter2") {
			t.Errorf("want %q and no secret in: %s", text, got)
		}
	}
}

type one struct {
	Key config.Secret `env:"KEY" json:"-"`
}

func TestFilesAsPeopleSaveThemGiveTheValueThatWasMeant(t *testing.T) {
	t.Parallel()
	for text, want := range map[string]string{
		"\ufeffKEY=a\r\nB=1\r\n": "a", "\xff\xfeK\x00E\x00Y\x00=\x00a\x00": "a", "# note\n\n export KEY = a b  # why # not": "a b",
		"KEY=pa$SWORD#1$": "pa$SWORD#1$", "KEY= # none": "", "KEY=#a": "#a", `KEY='${A} \n # "'`: `${A} \n # "`,
		`KEY="a\n\"b\" \${A}" # c`: "a\n\"b\" ${A}", "KEY=\"a\r\nb\"": "a\nb", "A=1\nKEY=${A}2": "12", `KEY=C:\new`: `C:\new`,
	} {
		got, err := config.Load[one](config.Options{Vars: vars{}, Files: []string{file(t, text)}})
		if err != nil || got.Key.Reveal() != want {
			t.Errorf("%q gives %q and %v, want %q", text, got.Key.Reveal(), err, want)
		}
	}
}

func TestAnUnclearFileIsRefusedByLineWithNoneOfItsText(t *testing.T) {
	t.Parallel()
	for text, want := range map[string]string{
		"A='1\n2'\nKEY: hunter2": ".env:3: the line is not", `KEY="hunter2`: "never closed", `KEY="a"hunter2`: "follows", "KEY=“hunter2”": "curly",
		"KEY=${hunter2}": "already set", "A=1\nKEY=hunter2$A": "either way", "KEY=hunter2\xe9": "UTF-8", "key=hunter2": "write KEY",
		`KEY="C:\new"`: "Windows path", "KEY_FILE=/none/hunter2": "KEY_FILE names a file", "KEY=hunter2\nKEY_FILE=x": "both set",
	} {
		_, err := config.Load[one](config.Options{Vars: vars{}, Files: []string{file(t, text)}})
		says(t, err, want)
	}
}

func TestTheEnvironmentBeatsLaterFilesWhichBeatEarlierOnes(t *testing.T) {
	t.Parallel()
	type settings struct {
		one
		A     int  `env:"A" default:"9"`
		B     bool `env:"B" default:"true"`
		Group struct {
			C []int `env:"KICK_TEST_C"`
			D int   `env:"D" default:"4"`
		}
	}
	got, err := config.Load[settings](config.Options{
		Vars:  vars{"A": "0", "KEY_FILE": file(t, "hunter2\r\n")},
		Files: []string{file(t, "A=1\nB=yes\nKICK_TEST_C=1, 2\nKEY=old"), "absent.env", file(t, "B=off\nD=")},
	})
	if text := fmt.Sprint(got.A, got.B, got.Group, got.Key.Reveal(), os.Getenv("KICK_TEST_C")); err != nil || text != "0 false {[1 2] 4}hunter2" {
		t.Errorf("got %s and %v", text, err)
	}
}

func TestEveryFaultJoinsTheBootReportByNameAndWithoutItsValue(t *testing.T) {
	t.Parallel()
	type settings struct {
		Settings
		Key   config.Secret  `env:"KEY" validate:"min=32"`
		Slug  config.Secret  `env:"SLUG" validate:"slug"`
		Addr  netip.Addr     `env:"ADDR"`
		Quota map[string]int `env:"QUOTA"`
	}
	_, err := kick.Bootstrap([]kick.Module{{
		Rules: []validate.Rule{validate.NewRule("slug", "must be a slug", func(s string) bool { return s == "a" })},
		Providers: []di.Provider{di.Provide(func(settings) int { return 0 }), config.Provide[settings](config.Options{Vars: vars{
			"WORKERS": "0", "TIMEOUT": "30", "ORIGINS": "http://a,hunter2", "KEY": "hunter2", "SLUG": "hunter2", "ADDR": "hunter2", "QUOTA": `{"hunter2":"x"}`,
		}})},
	}})
	says(t, err, "8 problems", "config_test.go:", "DATABASE_URL is required", "WORKERS must be at least 1", "TIMEOUT must be a duration with a unit",
		"ORIGINS[1] must be", "KEY must have at least 32", "SLUG must be a slug", "ADDR is not a valid netip.Addr", "QUOTA has a member that")

	_, err = config.Load[struct {
		A string
		B string `env:"B,required"`
	}](config.Options{Vars: vars{}})
	says(t, err, "A has no env tag", "B has options of another library")
}

func TestASecretIsNeverPrinted(t *testing.T) {
	t.Parallel()
	secret := config.NewSecret("hunter2")
	var out strings.Builder
	for _, v := range []any{secret, &secret, Settings{DatabaseURL: secret}, struct{ hidden Settings }{Settings{DatabaseURL: secret}}} {
		for _, verb := range []string{"%v", "%+v", "%#v", "%s", "%q", "%d", "%p"} {
			fmt.Fprintf(&out, verb, v)
		}
		_ = json.NewEncoder(&out).Encode(v)
		slog.New(slog.NewJSONHandler(&out, nil)).Info("", "v", v)
		slog.New(slog.NewTextHandler(&out, nil)).Info("", "v", v)
	}
	if strings.Contains(out.String(), "hunter2") {
		t.Error(out.String())
	}
}

func TestPortInAFileSaysWhereTheAppListens(t *testing.T) {
	t.Setenv("HOST", "")
	t.Setenv("PORT", "")
	ctx, stop := context.WithCancel(t.Context())
	defer stop()
	provider := config.Provide[one](config.Options{Vars: vars{}, Files: []string{file(t, "HOST=127.0.0.1\nPORT=0")}})
	app := kicktest.New(t, []kick.Module{{Providers: []di.Provider{provider}}},
		kick.Hooks{AfterStart: func(context.Context, *kick.App) error { stop(); return nil }})
	if err := app.Run(ctx); err != nil || strings.HasSuffix(app.URL(), ":3000") {
		t.Errorf("listened at %s: %v", app.URL(), err)
	}
}
