package app_test

import (
	"context"
	"os"
	"strings"
	"testing"

	"github.com/kickgo/kickgo/examples/taskapi/internal/app"
	"github.com/kickgo/kickgo/kick"
)

func bannerOf(t *testing.T, vars env, terminal bool) string {
	t.Helper()
	var text strings.Builder
	ctx, stop := context.WithCancel(t.Context())
	defer stop()
	settings := settingsOf(t, vars)
	adapters := append(app.Adapters(settings, app.Console{Out: &text, Terminal: terminal}),
		kick.Hooks{AfterStart: func(context.Context, *kick.App) error { stop(); return nil }})
	service, err := kick.Config{Addr: "127.0.0.1:0", Logger: quiet.Logger}.Bootstrap(app.Modules(settings), adapters...)
	if err != nil {
		t.Fatal(err)
	}
	equal(t, service.Run(ctx), nil)
	return text.String()
}

func TestOnlyATerminalIsShownTheGeneratedToken(t *testing.T) {
	t.Parallel()
	vars := env{}
	logged, shown := bannerOf(t, vars, false), bannerOf(t, vars, true)
	file := vars["DATABASE_URL"] + ".token"
	data, err := os.ReadFile(file)
	if err != nil {
		t.Fatal(err)
	}
	token := strings.TrimSpace(string(data))
	if strings.Contains(logged, token) || !strings.Contains(logged, file) || strings.Count(shown, "Bearer "+token) != 2 {
		t.Errorf("logged %s\nshown %s", logged, shown)
	}
}

func TestAConfiguredTokenIsNeverShown(t *testing.T) {
	t.Parallel()
	vars := env{"TASKAPI_TOKENS": "ada:SECRET"}
	if text := bannerOf(t, vars, true); strings.Contains(text, "SECRET") || !strings.Contains(text, "TASKAPI_TOKENS") {
		t.Error(text)
	}
	if _, err := os.Stat(vars["DATABASE_URL"] + ".token"); err == nil {
		t.Error("a token was made as well")
	}
}
